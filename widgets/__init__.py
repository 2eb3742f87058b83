"""Passive Qt views: they take data and emit signals."""
