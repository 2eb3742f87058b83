"""The small language of `assert`, `if`, `while` and `until`."""
