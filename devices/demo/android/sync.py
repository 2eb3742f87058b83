"""adb's file transfer service."""

import socket
import struct
import time

from devices.demo.wire import read_exactly

_CHUNK = 64 * 1024
_MOST_FILE_BYTES = 256 << 20
_FILE, _FOLDER = 0o100644, 0o40771
_FOLDERS = ("/data/local/tmp", "/sdcard")


def serve_sync(connection: socket.socket, files: dict[str, bytes]) -> None:
    while True:
        verb, length = _header(connection)
        if verb == b"QUIT" or length > 1024:
            return
        path = read_exactly(connection, length).decode(errors="replace")
        if verb == b"STAT":
            mode = _FILE if path in files else _FOLDER if path.rstrip("/") in _FOLDERS else 0
            size, modified = len(files.get(path, b"")), int(time.time()) if mode else 0
            connection.sendall(struct.pack("<4s3I", b"STAT", mode, size, modified))
        elif verb == b"SEND":
            files[path.rpartition(",")[0]] = _receive(connection)
            connection.sendall(_message(b"OKAY"))
        elif verb == b"RECV" and path in files:
            chunks = (files[path][start : start + _CHUNK] for start in range(0, len(files[path]), _CHUNK))
            connection.sendall(b"".join(_message(b"DATA", chunk) for chunk in chunks) + _message(b"DONE"))
        else:
            connection.sendall(_message(b"FAIL", b"No such file or directory"))
            return


def _receive(connection: socket.socket) -> bytes:
    content = bytearray()
    while (header := _header(connection))[0] == b"DATA":
        if header[1] > _CHUNK or len(content) > _MOST_FILE_BYTES:
            raise ConnectionAbortedError
        content += read_exactly(connection, header[1])
    return bytes(content)


def _header(connection: socket.socket) -> tuple[bytes, int]:
    verb, number = struct.unpack("<4sI", read_exactly(connection, 8))
    return verb, number


def _message(verb: bytes, data: bytes = b"") -> bytes:
    return struct.pack("<4sI", verb, len(data)) + data
