"""Decoding screenshots, on any thread."""

import io

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from devices.errors import CaptureFailed

_LIKENESS_GRID = (24, 48)
_NOISE, _MOST_CHANGED = 12, 0.01


def decoded(picture: bytes, room: QSize) -> tuple[QImage, QSize]:
    """The picture shrunk to fit, and its full size.

    Pillow lets go of the interpreter's lock while it works, so the window's thread runs on.
    """
    try:
        image = Image.open(io.BytesIO(picture))
        full = QSize(*image.size)
        image.thumbnail((max(1, room.width()), max(1, room.height())), reducing_gap=1.5)
        rgb = image.convert("RGB")
    except (OSError, ValueError, Image.DecompressionBombError):
        raise CaptureFailed("The screenshot is damaged.") from None
    return QImage(rgb.tobytes(), *rgb.size, 3 * rgb.width, QImage.Format.Format_RGB888).copy(), full


def look_alike(one: QImage, other: QImage) -> bool:
    """Whether two pictures of one size differ by no more than a caret or a clock would make."""
    if one.size() != other.size():
        return False
    changed = sum(abs(a - b) > _NOISE for a, b in zip(_cells(one), _cells(other), strict=True))
    return changed <= _MOST_CHANGED * _LIKENESS_GRID[0] * _LIKENESS_GRID[1]


def _cells(image: QImage) -> bytes:
    grey = image.convertToFormat(QImage.Format.Format_Grayscale8)
    size, pixels = (grey.width(), grey.height()), bytes(grey.constBits())
    whole = Image.frombytes("L", size, pixels, "raw", "L", grey.bytesPerLine())
    return whole.resize(_LIKENESS_GRID, Image.Resampling.BOX).tobytes()
