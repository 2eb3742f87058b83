"""An adb server with one phone."""

import re
import socket
import struct

from devices.demo.android.automator import Automator
from devices.demo.android.scrcpy import Scrcpy
from devices.demo.android.screenrecord import screenrecord
from devices.demo.android.shell import Shell
from devices.demo.android.sync import serve_sync
from devices.demo.android.system import MODEL, System
from devices.demo.device import Device
from devices.demo.wire import hang_up, is_open, read_exactly

_VERSION = "0029"
_FEATURES = "shell_v2,cmd"
_SELECTS = re.compile(
    r"host:(?P<tport>tport):(?:any|usb|serial:(?P<a>.*))|host:transport(?:-any|-usb|-id:1|:(?P<b>.*))"
)
_ASKS = re.compile(r"host(?:-usb|-transport-id:1|-serial:(?P<serial>.*))?:(?P<what>features|get-\w+)")
_LAUNCH = re.compile(r"CLASSPATH=(\S+) app_process / com\.wetest\.uia2\.Main(?: -p (\d+))?")
_SCRCPY = re.compile(r"CLASSPATH=(\S+) app_process / com\.genymobile\.scrcpy\.Server (\d\S*)(.*)")
_REFUSALS = {
    "offline": "device offline",
    "authorizing": "device still authorizing",
    "unauthorized": "device unauthorized.\nThis adb server's $ADB_VENDOR_KEYS is not set\n"
    "Otherwise check for a confirmation dialog on your device.",
}


class _Refused(Exception):
    pass


class AdbServer:
    def __init__(self, device: Device) -> None:
        self._device = device
        self.system = System(device)
        self._shell = Shell(self.system)
        self.automator = Automator(self.system)
        self.scrcpy = Scrcpy(self.system)
        self._to_phone: set[socket.socket] = set()

    def disconnect(self) -> None:
        """The cable came out: the server stays, but whatever ran on the phone is hung up."""
        self.automator.stop()
        for connection in list(self._to_phone):
            hang_up(connection)

    def serve(self, connection: socket.socket) -> None:
        try:
            self._serve_host(connection, _request(connection))
        except _Refused as refusal:
            connection.sendall(b"FAIL" + _block(str(refusal)))
        finally:
            self._to_phone.discard(connection)

    def _serve_host(self, connection: socket.socket, request: str) -> None:
        if request == "host:version":
            connection.sendall(b"OKAY" + _block(_VERSION))
        elif request == "host:host-features":
            connection.sendall(b"OKAY" + _block(_FEATURES))
        elif request in ("host:devices", "host:devices-l"):
            connection.sendall(b"OKAY" + _block(self._listing(long=request.endswith("-l"))))
        elif request == "host:track-devices":
            self._track(connection)
        elif found := _SELECTS.fullmatch(request):
            self._require(found["a"] or found["b"])
            self._to_phone.add(connection)
            connection.sendall(b"OKAY" + (struct.pack("<Q", 1) if found["tport"] else b""))
            self._serve_phone(connection, _request(connection))
        elif found := _ASKS.fullmatch(request):
            self._require(found["serial"])
            answers = {"features": _FEATURES, "get-state": "device", "get-serialno": self._device.serial}
            connection.sendall(b"OKAY" + _block(answers.get(found["what"], "unknown")))
        elif re.fullmatch(r"host.*:wait-for-\w+-device", request):
            self._require(None)
            connection.sendall(b"OKAYOKAY")
        else:
            raise _Refused("unknown host service")

    def _serve_phone(self, connection: socket.socket, request: str) -> None:
        service, _, argument = request.partition(":")
        name, *options = service.split(",")
        if name == "tcp" and argument == str(self.automator.port):
            connection.sendall(b"OKAY")
            self.automator.serve(connection)
        elif name == "localabstract" and (server := self.scrcpy.listening.get(argument)):
            server.accept(connection)
        elif name == "sync":
            connection.sendall(b"OKAY")
            serve_sync(connection, self.system.files)
        elif name in ("shell", "exec"):
            connection.sendall(b"OKAY")
            output, code = self._run(connection, argument)
            connection.sendall(_packet(1, output) + _packet(3, bytes([code])) if "v2" in options else output)
            # Closing with the client's stdin packets unread would reset the connection and lose the output.
            connection.shutdown(socket.SHUT_WR)
            while connection.recv(4096):
                pass
        else:
            raise _Refused("closed")

    def _run(self, connection: socket.socket, command: str) -> tuple[bytes, int]:
        if launch := _LAUNCH.match(command):
            return self._run_automator(connection, launch)
        if launch := _SCRCPY.match(command):
            return self.scrcpy.run(connection, *launch.groups())
        if command.startswith("screenrecord ") and "screenrecord" not in self._device.faults.lacks:
            return screenrecord(self._device, connection, command)
        return self._shell.run(command)

    def _run_automator(self, connection: socket.socket, launch: re.Match[str]) -> tuple[bytes, int]:
        if launch[1] not in self.system.files:
            return b"Aborted\n", 134
        if self._device.faults.automation_taken or self.automator.port is not None:
            return b"java.lang.IllegalStateException: UiAutomationService already registered!\n", 1
        stopped = self.automator.start(int(launch[2] or 9008))
        try:
            while not stopped.is_set() and is_open(connection):
                pass
        finally:
            if not stopped.is_set():
                self.automator.stop()
        return b"", 0

    def _track(self, connection: socket.socket) -> None:
        told = self._listing(long=False)
        connection.sendall(b"OKAY" + _block(told))
        while is_open(connection):
            if (listing := self._listing(long=False)) != told:
                connection.sendall(_block(told := listing))

    def _listing(self, long: bool) -> str:
        faults, serial = self._device.faults, self._device.serial
        if not faults.plugged:
            return ""
        if not long:
            return f"{serial}\t{faults.adb_state}\n"
        known = f"product:demo model:{MODEL.replace(' ', '_')} device:demo " * (faults.adb_state == "device")
        return f"{serial:22} {faults.adb_state} {known}transport_id:1\n"

    def _require(self, serial: str | None) -> None:
        faults = self._device.faults
        if not faults.plugged or serial not in (None, self._device.serial):
            raise _Refused(f"device '{serial}' not found" if serial else "no devices/emulators found")
        if faults.adb_state != "device":
            raise _Refused(_REFUSALS.get(faults.adb_state, "device offline"))


def _request(connection: socket.socket) -> str:
    try:
        length = int(read_exactly(connection, 4), 16)
    except ValueError:
        raise ConnectionAbortedError from None
    return read_exactly(connection, length).decode(errors="replace")


def _block(text: str) -> bytes:
    return b"%04x%s" % (len(text.encode()), text.encode())


def _packet(stream: int, data: bytes) -> bytes:
    """Shell protocol 2, in pieces that fit the adb program's buffer."""
    pieces = (data[start : start + 4096] for start in range(0, len(data), 4096))
    return b"".join(struct.pack("<BI", stream, len(piece)) + piece for piece in pieces)
