"""A simulated phone that speaks the real Android and iOS protocols on loopback."""
