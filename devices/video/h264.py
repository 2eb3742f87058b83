"""Decodes H.264 with no delay, and refuses to show damage."""

from typing import Any

import av

from devices.video.source import MOST_FRAME_BYTES, MOST_PIXELS, Broken

START_CODES = (b"\0\0\0\1", b"\0\0\1")
_DELIMITER = b"\0\0\0\1\x09\xf0"


class Decoder:
    def __init__(self) -> None:
        self._codec = av.CodecContext.create("h264", "r")
        # Threads hold frames back, and phones put each frame in one slice, which they cannot share.
        self._codec.thread_count = 1
        self._codec.options = {"flags": "low_delay", "max_pixels": str(MOST_PIXELS)}
        self._unparsed = 0

    def frame(self, content: bytes) -> list[av.VideoFrame]:
        """From the bytes of one whole frame."""
        return self._decode(av.Packet(content))

    def stream(self, content: bytes) -> list[av.VideoFrame]:
        """From any piece of a bare stream. A frame comes out only when the next begins, or on `flush`."""
        packets = self._codec.parse(content)
        self._unparsed = 0 if packets else self._unparsed + len(content)
        if self._unparsed > MOST_FRAME_BYTES:
            raise Broken("a frame was too large")
        return [frame for packet in packets for frame in self._decode(packet)]

    def flush(self) -> list[av.VideoFrame]:
        return self.stream(_DELIMITER)

    def _decode(self, packet: "av.Packet[Any]") -> list[av.VideoFrame]:
        try:
            frames = self._codec.decode(packet)
        except av.FFmpegError:
            raise Broken("the video was garbled") from None
        # Damage would stay on screen until the next key frame, which a still screen never sends.
        if any(frame.is_corrupt for frame in frames):
            raise Broken("the video was garbled")
        return frames
