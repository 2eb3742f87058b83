"""The agent, glitches, reports, settings, the command line and the window's wiring."""
