"""Telling an app's glitches from its healthy behaviour, from transitions alone."""
