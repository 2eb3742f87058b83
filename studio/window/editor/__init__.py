"""The macro editor's wiring."""
