"""A copy of the unsaved recording on disk, which outlives a crash."""

import sqlite3
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from devices.errors import InvalidInput

_SUFFIX = ".journal"
_OPENING = """
PRAGMA locking_mode = EXCLUSIVE;
-- Text may turn out to be a secret later, so no old page is left on disk.
PRAGMA secure_delete = ON;
PRAGMA journal_mode = TRUNCATE;
BEGIN EXCLUSIVE;
CREATE TABLE IF NOT EXISTS entry (id INTEGER PRIMARY KEY, macro, side, steps);
COMMIT;
"""


@dataclass(frozen=True)
class Entry:
    macro: str
    side: str
    """The text of the side file."""
    steps: int


class Journal:
    """An SQLite file, whose writes are whole and whose lock ends with its process, however that ends.

    One thread at a time may use it.
    """

    def __init__(self, folder: Path, path: Path | None = None) -> None:
        self.path = path or folder / f"{uuid.uuid4().hex}{_SUFFIX}"
        self._database: sqlite3.Connection | None = None

    def write(self, entry: Entry) -> None:
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            row = (entry.macro.encode(errors="replace"), entry.side.encode(errors="replace"), entry.steps)
            self._locked("rwc").execute("REPLACE INTO entry VALUES (1, ?, ?, ?)", row)
        except (OSError, sqlite3.Error) as error:
            raise InvalidInput(
                f"The steps cannot be kept safe in {self.path.parent} ({error}); save them often."
            ) from None

    def read(self) -> Entry | None:
        """None if it is empty, damaged or another window's."""
        with suppress(sqlite3.Error, UnicodeError):
            for macro, side, steps in self._locked("rw").execute("SELECT macro, side, steps FROM entry"):
                return Entry(macro.decode(), side.decode(), steps)
        self.close()
        return None

    def discard(self) -> None:
        if self._database is not None:
            # Emptied while it is still locked, so that no other window finds it in between.
            with suppress(sqlite3.Error):
                self._database.execute("DELETE FROM entry")
            self.close()
            with suppress(OSError):
                self.path.unlink()
                Path(f"{self.path}-journal").unlink()

    def close(self) -> None:
        """What it holds is offered at the next start."""
        database, self._database = self._database, None
        if database is not None:
            database.close()

    def _locked(self, mode: str) -> sqlite3.Connection:
        if self._database is None:
            address = f"{self.path.absolute().as_uri()}?mode={mode}"
            # Its owner waits out another window's glance; that window never waits.
            database = sqlite3.connect(
                address, 2 * (mode == "rwc"), isolation_level=None, check_same_thread=False, uri=True
            )
            try:
                database.executescript(_OPENING)
            except sqlite3.Error:
                database.close()
                raise
            self._database = database
        return self._database


def abandoned(folder: Path) -> list[tuple[Journal, Entry]]:
    """The recordings that no running window holds. Each is the caller's until it is closed."""
    journals = (Journal(folder, path) for path in sorted(folder.glob(f"*{_SUFFIX}")))
    return [(journal, entry) for journal in journals if (entry := journal.read())]
