"""Writing a macro's file whole or not at all."""

import os
import shutil
import uuid
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from devices.errors import InvalidInput
from recordings.side_file import side_path

if TYPE_CHECKING:
    from recordings.recorder import Recording


def save_recording(path: Path, recording: "Recording", overwrite: bool = False) -> None:
    save_macro(path, recording.text, overwrite)
    save_macro(side_path(path), recording.side.text(), overwrite=True)


def save_macro(path: Path, text: str, overwrite: bool = False) -> None:
    target = Path(os.path.realpath(path))
    draft = target.parent / f".{uuid.uuid4().hex}.tmp"
    try:
        if target.exists() and not overwrite:
            raise InvalidInput(f"{path} already exists; choose another name, or remove it first.")
        target.parent.mkdir(parents=True, exist_ok=True)
        with draft.open("x", encoding="utf-8", newline="\n") as file:
            file.write(text)
            file.flush()
            os.fsync(file.fileno())
        if target.exists():
            shutil.copymode(target, draft)
        draft.replace(target)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be written ({error.strerror}); choose another place.") from None
    finally:
        with suppress(OSError):
            draft.unlink()
