"""Train the models that write rewrites."""
