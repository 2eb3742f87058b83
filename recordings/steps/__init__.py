"""The kinds of step that a macro can hold."""
