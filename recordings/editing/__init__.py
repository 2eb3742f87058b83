"""Changes to a macro's text that leave the rest of it as the user wrote it."""
