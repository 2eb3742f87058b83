"""The macros at hand: the working folder's, those that were opened or saved, and the examples."""

import json
import re
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain, islice
from pathlib import Path

from devices.errors import InvalidInput
from recordings.document import MOST_BYTES
from recordings.examples import EXAMPLES
from recordings.loading import load_macro
from studio.window.errands import in_background
from widgets.look.tiles import Tile
from widgets.shelf.macros import MacrosPage

_MOST_FILES = 500
_PATTERNS = ("*.y*ml", "*/*.y*ml")
"""Not the whole tree, since the working folder may be the user's home."""


@dataclass(frozen=True)
class Entry:
    path: Path
    tile: Tile
    text: str
    problem: str = ""


class Library:
    def __init__(self, page: MacrosPage) -> None:
        self._page = page
        self.entries: list[Entry] = []
        self._named: list[Path] = []
        page.listing.currentRowChanged.connect(lambda _: self._show())

    @property
    def selected(self) -> Entry | None:
        row = self._page.listing.currentRow()
        return self.entries[row] if 0 <= row < len(self.entries) else None

    async def refresh(self, select: Path | None = None) -> None:
        if select is not None:
            select = select.resolve()
            self._named.append(select)
        entries = await in_background(_entries, list(self._named))
        if entries != self.entries or select is not None:
            select = select or (self.selected.path if self.selected else None)
            self.entries = entries
            row = next((row for row, entry in enumerate(entries) if entry.path == select), 0)
            self._page.show_macros([entry.tile for entry in entries], row)

    def mark(self, source: Path, line: int, problem: str = "") -> None:
        if (entry := self.selected) is not None and entry.path == source:
            self._page.show_source(entry.text, problem, line)

    def _show(self) -> None:
        if (entry := self.selected) is not None:
            line = re.match(rf"{re.escape(str(entry.path))}:(\d+)", entry.problem)
            problem = entry.problem.replace(str(entry.path), entry.path.name)
            self._page.show_source(entry.text, problem, int(line[1]) if line else None)


def _entries(named: list[Path]) -> list[Entry]:
    nearby: list[Path] = []
    with suppress(OSError):
        here = Path.cwd()
        found = islice(chain.from_iterable(map(here.glob, _PATTERNS)), _MOST_FILES)
        nearby = [path for path in found if not any(part[0] == "." for part in path.relative_to(here).parts)]
    paths = dict.fromkeys(
        path.resolve() for path in (*sorted(nearby), *named, *sorted(EXAMPLES.glob("*.yaml")))
    )
    entries = map(_entry, paths)
    # Other programs' YAML files are not broken macros.
    return [e for e in entries if not e.problem or e.path in named or re.search(r"(?m)^steps:", e.text)]


def _entry(path: Path) -> Entry:
    text = _text_of(path)
    place = f"Example · {path.name}" if path.parent == EXAMPLES.resolve() else path.name
    try:
        macro = load_macro(path)
    except InvalidInput as error:
        return Entry(
            path, Tile(path.stem, f"{place} · has an error", "warning-circle-fill", "bad"), text, str(error)
        )
    size = "1 step" if macro.size == 1 else f"{macro.size} steps"
    return Entry(path, Tile(macro.name, f"{place} · {size}", "file-text", "accent", tip=str(path)), text)


def _text_of(path: Path) -> str:
    with suppress(OSError):
        if path.is_file():
            with path.open("rb") as file:
                data = file.read(MOST_BYTES)
            return data.decode(json.detect_encoding(data), errors="replace").replace("\r\n", "\n")
    return ""
