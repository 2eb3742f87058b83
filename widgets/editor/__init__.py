"""The views of the macro editor."""
