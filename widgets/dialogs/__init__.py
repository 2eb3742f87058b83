"""Dialogs. Each is opened with `open()` and answers through signals."""
