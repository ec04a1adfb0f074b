"""The HTTP service, its client, and the webhook bot."""
