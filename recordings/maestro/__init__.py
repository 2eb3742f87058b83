"""Converting Maestro flows to macros."""
