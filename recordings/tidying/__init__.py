"""The passes that turn what happened into the steps that a person would have written."""
