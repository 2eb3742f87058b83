"""Screenshots for reports, with the target marked."""

import io

from devices.screen.geometry import Box

SMALL = 560
"""The longer side of a picture inside a page, in pixels."""
_MARK = "#ff2d78"
_SHADE = 56


def marked(picture: bytes, target: Box | None, longest: int | None = None) -> bytes | None:
    """A JPEG with a ring around the target; None if the phone's picture cannot be decoded."""
    from PIL import Image, ImageDraw

    try:
        source = Image.open(io.BytesIO(picture))
        full_width = source.width
        if longest is not None:
            source.thumbnail((longest, longest), reducing_gap=1)
        image = source.convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return None
    if target is not None and target.area:
        width = max(5, min(image.size) // 90)
        left, top, right, bottom = target.scaled(image.width / full_width)
        ring = Box(left - width, top - width, right + width, bottom + width).clip(Box(0, 0, *image.size))
        if ring.area:
            # Dimming the rest shows the place even in a thumbnail, whatever the app's colours.
            shade = Image.new("L", image.size, _SHADE)
            ImageDraw.Draw(shade).rounded_rectangle(ring, width * 3, fill=0)
            image.paste("black", mask=shade)
            draw = ImageDraw.Draw(image)
            draw.rounded_rectangle(ring, width * 3, outline="white", width=width + width // 2)
            draw.rounded_rectangle(ring, width * 3, outline=_MARK, width=width)
    image.save(encoded := io.BytesIO(), "JPEG", quality=85 if longest is None else 72)
    return encoded.getvalue()
