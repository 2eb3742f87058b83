"""The screen model, the parsers that build it, and its outline."""
