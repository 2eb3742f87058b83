"""JPEG and PNG pictures from a phone."""

import io
from collections.abc import Iterator
from contextlib import contextmanager

from av import VideoFrame
from PIL import ExifTags, Image, ImageOps

from devices.video.frames import Size, fitted
from devices.video.source import MOST_PIXELS, Broken

_SIDEWAYS = (5, 6, 7, 8)


def size_of(content: bytes) -> Size:
    """As it is shown, read from its header alone."""
    with _opened(content) as image:
        return _upright(image, image.size)


def decoded(content: bytes, room: Size) -> VideoFrame:
    with _opened(content) as image:
        # A JPEG decodes several times faster at a half or a quarter of its size.
        image.draft("RGB", fitted(image.size, _upright(image, room)))
        frame: VideoFrame = VideoFrame.from_image(ImageOps.exif_transpose(image))  # type: ignore[no-untyped-call]
        return frame


def _upright(image: Image.Image, size: Size) -> Size:
    # An iPhone on its side sends upright pixels with a tag. Asking a PNG for its tags would decode it.
    sideways = "exif" in image.info and image.getexif().get(ExifTags.Base.Orientation) in _SIDEWAYS
    return (size[1], size[0]) if sideways else size


@contextmanager
def _opened(content: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(content), formats=("JPEG", "PNG")) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Broken("a picture was too large")
            yield image
    except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
        raise Broken("a picture was garbled") from None
