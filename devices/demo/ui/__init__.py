"""The demo phone's user-interface toolkit: from views to positioned nodes."""
