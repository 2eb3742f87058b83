"""The macro format, the recorder and the player."""
