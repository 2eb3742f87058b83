"""Requests that the adb server answers itself, with no phone."""

from typing import Any

from devices.android.adb import _WIRE_ERRORS, AdbServer, adbutils  # type: ignore[attr-defined]


def request(service: str, seconds: float) -> Any:
    """The connection, once the server has accepted the request."""
    server = AdbServer.from_environment()
    connection = server.make_connection(seconds)
    try:
        connection.send_command(service)
        connection.check_okay()
    except _WIRE_ERRORS as error:
        connection.close()
        raise server.silent() from error
    return connection


def ask(service: str, seconds: float) -> str | None:
    """What the server says, be it an answer or a refusal. None if it takes too long."""
    server = AdbServer.from_environment()
    try:
        with server.make_connection(seconds) as connection:
            connection.send_command(service)
            if connection.read(4) not in (b"OKAY", b"FAIL"):
                raise server.silent()
            length = connection.read(4)
            # Newer servers accept a request to pair, and only then refuse it.
            if length == b"FAIL":
                length = connection.read(4)
            return str(connection.read_string(int(length, 16)))
    except adbutils.AdbTimeout:
        return None
    except _WIRE_ERRORS as error:
        raise server.silent() from error
