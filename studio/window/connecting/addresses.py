"""The phones and servers that were added by address, and the file that keeps them."""

import re
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from devices.errors import InvalidInput
from devices.files import write_whole
from studio.settings import MOST_BYTES, settings_path

Kind = Literal["wifi", "server", "agent"]
MOST_ADDRESSES = 200
_SERVER = re.compile(r"(?:adb://|tcp:)?(\[[0-9a-f:.]{2,60}\]|[\w.-]{1,253})(?::([0-9]{1,5}))?/?", re.ASCII)
_ADB_PORT = 5037


class Address(BaseModel):
    model_config = ConfigDict(frozen=True)

    kind: Kind
    device: str = Field(min_length=1, max_length=1000)
    """As `--device` takes it."""


class _File(BaseModel):
    version: Literal[1] = 1
    addresses: list[Address] = Field(max_length=MOST_ADDRESSES)


def server_address(typed: str) -> Address:
    found = _SERVER.fullmatch(typed.strip().lower())
    if found is None or not 0 < (port := int(found[2] or _ADB_PORT)) < 65536:
        raise InvalidInput("That is not a server's address; write its name and port, as in lab.example:5037.")
    return Address(kind="server", device=f"adb://{found[1]}:{port}")


def load_addresses() -> list[Address]:
    try:
        with _path().open("rb") as file:
            return _File.model_validate_json(file.read(MOST_BYTES).decode("utf-8-sig")).addresses
    except FileNotFoundError:
        return []
    except (OSError, ValidationError, UnicodeDecodeError):
        raise InvalidInput(f"{_path()} is damaged or cannot be read; correct it, or delete it.") from None


def remember(address: Address) -> list[Address]:
    """The file is read again first, since another window may have added to it."""
    return _save([*dict.fromkeys([*load_addresses(), address])])


def forget(device: str) -> list[Address]:
    return _save([address for address in load_addresses() if address.device != device])


def _save(addresses: list[Address]) -> list[Address]:
    if len(addresses) > MOST_ADDRESSES:
        raise InvalidInput(f"At most {MOST_ADDRESSES} addresses are remembered; forget one first.")
    write_whole(_path(), f"{_File(addresses=addresses).model_dump_json(indent=2)}\n".encode())
    return addresses


def _path() -> Path:
    return settings_path().with_name("phones.json")
