"""Colours, styles, and the small parts that every view is made of."""
