"""What lies beyond the phone: the shop's accounts, and the mailbox that its codes reach."""

import random
import socket
import time
from urllib.parse import parse_qs

from devices.demo.wire import Reply, serve_http


class Cloud:
    def __init__(self) -> None:
        self.mailbox = ""
        """Its URL, once it is served."""
        self.accounts: set[str] = set()
        self.mail_seconds = 1.0
        """How long a code takes to arrive."""
        self.rating_seconds = (0.2, 2.0)
        """Between which times after signing up the shop asks for a rating."""
        self._mail: dict[str, tuple[str, float]] = {}

    def send_code(self, address: str) -> None:
        self._mail[address] = f"{random.randrange(10**6):06}", time.monotonic() + self.mail_seconds

    def code_for(self, address: str) -> str:
        return self._mail[address][0]

    def serve(self, connection: socket.socket) -> None:
        serve_http(connection, self._answer)

    def _answer(self, method: str, target: str, _: bytes) -> Reply:
        path, _mark, query = target.partition("?")
        addresses = parse_qs(query).get("to")
        if (method, path) != ("GET", "/latest") or not addresses:
            return Reply.json({"error": "Ask for GET /latest?to=ADDRESS."}, 404)
        code, arrival = self._mail.get(addresses[0].strip().lower(), ("", float("inf")))
        return Reply.json({"code": code} if time.monotonic() >= arrival else {})
