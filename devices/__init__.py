"""Screens, actions, the Android and iOS drivers, sessions and the demo phone."""
