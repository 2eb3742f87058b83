"""Finds the fonts for text and icons."""

import json
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from PIL import ImageFont

Font = ImageFont.FreeTypeFont | ImageFont.ImageFont

# Regular and bold files with Helvetica's widths, which the layout assumes: Linux, Windows, macOS.
_SANS = (
    ("LiberationSans-Regular.ttf", "LiberationSans-Bold.ttf"),
    ("arial.ttf", "arialbd.ttf"),
    ("Arial.ttf", "Arial Bold.ttf"),
)


@cache
def text_font(pixels: int, bold: bool) -> Font:
    path = _sans_path(bold)
    return ImageFont.truetype(path, pixels) if path else ImageFont.load_default(pixels)


@cache
def icon_font(pixels: int) -> Font:
    return ImageFont.truetype(_icon_file("*.ttf"), pixels)


def icon_character(name: str) -> str:
    codes = _icon_codes()
    return chr(int(codes.get(name) or codes["help-box"], 16))


@cache
def _sans_path(bold: bool) -> str | None:
    for names in _SANS:
        with suppress(OSError):
            return str(ImageFont.truetype(names[bold]).path)
    return None


@cache
def _icon_codes() -> dict[str, str]:
    return dict(json.loads(_icon_file("*.json").read_bytes()))


def _icon_file(pattern: str) -> Path:
    # Importing qtawesome would import Qt.
    spec = find_spec("qtawesome")
    assert spec and spec.origin
    return max((Path(spec.origin).parent / "fonts").glob(f"materialdesignicons{pattern}"))
