"""Driving a phone from Python. The `tapdeck` package is its public face."""
