"""The loop in which a model works the phone."""
