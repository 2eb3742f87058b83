"""Screenshots of the demo phone. Only this package needs Pillow."""
