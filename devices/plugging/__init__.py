"""Phones that come and go: by cable, over Wi-Fi, and simulators."""
