"""WebDriverAgent's MJPEG stream."""

import socket
import time
from collections.abc import Mapping
from typing import Any

from devices.demo.device import Device
from devices.demo.picture.film import film

_HEAD = (
    b"HTTP/1.0 200 OK\r\nServer: WDA MJPEG Server\r\nConnection: close\r\nMax-Age: 0\r\nExpires: 0\r\n"
    b"Cache-Control: no-cache, private\r\nPragma: no-cache\r\n"
    b"Content-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n"
)
_PART = b"--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: %d\r\n\r\n%s\r\n\r\n"


def serve_mjpeg(device: Device, connection: socket.socket, settings: Mapping[str, Any]) -> None:
    """It is silent until the client sends something, and then repeats even a still screen."""
    from devices.demo.picture.painter import encode

    if not connection.recv(4096):
        return
    connection.sendall(_HEAD)
    jpeg, due = b"", 0.0
    for shot in film(device, connection):
        if shot:
            share = min(max(settings.get("mjpegScalingFactor", 100), 1), 100) / 100
            size = shot.size_within(*(round(side * share) for side in shot.theme.pixels))
            quality = settings.get("mjpegServerScreenshotQuality", 25)
            jpeg = encode(device.camera.image(*shot, size), "JPEG", quality)
        if time.monotonic() >= due:
            due = time.monotonic() + 0.9 / max(settings.get("mjpegServerFramerate", 10), 1)
            connection.sendall(_PART % (len(jpeg), jpeg))
