"""Everything that can be done to a phone, each declared once."""
