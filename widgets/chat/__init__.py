"""The conversation: its messages, cards and input line."""
