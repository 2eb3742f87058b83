"""The inspector: listing a screen, searching it, and freezing it."""
