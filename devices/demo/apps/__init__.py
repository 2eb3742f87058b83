"""The apps that come with the demo phone."""
