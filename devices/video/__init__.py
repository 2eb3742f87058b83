"""Live video from a phone, and direct control of it. Nothing here uses Qt."""
