"""Processes that run parsers and templates, side by side and within limits of time and memory."""
