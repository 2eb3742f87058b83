"""The `tapdeck` command: one module for each subcommand."""
