"""What Qt's offscreen platform says of any window with a layout. Every other warning fails a test."""

import pytest

OFFSCREEN_LIMITS = pytest.mark.qt_log_ignore(
    r"This plugin does not support (propagateSizeHints|raise|grabbing)"
)
