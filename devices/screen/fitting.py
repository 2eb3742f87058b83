"""Where a dump's boxes lie on a picture that may be scaled or turned.

A dump does not state its display's size: it may lack the navigation bar, or hold only a dialog.
"""

import re

from devices.screen.geometry import Box
from devices.screen.model import Screen

_ROTATION = re.compile(r"""<hierarchy\b[^>]{0,500}?\brotation=["']([0-3])""")
_BARS = 0.15
"""The most of a display's side that its system bars take."""
_ROUNDING = 0.01
_USUAL_SHORT_SIDES = (480, 600, 720, 800, 1080, 1200, 1440, 1600)


def quarter_turns(screen: Screen, width: int, height: int) -> int:
    """How often to turn the picture anticlockwise. Some tools save it as the unrotated display holds it."""
    if (screen.box.width > screen.box.height) == (width > height):
        return 0
    if stated := _ROTATION.search(screen.source, 0, 2000):
        return int(stated[1]) if stated[1] in "13" else 0
    # Nothing tells which way, so take the commoner one, if the shapes agree that way.
    return int(width < height and _same_shape(screen.box, height, width))


def display_under(screen: Screen, width: int, height: int) -> Box | None:
    """What an upright picture shows, in the screen's units. None if it cannot be of this screen."""
    if screen.platform == "ios":
        error = screen.box.width / screen.box.height * height / width - 1
        return screen.box if abs(error) < 3 * _ROUNDING else None
    roots = [window.root.box for window in screen.windows if window.root.box.area]
    left, top = min((r.left for r in roots), default=0), min((r.top for r in roots), default=0)
    factor = _factor(Box(left, top, screen.box.right, screen.box.bottom), width, height)
    sides = ((width * factor, screen.box.right), (height * factor, screen.box.bottom))
    # A scaled picture's sides were rounded, so a side that the dump nearly reaches is the dump's.
    return Box(0, 0, *(reach if side < reach + 2 * factor else round(side) for side, reach in sides))


def _factor(extent: Box, width: int, height: int) -> float:
    """The dump's units for each of the picture's pixels."""
    least = max(extent.right / width, extent.bottom / height)
    if extent.left > 0 and extent.top > 0:
        return _factor_for_floating(extent, width, height, least)
    is_enlarged = least < 1 - _BARS and _same_shape(extent, width, height)
    return least if least > 1 or is_enlarged else 1


def _factor_for_floating(dialog: Box, width: int, height: int, least: float) -> float:
    """A dialog has equal margins at its sides, and nearly so above and below. A menu may be anywhere."""
    across, down = (dialog.left + dialog.right) / width, (dialog.top + dialog.bottom) / height
    is_centred = abs(across / down - 1) < _BARS
    if is_centred and width > height:
        # The navigation bar may be at the side, so neither pair of margins is exact.
        guess = (across + down) / 2
        if least <= 1 and abs(guess - 1) < _BARS / 2:
            return 1
        usual = min((side / height for side in _USUAL_SHORT_SIDES), key=lambda f: abs(f - guess))
        return max(least, usual if abs(usual / guess - 1) < _BARS / 2 else guess)
    is_wide = dialog.width > 4 * dialog.left
    if least <= 1 and (not (is_centred and is_wide) or abs(across - 1) < _ROUNDING):
        return across if is_centred and across > 1 + _BARS else 1
    return max(least, across) if is_centred or is_wide else least


def _same_shape(extent: Box, width: int, height: int) -> bool:
    return abs(extent.right / extent.bottom * height / width - 1) < _BARS
