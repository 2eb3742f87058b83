"""The photos and videos that can be put in a phone's gallery."""

import os
from pathlib import Path

from devices.errors import StepFailed

PHOTOS = (".jpg", ".jpeg", ".png", ".gif", ".webp", ".heic")
VIDEOS = (".mp4", ".mov")
MOST_MEGABYTES = 2000


def is_media(path: Path) -> bool:
    return path.suffix.lower() in (*PHOTOS, *VIDEOS)


def check_media(path: Path) -> None:
    if not is_media(path):
        raise StepFailed(f"{path} is no photo or video; give one of {', '.join((*PHOTOS, *VIDEOS))}.")
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):  # noqa: PTH113 (never raises)
        raise StepFailed(f"There is no file {path} that can be read; put it there, or correct the path.")
    if not 0 < path.stat().st_size <= MOST_MEGABYTES * 10**6:
        raise StepFailed(f"{path} is empty or over the limit of {MOST_MEGABYTES:,} MB; give another file.")
