"""Naming an element, and finding it again."""
