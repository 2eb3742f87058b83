"""Saving a macro, which never replaces a file unasked."""

from pathlib import Path
from typing import TYPE_CHECKING

from devices.errors import InvalidInput
from devices.files import write_whole
from recordings.side_file import side_path

if TYPE_CHECKING:
    from recordings.recorder import Recording


def save_recording(path: Path, recording: "Recording", overwrite: bool = False) -> None:
    save_macro(path, recording.text, overwrite)
    write_whole(side_path(path), recording.side.text().encode())


def save_macro(path: Path, text: str, overwrite: bool = False) -> None:
    def refuse_to_replace() -> None:
        if path.exists() and not overwrite:
            raise InvalidInput(f"{path} already exists; choose another name, or remove it first.")

    write_whole(path, text.encode(), refuse_to_replace)
