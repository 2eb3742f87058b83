"""iPhones attached by cable, reached through usbmuxd with a time limit on every step."""

import os
import socket
import sys
from contextlib import closing
from xml.parsers.expat import ExpatError

from construct import ConstructError  # type: ignore[import-untyped]
from wda.usbmux.exceptions import MuxError
from wda.usbmux.pyusbmux import MuxConnection, MuxDevice, PlistMuxConnection, SafeStreamSocket

from devices.errors import PhoneUnreachable

_SECONDS = 3
_WIRE_ERRORS = (OSError, MuxError, ConstructError, ExpatError, ValueError, LookupError, OverflowError)


class _Stream(SafeStreamSocket):  # type: ignore[misc]
    """facebook-wda's own makes a socket that waits for ever."""

    def __init__(self, connected: socket.socket) -> None:
        self._offset = 0
        self.sock = connected


def attached() -> list[str]:
    """The UDID of each iPhone, once even if it is on both USB and Wi-Fi."""
    return list(dict.fromkeys(_with_dash(device.serial) for device in _devices()))


def tunnel(udid: str, port: int) -> socket.socket:
    """A pipe to a TCP port on an iPhone. Raises `ConnectionRefusedError` if nothing serves it."""
    matching = [device for device in _devices() if device.matches_udid(udid)]
    if not matching:
        raise PhoneUnreachable(f"The iPhone {udid} is not attached; plug it in, unlock it and tap Trust.")
    mux = _mux()
    try:
        pipe: socket.socket = mux.connect(max(matching, key=lambda device: device.is_usb), port)
    except _WIRE_ERRORS as error:
        mux.close()
        raise ConnectionRefusedError from error
    return pipe


def events() -> socket.socket:
    """A stream that brings bytes whenever an iPhone comes or goes."""
    mux = _mux()
    try:
        mux.listen()
    except _WIRE_ERRORS as error:
        mux.close()
        raise _no_service() from error
    stream: socket.socket = mux._sock.sock
    return stream


def _devices() -> list[MuxDevice]:
    try:
        with closing(_mux()) as mux:
            mux.get_device_list()
            return list(mux.devices)
    except _WIRE_ERRORS as error:
        raise _no_service() from error


def _mux() -> PlistMuxConnection:
    try:
        return PlistMuxConnection(_Stream(_connect()))
    except _WIRE_ERRORS as error:
        raise _no_service() from error


def _connect() -> socket.socket:
    """USBMUXD_SOCKET_ADDRESS is `HOST:PORT` or `UNIX:PATH`, as libusbmuxd reads it."""
    address = os.environ.get("USBMUXD_SOCKET_ADDRESS", "").strip()
    if not address and sys.platform == "win32":
        return socket.create_connection(MuxConnection.ITUNES_HOST, _SECONDS)
    path = address.removeprefix("UNIX:") or MuxConnection.USBMUXD_PIPE
    if sys.platform != "win32" and (address.startswith("UNIX:") or ":" not in path):
        local = socket.socket(socket.AF_UNIX)
        local.settimeout(_SECONDS)
        try:
            local.connect(path)
        except OSError:
            local.close()
            raise
        return local
    host, _, port = address.rpartition(":")
    remote = socket.create_connection((host.strip("[]"), int(port)), _SECONDS)
    remote.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return remote


def _with_dash(udid: str) -> str:
    # Some versions of usbmuxd leave out the dash that Apple's tools show.
    return f"{udid[:8]}-{udid[8:]}" if len(udid) == 24 else udid


def _no_service() -> PhoneUnreachable:
    return PhoneUnreachable(
        "The service that reaches iPhones over USB does not answer; "
        "plug the iPhone in, and install usbmuxd on Linux or Apple Devices on Windows."
    )
