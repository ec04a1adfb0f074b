"""Train a team adapter from the shipped model."""
