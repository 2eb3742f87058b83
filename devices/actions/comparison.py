"""Comparing a screenshot with its baseline. In either picture, what is transparent is left out."""

import io
from collections.abc import Iterable
from pathlib import Path

from PIL import Image, ImageChops, ImageDraw, ImageFilter

from devices.errors import StepFailed
from devices.screen.geometry import Box

MOST_PIXELS = 30_000_000
_SHARP, _SOFT, _SOFT_RADIUS = 56, 8, 6
"""How far a colour channel may be off in one pixel, and on average around it. JPEG noise stays under both."""
_FRINGE = 4
"""Pixels around a mask into which JPEG smears what is under it."""


def cut(picture: bytes, crop: Box, masks: Iterable[Box]) -> Image.Image:
    image = Image.open(io.BytesIO(picture)).convert("RGB")
    shown = Image.new("L", image.size, 255)
    for left, top, right, bottom in (mask for mask in masks if mask.area):
        ImageDraw.Draw(shown).rectangle((left - _FRINGE, top - _FRINGE, right + _FRINGE, bottom + _FRINGE), 0)
    image.putalpha(shown)
    return image.crop(crop)


def read_baseline(path: Path) -> Image.Image:
    try:
        with Image.open(path, formats=("PNG", "JPEG", "WEBP")) as image:
            if image.width * image.height <= MOST_PIXELS:
                return image.convert("RGBA")
    except (OSError, SyntaxError, ValueError, Image.DecompressionBombError):
        pass
    raise StepFailed(
        f"{path} is not a PNG or JPEG picture of at most {MOST_PIXELS:,} pixels; delete it to get a new one."
    )


def as_png(image: Image.Image) -> bytes:
    image.save(file := io.BytesIO(), "PNG", compress_level=3)
    return file.getvalue()


class Difference:
    """Between two pictures of one size."""

    def __init__(self, baseline: Image.Image, actual: Image.Image) -> None:
        self._actual = actual
        self._compared = _over(ImageChops.darker(baseline.getchannel("A"), actual.getchannel("A")), 0)
        other = actual.convert("RGB")
        one = Image.composite(baseline.convert("RGB"), other, self._compared)
        blur = ImageFilter.BoxBlur(_SOFT_RADIUS)
        sharp, soft = _apart(one, other, _SHARP), _apart(one.filter(blur), other.filter(blur), _SOFT)
        self._changed = ImageChops.darker(ImageChops.lighter(sharp, soft), self._compared)
        if not (compared := self._compared.histogram()[255]):
            raise StepFailed("The masks cover the whole picture, so nothing is left to compare.")
        self.percent = 100 * self._changed.histogram()[255] / compared

    def picture(self) -> Image.Image:
        """The screen, faded, with what differs in red and what was left out in grey."""
        size = self._actual.size
        faded = Image.blend(self._actual.convert("RGB"), Image.new("RGB", size, "white"), 0.7)
        faded.paste("#9aa0a6", mask=ImageChops.invert(self._compared))
        faded.paste("#e5002b", mask=self._changed)
        return faded


def _apart(one: Image.Image, other: Image.Image, threshold: int) -> Image.Image:
    red, green, blue = ImageChops.difference(one, other).split()
    return _over(ImageChops.lighter(red, ImageChops.lighter(green, blue)), threshold)


def _over(levels: Image.Image, threshold: int) -> Image.Image:
    return levels.point(lambda level: 255 * (level > threshold))
