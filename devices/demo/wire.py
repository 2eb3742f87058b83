"""Loopback sockets, and the HTTP that both on-phone servers speak over them."""

import json
import select
import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler
from socketserver import BaseServer
from typing import NamedTuple, cast

HOST = "127.0.0.1"
MAX_BODY_BYTES = 1 << 20


class Listener:
    """Serves each connection on a daemon thread. Unlike `socketserver`, it closes with no polling delay."""

    def __init__(self, port: int, serve: Callable[[socket.socket], None]) -> None:
        self._socket = socket.create_server((HOST, port), backlog=64)
        self.port: int = self._socket.getsockname()[1]
        self._serve = serve
        self._connections: set[socket.socket] = set()
        self._closing = False
        self._thread = threading.Thread(target=self._accept, name="demo-phone", daemon=True)
        self._thread.start()

    def drop_connections(self) -> None:
        for connection in list(self._connections):
            hang_up(connection)

    def close(self) -> None:
        self._closing = True
        # Closing a socket does not wake accept() on every system; a connection does.
        with suppress(OSError):
            socket.create_connection((HOST, self.port), timeout=1).close()
        self._thread.join(1)
        self._socket.close()
        self.drop_connections()

    def _accept(self) -> None:
        while not self._closing:
            with suppress(OSError):
                connection, _ = self._socket.accept()
                self._connections.add(connection)
                threading.Thread(target=self._run, args=(connection,), name="demo-phone", daemon=True).start()

    def _run(self, connection: socket.socket) -> None:
        try:
            with connection, suppress(OSError):
                connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                self._serve(connection)
        finally:
            self._connections.discard(connection)


def hang_up(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)


def is_open(connection: socket.socket, seconds: float = 0.05) -> bool:
    """Waits a moment for the client to hang up."""
    return not select.select([connection], [], [], seconds)[0] or bool(connection.recv(4096))


def read_exactly(connection: socket.socket, size: int) -> bytes:
    data = bytearray()
    while len(data) < size:
        if not (chunk := connection.recv(size - len(data))):
            raise ConnectionAbortedError
        data += chunk
    return bytes(data)


class Reply(NamedTuple):
    status: int
    body: bytes
    content_type: str = "text/plain"

    @classmethod
    def json(cls, value: object, status: int = 200) -> "Reply":
        return cls(status, json.dumps(value).encode(), "application/json; charset=UTF-8")


def serve_http(
    connection: socket.socket, answer: Callable[[str, str, bytes], Reply], idle_seconds: float | None = None
) -> None:
    """Answer requests with `answer(method, path, body)` until either side hangs up."""

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        timeout = idle_seconds

        def respond(self) -> None:
            length = self.headers.get("Content-Length", "0")
            if not length.isdecimal() or int(length) > MAX_BODY_BYTES:
                self.send_error(HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
                return
            reply = answer(self.command, self.path, self.rfile.read(int(length)))
            head = (
                f"HTTP/1.1 {reply.status} {HTTPStatus(reply.status).phrase}\r\n"
                f"Content-Type: {reply.content_type}\r\nContent-Length: {len(reply.body)}\r\n\r\n"
            )
            connection.sendall(head.encode() + reply.body)

        do_GET = do_POST = do_DELETE = respond

        def log_message(self, format: str, *args: object) -> None:
            """Requests stay out of the user's terminal."""

    Handler(connection, (HOST, 0), cast(BaseServer, None))
