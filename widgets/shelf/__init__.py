"""The tabs below the chat: steps, macros, bugs and the log."""
