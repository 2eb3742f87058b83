"""Finding, waiting and acting once: the one gate to a phone."""
