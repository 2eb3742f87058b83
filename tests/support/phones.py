"""Demo phones with real drivers on them, and small loopback servers that stand in for absent ones."""

import plistlib
import select
import socket
import socketserver
import struct
import threading
from contextlib import closing, contextmanager, suppress

UDID = "00008110-000A1B2C3D4E5F60"


def driver_for(demo, **options):
    """The real driver for a started demo phone."""
    if demo.platform == "android":
        from devices.android.adb import AdbServer
        from devices.android.driver import AndroidDriver

        return AndroidDriver(AdbServer(demo.host, demo.port), demo.serial, **options)
    from devices.ios.driver import IosDriver

    return IosDriver(demo.url, **options)


@contextmanager
def demo_phone(platform, apps=None):
    from devices.demo.server import DemoPhone

    with DemoPhone(platform) if apps is None else DemoPhone(platform, apps=apps) as demo:
        yield demo


@contextmanager
def phone(platform, apps=None):
    """Yields a started demo phone and a driver connected to it."""
    with demo_phone(platform, apps) as demo, closing(driver_for(demo)) as driver:
        yield demo, driver


@contextmanager
def listener(handle):
    """Calls `handle(socket)` for each connection to a new loopback port, which it yields."""

    class Server(socketserver.ThreadingTCPServer):
        daemon_threads = True

        def finish_request(self, request, client_address):
            handle(request)

    with Server(("127.0.0.1", 0), socketserver.BaseRequestHandler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        try:
            yield server.server_address[1]
        finally:
            server.shutdown()


@contextmanager
def closed_port():
    """A loopback port that refuses connections, and that nothing else can take meanwhile."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield held.getsockname()[1]


def adb_listing(listing="", refusal="device not found"):
    """A handler for `listener`: an adb server that lists these phones and reaches none of them."""

    def handle(connection):
        with connection.makefile("rb") as stream:
            request = stream.read(int(stream.read(4) or b"0", 16)).decode()
        if request == "host:version":
            status, text = b"OKAY", b"0029"
        elif request.startswith("host:devices"):
            status, text = b"OKAY", listing.encode()
        else:
            status, text = b"FAIL", refusal.encode()
        connection.sendall(b"%s%04x%s" % (status, len(text), text))

    return handle


def usbmuxd(udids, agent_port=None):
    """A handler for `listener`: a usbmuxd whose iPhones have their port 8100 at a loopback port."""

    def handle(connection):
        length, _, _, tag = struct.unpack("<4I", connection.recv(16, socket.MSG_WAITALL))
        request = plistlib.loads(connection.recv(length - 16, socket.MSG_WAITALL))

        def reply(**message):
            body = plistlib.dumps(message)
            connection.sendall(struct.pack("<4I", len(body) + 16, 1, 8, tag) + body)

        if request["MessageType"] == "ListDevices":
            phones = [{"SerialNumber": udid, "ConnectionType": "USB"} for udid in udids]
            reply(DeviceList=[{"MessageType": "Attached", "DeviceID": 1, "Properties": p} for p in phones])
        elif agent_port and request.get("PortNumber") == socket.htons(8100):
            with socket.create_connection(("127.0.0.1", agent_port)) as agent:
                reply(MessageType="Result", Number=0)
                _relay(connection, agent)
        else:
            reply(MessageType="Result", Number=3)

    return handle


def _relay(one, other):
    with suppress(OSError):
        while True:
            for source in select.select([one, other], [], [])[0]:
                if not (data := source.recv(1 << 16)):
                    return
                (other if source is one else one).sendall(data)
