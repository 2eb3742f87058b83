"""Calling a web service: the `http` step, and the client under it."""
