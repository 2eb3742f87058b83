"""Replaying a macro or doing a task, with its glitches and results, for every interface."""
