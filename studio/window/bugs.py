"""The results of this sitting, and the bug reports among them."""

import re
import tempfile
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QSize, QUrl
from PySide6.QtGui import QDesktopServices, QImage

from devices.errors import CaptureFailed, InvalidInput
from devices.session.session import Session
from studio.runs.bugs import Bug
from studio.runs.results import Results
from studio.runs.run import Run
from studio.window.errands import Errands, in_background
from studio.window.pictures import decoded
from studio.window.voice import Voice
from widgets.look.tiles import Tile
from widgets.main_window import MainWindow

_PICTURE = QSize(600, 1200)


class Bugs:
    def __init__(self, window: MainWindow, errands: Errands, voice: Voice) -> None:
        self._window, self._page, self._errands, self._voice = window, window.shelf.bugs, errands, voice
        self.found: dict[Path, Bug] = {}
        self._results: Results | None = None
        self._by_hand: tuple[Session, Run] | None = None
        self._page.listing.currentRowChanged.connect(lambda _: errands.start(self._render()))
        self._page.folder_button.clicked.connect(lambda: self._open(lambda bug: bug.folder))
        self._page.html_button.clicked.connect(lambda: self._open(lambda bug: bug.html_path))

    def results(self) -> Results:
        """Off the window's thread, for a run of its own. The folder is not made until it is needed."""
        self._finish_by_hand()
        if self._results is None:
            try:
                self._results = Results(None)
            except InvalidInput:
                # A desktop launcher may start the window in a folder that cannot be written.
                self._results = Results(Path(tempfile.mkdtemp(prefix="tapdeck-")))
            self._errands.post(self._voice.log, f"Results go to {self._results.folder.absolute()}.")
        return self._results

    def watch_by_hand(self, session: Session) -> None:
        """On the phone's thread, before a typed or clicked step."""
        if self._by_hand is None or self._by_hand[0] is not session:
            self._by_hand = session, self.results().start(session, "Steps by hand", on_bug=self.report)

    def report(self, bug: Bug) -> None:
        """From any thread."""
        self._errands.post(self._list, bug)

    def show(self, bug: Bug) -> None:
        self._page.listing.setCurrentRow(list(self.found).index(bug.folder))
        self._window.shelf.turn_to(self._page)

    def close(self) -> None:
        """Off the window's thread."""
        if self._results is not None:
            with self.results() as results:
                results.write()

    @property
    def _selected(self) -> Bug | None:
        row = self._page.listing.currentRow()
        return list(self.found.values())[row] if row >= 0 else None

    def _finish_by_hand(self) -> None:
        by_hand, self._by_hand = self._by_hand, None
        if by_hand is not None:
            by_hand[1].finish()

    def _list(self, bug: Bug) -> None:
        if bug.folder not in self.found:
            offers = {"Show the report": lambda: self.show(bug)}
            self._voice.note("bug-fill", "Found a glitch", bug.glitch.title, offers, "bad")
        self.found[bug.folder] = bug
        listing, row = self._page.listing, max(0, self._page.listing.currentRow())
        listing.show_tiles([self._tile(each) for each in self.found.values()])
        listing.setCurrentRow(row)
        self._page.set_filled(True)
        self._window.shelf.count_bugs(len(self.found))
        self._window.fit_shelf()

    def _tile(self, bug: Bug) -> Tile:
        glitch = bug.glitch
        detail = f"{glitch.kind} · {glitch.confidence}" + (
            f" · {glitch.count} times" if glitch.count > 1 else ""
        )
        return Tile(self._voice.secrets.mask(glitch.title), detail, "bug-fill", "bad", tip=str(bug.folder))

    async def _render(self) -> None:
        if (bug := self._selected) is not None:
            markdown, pictures = await in_background(_read, bug)
            if bug is self._selected:
                self._page.report.show_report(self._voice.secrets.mask(markdown), pictures)

    def _open(self, part: Callable[[Bug], Path]) -> None:
        if self._selected is not None:
            path = part(self._selected).absolute()
            if not QDesktopServices.openUrl(QUrl.fromLocalFile(path)):
                self._voice.complain(f"No program here can open it; it is at {path}.")


def _read(bug: Bug) -> tuple[str, dict[str, QImage]]:
    try:
        markdown = bug.markdown_path.read_text(encoding="utf-8", errors="replace")
    except OSError:
        return "This report is no longer on disk; run the steps again for a new one.", {}
    pictures = {}
    for moment in ("Before", "After"):
        with suppress(OSError, CaptureFailed):
            pictures[moment] = decoded((bug.folder / f"{moment.lower()}.jpg").read_bytes(), _PICTURE)[0]
    # The pane has its own place for the pictures, and its buttons lead to the files.
    markdown = re.sub(r"(?m)^<img .*$", "", markdown)
    return re.sub(r"(?<!\\)\[([\w.]+)\]\(\1\)", r"`\1`", markdown), pictures
