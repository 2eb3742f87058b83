"""`screenrecord`, writing bare H.264 to its output."""

import re
import socket
import time

from devices.demo.device import Device
from devices.demo.picture.film import film

_LONGEST_SIDE = 4096


def screenrecord(device: Device, connection: socket.socket, command: str) -> tuple[bytes, int]:
    from PIL import ImageOps

    from devices.demo.picture.encoder import Encoder

    if "--output-format=h264" not in command or not command.endswith(" -"):
        return b"Unable to open the output file\n", 1
    asked = re.search(r"--size (\d{1,5})x(\d{1,5})", command)
    size = (int(asked[1]), int(asked[2])) if asked else device.phone.theme.pixels
    if any(side % 2 or not 0 < side <= _LONGEST_SIDE for side in size):
        return b"ERROR: unable to configure video/avc codec at %dx%d (err=-22)\n" % size, 1
    encoder, ends = Encoder(size), time.monotonic() + device.faults.recording_seconds
    for shot in film(device, connection):
        if time.monotonic() > ends:
            break
        if shot:
            # The size is fixed at the start, so a screen that turns gets black bars.
            image = device.camera.image(*shot, shot.size_within(*size))
            encoded = encoder.encode(image if image.size == size else ImageOps.pad(image, size))
            connection.sendall(encoded.config + encoded.frame)
    return b"", 0
