"""Hearing of phones as they are plugged in and pulled out."""

import socket
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Self

from devices.discovery import Listed, android_phones, iphones
from devices.errors import TapdeckError
from devices.plugging.simulators import booted_simulators

_FIRST_RETRY_SECONDS = 0.1
_LONGEST_RETRY_SECONDS = 2
# A remote server can vanish without closing its connection. macOS calls the first option TCP_KEEPALIVE.
_KEEP_ALIVE = {"TCP_KEEPIDLE": 10, "TCP_KEEPALIVE": 10, "TCP_KEEPINTVL": 3, "TCP_KEEPCNT": 3}

Lister = Callable[[], list[Listed]]


class PhoneWatcher:
    """Calls `on_change` with the whole list, on its own threads: at the start, then after each change.

    The threads sleep on adb's and usbmuxd's event streams, and ask for the list when either speaks.
    """

    def __init__(self, on_change: Callable[[list[Listed]], None]) -> None:
        self._on_change = on_change
        self._lock = threading.RLock()
        self._closed = threading.Event()
        self._streams: dict[Lister, socket.socket] = {}
        self._remotes: dict[str, Lister] = {}
        self._found: dict[Lister, list[Listed] | None] = {
            android_phones: None,
            iphones: None,
            booted_simulators: [],
        }
        self._told: list[Listed] | None = None
        _in_background(lambda: self._follow(_adb_events, android_phones))
        _in_background(lambda: self._follow(_usbmux_events, iphones))
        self.look_for_simulators()

    def look_for_simulators(self) -> None:
        """Returns at once. Nothing announces a simulator, so call it when the list is about to be read."""
        _in_background(lambda: self._update(booted_simulators, booted_simulators()))

    def follow_servers(self, remotes: list[str]) -> None:
        """Also list the phones of these adb servers, each given as `adb://HOST:PORT`, and of no others."""
        with self._lock:
            for remote in self._remotes.keys() - remotes:
                self._update(lister := self._remotes.pop(remote), [])
                del self._found[lister]
                self._hang_up(lister)
            for remote in [remote for remote in remotes if remote not in self._remotes]:
                lister = self._remotes[remote] = partial(android_phones, remote)
                self._found[lister] = []
                _in_background(partial(self._follow, partial(_adb_events, remote), lister))

    def close(self) -> None:
        """Once it returns, `on_change` is not called again."""
        with self._lock:
            self._closed.set()
            for lister in self._streams:
                self._hang_up(lister)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _hang_up(self, lister: Lister) -> None:
        with suppress(OSError, KeyError):
            self._streams[lister].shutdown(socket.SHUT_RDWR)

    def _follow(self, subscribe: Callable[[], socket.socket], lister: Lister) -> None:
        delay = _FIRST_RETRY_SECONDS
        while lister in self._found:
            with suppress(TapdeckError, OSError), subscribe() as stream:
                self._listen(stream, lister)
            if self._found.get(lister):
                delay = _FIRST_RETRY_SECONDS
            self._update(lister, [])
            if self._closed.wait(delay):
                return
            delay = min(delay * 2, _LONGEST_RETRY_SECONDS)

    def _listen(self, stream: socket.socket, lister: Lister) -> None:
        _wait_for_ever(stream)
        with self._lock:
            self._streams[lister] = stream
        try:
            while lister in self._found and not self._closed.is_set():
                self._update(lister, lister())
                if not stream.recv(1 << 16):
                    return
        finally:
            with self._lock:
                del self._streams[lister]

    def _update(self, lister: Lister, found: list[Listed]) -> None:
        with self._lock:
            if lister not in self._found:
                return
            self._found[lister] = found
            phones = [phone for some in self._found.values() for phone in some or ()]
            # "No phones" is news only once both servers have been asked.
            is_known = bool(phones) or self._told is not None or None not in self._found.values()
            if is_known and phones != self._told and not self._closed.is_set():
                self._told = phones
                self._on_change(list(phones))


def _in_background(work: Callable[[], None]) -> None:
    threading.Thread(target=work, name="tapdeck-plugging", daemon=True).start()


def _wait_for_ever(stream: socket.socket) -> None:
    stream.settimeout(None)
    # A Unix socket has none of these options, and needs none.
    with suppress(OSError):
        stream.setsockopt(socket.SOL_SOCKET, socket.SO_KEEPALIVE, 1)
        for name, value in _KEEP_ALIVE.items():
            if hasattr(socket, name):
                stream.setsockopt(socket.IPPROTO_TCP, getattr(socket, name), value)


def _adb_events(remote: str | None = None) -> socket.socket:
    from devices.plugging.adb_host import events

    return events(remote)


def _usbmux_events() -> socket.socket:
    from devices.ios import usbmux

    return usbmux.events()
