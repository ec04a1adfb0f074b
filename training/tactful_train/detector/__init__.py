"""Train the detector: its teacher, the distilled encoder and the first stage."""
