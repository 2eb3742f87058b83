"""Whether two frames of video show the same page."""

from typing import cast

from PIL import Image, ImageChops

from devices.screen.geometry import Box
from devices.video.frames import Frame

_CELL = 24
"""In the phone's pixels: about a letter."""
_NOISE = 12
_MOST_CHANGED = 0.005
"""A caret, or the clock in the status bar."""


class Glance:
    """A frame's brightness on a coarse grid, which does not depend on the mirror's size."""

    def __init__(self, frame: Frame) -> None:
        self.number, self.screen = frame.number, frame.screen
        width, height = frame.screen
        # The channels' order does not matter here, and this one needs no copy.
        image = Image.frombuffer(
            "RGBX", frame.size, cast(bytes, frame.pixels), "raw", "RGBX", frame.stride, 1
        )
        self._cells = image.convert("L").resize((width // _CELL, height // _CELL), Image.Resampling.BOX)

    def is_like(self, other: "Glance", target: Box | None = None, is_pressed: bool = False) -> bool:
        """The target must look just the same, unless a finger is on it, when it may look any way."""
        if self.number == other.number or self.screen != other.screen:
            return self.screen == other.screen
        changed = ImageChops.difference(self._cells, other._cells).point(lambda v: 255 * (v > _NOISE))
        if target is not None and target.area:
            left, top, right, bottom = (edge // _CELL for edge in target)
            if is_pressed:
                changed.paste(0, (left - 1, top - 1, right + 2, bottom + 2))
            elif changed.crop((left, top, right + 1, bottom + 1)).getbbox():
                return False
        return changed.histogram()[255] <= _MOST_CHANGED * changed.width * changed.height
