"""The demo phone as WebDriverAgent shows it."""
