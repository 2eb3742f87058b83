"""Encodes pictures as a phone does: H.264, one packet and one slice a frame, with no delay."""

import re
from fractions import Fraction
from typing import NamedTuple

import av
from PIL.Image import Image

_KEY_FRAME = re.compile(b"\0?\0\0\1\x65")


class Encoded(NamedTuple):
    size: tuple[int, int]
    config: bytes
    """The parameter sets, which come before the first frame only."""
    frame: bytes


class Encoder:
    def __init__(self, size: tuple[int, int], **options: str) -> None:
        self.size = size
        self._codec = codec = av.CodecContext.create("libx264", "w")
        codec.width, codec.height = size
        codec.pix_fmt, codec.time_base, codec.thread_count = "yuv420p", Fraction(1, 60), 1
        codec.options = {"preset": "ultrafast", "tune": "zerolatency", "crf": "20", "g": "600"} | options
        self._count = 0

    def encode(self, image: Image) -> Encoded:
        frame = av.VideoFrame.from_image(image)  # type: ignore[no-untyped-call]
        frame.pts = self._count
        content = b"".join(map(bytes, self._codec.encode(frame)))
        self._count += 1
        start = key.start() if self._count == 1 and (key := _KEY_FRAME.search(content)) else 0
        return Encoded(self.size, content[:start], content[start:])
