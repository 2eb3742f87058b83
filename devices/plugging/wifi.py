"""adb over Wi-Fi: pairing, connecting and disconnecting. adb reports a failure as ordinary text."""

import ipaddress
import re
import unicodedata
from contextlib import suppress

from devices.errors import InvalidInput, PhoneUnreachable
from devices.plugging.adb_host import ask
from devices.screen.text import quoted

_SECONDS = 30
_TCPIP_PORT = 5555
_ADDRESS = re.compile(r"(?P<host>\[[\w:.%]{2,80}\]|\w[\w.-]{0,252})(?::(?P<port>\d{1,5}))?", re.ASCII)
# adb reads these before a colon as another kind of address.
_NOT_HOSTS = ("emu", "tcp", "vsock", "local", "localabstract", "localfilesystem", "localreserved", "acceptfd")
_SAME_NETWORK = "check that the phone is awake and on this network"


def pair(address: str, code: str) -> str:
    """Makes a phone trust this computer, given what its pairing dialog shows. Returns what to do next."""
    address = _checked(address, default_port=None)
    digits = re.sub(r"[\s-]", "", unicodedata.normalize("NFKC", code))
    if not re.fullmatch("[0-9]{6}", digits):
        raise InvalidInput("The pairing code has six digits; copy it from “Pair device with pairing code”.")
    reply = _ask(f"host:pair:{digits}:{address}", address)
    if reply.startswith("Successfully paired"):
        return (
            f"Paired with {address}. If the phone is not listed in a moment, connect to the address on its "
            "Wireless debugging page, which has another port."
        )
    if "Wrong password" in reply:
        raise PhoneUnreachable(f"{address} did not accept the code; open its pairing dialog for a new one.")
    if "unknown host service" in reply:
        raise PhoneUnreachable(
            "This adb is too old to pair; install platform-tools 30 or later, and run `adb kill-server`."
        )
    raise PhoneUnreachable(
        f"Could not pair with {address} (adb said {quoted(reply, 120)}); "
        f"{_SAME_NETWORK}, keep its pairing dialog open, and use the port shown in that dialog."
    )


def connect_over_wifi(address: str) -> str:
    """Returns the serial under which the phone is now listed."""
    address = _checked(address, _TCPIP_PORT)
    reply = _ask(f"host:connect:{address}", address)
    if connected := re.fullmatch(r"(?:already )?connected to (\S+)\s*", reply):
        return connected[1]
    if reply.startswith("failed to authenticate"):
        raise PhoneUnreachable(
            f"{address} has not authorised this computer; unlock it and accept its prompt, or pair with it."
        )
    if reply.startswith("failed to resolve"):
        raise PhoneUnreachable(
            f"The name in {address} is unknown on this network; use the phone's IP address."
        )
    # With no reason given, the port was open and the phone turned this computer away.
    if reply.strip() == f"failed to connect to {address}":
        raise PhoneUnreachable(
            f"{address} turned this computer away; pair with the phone first, and then use the port on its "
            "Wireless debugging page, not the one for pairing."
        )
    raise PhoneUnreachable(
        f"Could not connect to {address} (adb said {quoted(reply, 120)}); "
        f"{_SAME_NETWORK}, and read its port again, which changes each time Wireless debugging starts."
    )


def disconnect(address: str) -> None:
    """`address` may also be the serial of a phone that adb found by itself. The pairing stays."""
    # Checked above all because an empty one would disconnect every phone.
    name = address.strip()
    if not re.fullmatch(r"[\w ().-]{1,200}\._tcp\.?", name):
        name = _checked(name, _TCPIP_PORT)
    if not _ask(f"host:disconnect:{name}", name).startswith("disconnected"):
        raise InvalidInput(f"{name} is not connected over Wi-Fi; run `tapdeck devices` to see what is.")


def _ask(service: str, address: str) -> str:
    if (reply := ask(service, _SECONDS)) is None:
        raise PhoneUnreachable(f"{address} did not answer in {_SECONDS} s; {_SAME_NETWORK}.")
    return reply


def _checked(address: str, default_port: int | None) -> str:
    found = _ADDRESS.fullmatch(unicodedata.normalize("NFKC", address).strip())
    if found and _is_host(found["host"]):
        port = int(found["port"]) if found["port"] else default_port
        if port and port < 1 << 16:
            return f"{found['host']}:{port}"
    raise InvalidInput(
        f"{quoted(address)} is not a phone's address; copy the IP address and port from the phone, "
        "as in 192.168.1.20:37099."
    )


def _is_host(host: str) -> bool:
    with suppress(ValueError):
        if host.startswith("["):
            ipaddress.IPv6Address(host[1:-1])
        elif host.replace(".", "").isdecimal():
            ipaddress.IPv4Address(host)
        return host not in _NOT_HOSTS
    return False
