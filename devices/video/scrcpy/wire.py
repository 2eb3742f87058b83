"""The bytes on scrcpy's two sockets. All numbers are big-endian."""

import socket
import struct
from collections.abc import Iterator
from typing import NamedTuple

from devices.screen.geometry import Point
from devices.video.frames import Size
from devices.video.source import MOST_FRAME_BYTES, MOST_PIXELS, Broken, Unavailable, read_exactly

MOST_TEXT_BYTES = 300
CANCEL = 3
_DEVICE_NAME_BYTES = 64
_MOST_CLIPBOARD_BYTES = 1 << 18
_FINGER = -2
_MOST_NOTCHES = 16


class Packet(NamedTuple):
    content: bytes
    is_config: bool
    size: Size | None
    """Of the video, where the protocol tells it."""


def read_greeting(video: socket.socket, major: int) -> None:
    if read_exactly(video, _DEVICE_NAME_BYTES + 4)[-4:] != b"h264":
        raise Unavailable("scrcpy cannot encode this phone's screen as H.264.")
    if major == 3:
        # The first size. Later ones are not told, so all are taken from the frames.
        read_exactly(video, 8)


def read_packets(video: socket.socket, major: int) -> Iterator[Packet]:
    config_bit = 1 << (63 if major == 3 else 62)
    size = None
    while True:
        flags, length = struct.unpack(">QI", read_exactly(video, 12))
        if major > 3 and flags >> 63:
            size = flags & 0xFFFFFFFF, length
            if max(size) > 0xFFFF or not 0 < size[0] * size[1] <= MOST_PIXELS:
                raise Broken("the video was garbled")
            continue
        # Garbage taken for a length would be waited for in silence, so the payload's start is checked first.
        if not 4 <= length <= MOST_FRAME_BYTES or b"\0\0\1" not in (start := read_exactly(video, 4)):
            raise Broken("the video was garbled")
        yield Packet(start + read_exactly(video, length - 4), bool(flags & config_bit), size)


def touch(action: int, point: Point, video: Size) -> bytes:
    pressure = 0xFFFF if action in (0, 2) else 0
    return struct.pack(">BBqiiHHHII", 2, action, _FINGER, *point, *video, pressure, 0, 0)


def scroll(point: Point, video: Size, right: float, up: float) -> bytes:
    amounts = (max(-0x8000, min(0x7FFF, round(notches / _MOST_NOTCHES * 0x8000))) for notches in (right, up))
    return struct.pack(">BiiHHhhI", 3, *point, *video, *amounts, 0)


def key_press(code: int, meta: int) -> bytes:
    return b"".join(struct.pack(">BBIII", 0, action, code, 0, meta) for action in (0, 1))


def text(characters: str) -> bytes:
    return b"\x01" + _sized(characters)


def get_clipboard(after_copy_key: bool) -> bytes:
    return struct.pack(">BB", 8, after_copy_key)


def set_clipboard(sequence: int, characters: str, paste: bool) -> bytes:
    return struct.pack(">BQB", 9, sequence, paste) + _sized(characters)


def read_until_acknowledged(control: socket.socket, sequence: int) -> str:
    """Returns the clipboard's text if the phone told it on the way. It tells nothing of an empty one."""
    clipboard = ""
    while True:
        kind = read_exactly(control, 1)[0]
        if kind == 1:
            if int.from_bytes(read_exactly(control, 8)) == sequence:
                return clipboard
        elif kind == 0 and (length := int.from_bytes(read_exactly(control, 4))) <= _MOST_CLIPBOARD_BYTES:
            clipboard = read_exactly(control, length).decode(errors="replace")
        else:
            raise Broken("the phone's answer was garbled")


def _sized(characters: str) -> bytes:
    content = characters.encode(errors="replace")
    return len(content).to_bytes(4) + content
