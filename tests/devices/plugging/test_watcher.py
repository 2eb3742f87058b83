import plistlib
import queue
import socket
import struct
import time
from contextlib import suppress

import pytest

from devices.demo.server import DemoPhone
from devices.plugging.watcher import PhoneWatcher
from tests.support.phones import UDID, adb_listing, eventually, listener, usbmuxd


class Server:
    """Lists `phones`, and keeps its event streams open until `restart`."""

    def __init__(self):
        self.phones, self.streams, self.requests = [], [], 0

    def change(self, *phones):
        self.phones = phones
        for stream in self.streams:
            stream.sendall(self.event)

    def restart(self):
        streams, self.streams = self.streams, []
        for stream in streams:
            stream.shutdown(socket.SHUT_RDWR)

    def hold(self, connection, greeting):
        connection.recv(1 << 16)
        self.streams.append(connection)
        connection.sendall(greeting)
        with suppress(OSError):
            connection.recv(1)
        with suppress(ValueError):
            self.streams.remove(connection)

    def __call__(self, connection):
        self.requests += 1
        self.serve(connection, connection.recv(1 << 16, socket.MSG_PEEK))


class Adb(Server):
    event = b"0000"

    def serve(self, connection, request):
        if request == b"0012host:track-devices":
            self.hold(connection, b"OKAY0000")
        else:
            adb_listing("".join(f"{line}\n" for line in self.phones))(connection)


def mux_message(tag, **message):
    body = plistlib.dumps(message)
    return struct.pack("<4I", len(body) + 16, 1, 8, tag) + body


class Mux(Server):
    event = mux_message(0, MessageType="Detached", DeviceID=1)

    def serve(self, connection, request):
        if b"<string>Listen</string>" in request:
            self.hold(connection, mux_message(1, MessageType="Result", Number=0))
        else:
            usbmuxd(self.phones)(connection)


class Heard(queue.SimpleQueue):
    def next(self):
        return [(phone.serial, phone.state) for phone in self.get(timeout=20)]


@pytest.fixture
def servers(monkeypatch):
    adb, mux = Adb(), Mux()
    with listener(adb) as adb_port, listener(mux) as mux_port:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(adb_port))
        monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", f"127.0.0.1:{mux_port}")
        yield adb, mux


def test_several_phones_come_and_go(servers):
    adb, mux = servers
    with PhoneWatcher((heard := Heard()).put):
        assert heard.next() == []
        adb.change("one unauthorized")
        assert heard.next() == [("one", "unauthorized")]
        mux.change(UDID)
        assert heard.next() == [("one", "unauthorized"), (UDID, "device")]
        adb.change("one device model:Pixel_8", "two offline")
        assert heard.next() == [("one", "device"), ("two", "offline"), (UDID, "device")]
        mux.change()
        assert heard.next() == [("one", "device"), ("two", "offline")]


def test_nothing_is_asked_while_nothing_changes_and_closing_hangs_up(servers):
    adb, mux = servers
    with PhoneWatcher((heard := Heard()).put):
        heard.next()
        time.sleep(0.5)
        # The stream, and the first list.
        assert adb.requests == mux.requests == 2
    eventually(lambda: not adb.streams and not mux.streams)
    assert heard.empty()


@pytest.mark.parametrize(("which", "line", "serial"), [(0, "one device", "one"), (1, UDID, UDID)])
def test_it_outlives_a_restart_of_either_server(servers, which, line, serial):
    server = servers[which]
    server.phones = [line]
    with PhoneWatcher((heard := Heard()).put):
        assert heard.next() == [(serial, "device")]
        server.restart()
        assert [heard.next(), heard.next()] == [[], [(serial, "device")]]
        server.change()
        assert heard.next() == []


def test_a_list_that_was_lost_is_asked_for_again(servers):
    adb, _ = servers
    with PhoneWatcher((heard := Heard()).put):
        heard.next()
        adb.serve = lambda *_: delattr(adb, "serve")
        adb.change("one device")
        assert heard.next() == [("one", "device")]


def test_a_pulled_cable_on_the_demo_phone(monkeypatch):
    with DemoPhone("android") as demo:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(demo.port))
        with PhoneWatcher((heard := Heard()).put):
            assert heard.next() == [(demo.serial, "device")]
            demo.faults.unplug()
            assert heard.next() == []
            demo.faults.plug()
            assert heard.next() == [(demo.serial, "device")]


def test_servers_that_speak_nonsense_have_no_phones(monkeypatch):
    with listener(lambda connection: connection.sendall(b"HTTP/1.1 400 Bad Request\r\n\r\n")) as port:
        monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(port))
        monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", f"127.0.0.1:{port}")
        with PhoneWatcher((heard := Heard()).put):
            assert heard.next() == []
