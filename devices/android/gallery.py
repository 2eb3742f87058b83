"""Adding a photo or video to an Android phone's MediaStore."""

import re
import time
from itertools import count
from pathlib import Path
from urllib.parse import quote

from devices.android.adb import AdbPhone
from devices.errors import InputUnconfirmed, StepFailed
from devices.exchange import NoReply
from devices.media import VIDEOS
from devices.screen.text import quoted

_ALBUM = "Tapdeck"
_SCAN = ("am", "broadcast", "-a", "android.intent.action.MEDIA_SCANNER_SCAN_FILE", "-d")
_INDEX_SECONDS = 20
_LONGEST_STEM = 60


def add_media(phone: AdbPhone, path: Path) -> None:
    """Returns once apps can find it. Like a camera, it adds an item and never replaces one."""
    folder, table = ("Movies", "video") if path.suffix.lower() in VIDEOS else ("Pictures", "images")
    try:
        name = _free_name(path, _indexed(phone, table))
        copy = f"/sdcard/{folder}/{_ALBUM}/{name}"
        with path.open("rb") as file:
            phone.push(file, copy)
        phone.shell([*_SCAN, f"file://{quote(copy)}"], _INDEX_SECONDS)
        deadline = time.monotonic() + _INDEX_SECONDS
        while name.casefold() not in _indexed(phone, table):
            if time.monotonic() > deadline:
                raise StepFailed(
                    f"The gallery did not take {quoted(path.name)}; unlock the phone, and check the file."
                )
            time.sleep(0.2)
    except NoReply as error:
        raise InputUnconfirmed(
            f"The phone did not confirm {quoted(path.name)} ({error}); check it."
        ) from None
    except OSError as error:
        raise StepFailed(f"Cannot read {quoted(path.name)} ({error.strerror}); check the path.") from None


def _indexed(phone: AdbPhone, table: str) -> set[str]:
    """The names in our album, in one case as the storage sees them."""
    query = ["content", "query", "--uri", f"content://media/external/{table}/media", "--projection", "_data"]
    rows = phone.shell([*query, "--where", f"_data LIKE '%/{_ALBUM}/%'"])
    return {name.casefold() for name in re.findall(rf"_data=.*/{_ALBUM}/(.+)", rows)}


def _free_name(path: Path, taken: set[str]) -> str:
    # The storage refuses some characters, and the scanner passes over a name that starts with a dot.
    stem = re.sub(r"^\.|[^\w .()-]", "_", path.stem[:_LONGEST_STEM])
    names = (f"{stem}{f' ({number})' if number else ''}{path.suffix}" for number in count())
    return next(name for name in names if name.casefold() not in taken)
