"""The files that a run leaves: JSON, JUnit, HTML and bug reports."""
