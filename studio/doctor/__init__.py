"""Checks of the set-up, each with its fix."""
