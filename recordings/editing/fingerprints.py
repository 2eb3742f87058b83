"""Keeping a macro's side file in step with the repairs that were accepted."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from devices.files import write_whole
from recordings.player import Repair
from recordings.side_file import read_side_file, side_path


def carry_fingerprints(macro: Path, repairs: Iterable[Repair]) -> None:
    if text := with_carried(macro, repairs):
        write_whole(side_path(macro), text.encode())


def with_carried(macro: Path, repairs: Iterable[Repair]) -> str | None:
    """A new selector names the same element, so it too can be repaired. Other steps may keep the old."""
    side = read_side_file(macro)
    carried = {str(r.new): side.targets[str(r.old)] for r in repairs if str(r.old) in side.targets}
    is_new = carried.keys() - side.targets.keys()
    return replace(side, targets=carried | side.targets).text() if is_new else None
