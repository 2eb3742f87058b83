"""The steps done so far: showing them, saving them, and never losing them unasked."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import count
from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage
from shiboken6 import isValid

from devices.errors import CaptureFailed
from devices.session.transition import Transition
from recordings.recorder import Recorder
from recordings.saving import save_macro
from studio.runs.run import notes_on
from studio.window.errands import Errands, answer_of, in_background
from studio.window.files import macro_to_save
from studio.window.inspection import Inspection
from studio.window.pictures import decoded
from studio.window.sight import Sight
from studio.window.voice import Voice
from widgets.chat.note import Note
from widgets.dialogs.unsaved import UnsavedDialog
from widgets.look.parts import Button
from widgets.look.theme import Tone
from widgets.look.tiles import Tile
from widgets.main_window import MainWindow

_THUMBNAIL = QSize(120, 260)
_MARKS: dict[str, tuple[str, Tone]] = {
    "passed": ("check-circle-fill", "good"),
    "silent": ("warning-fill", "warning"),
    "failed": ("x-circle-fill", "bad"),
    "skipped": ("minus-circle", "muted"),
}
_MOST_NAME_WORDS = 6


class Steps:
    def __init__(self, window: MainWindow, errands: Errands, inspection: Inspection, voice: Voice) -> None:
        self._window, self._page = window, window.shelf.steps
        self._errands, self._inspection, self._voice = errands, inspection, voice
        self.on_saved: Callable[[Path], object] = lambda _: None
        self.is_replaying = False
        """A replay's steps are shown until the next step or replay, but they are in a macro already."""
        self.unsaved = 0
        self._recorder = Recorder()
        self._own: list[Tile] = []
        self._request = ""
        self._offers: list[Button] = []
        self._count(0)

    def observe(self, transition: Transition) -> None:
        """On the phone's thread."""
        if not self.is_replaying:
            self._recorder.observe(transition)
        self._errands.post(self._show, transition, _tile(transition), self.is_replaying)

    def hint(self, text: str, is_request: bool = False) -> None:
        """The user wrote this, so it is no value carried from a screen. The first request names the macro."""
        self._recorder.hint(text)
        if is_request and not self.unsaved:
            self._request = text

    def offer_saving(self, note: Note) -> None:
        """Give the note a button, which lasts as long as there is something to save."""
        if self.unsaved:
            self._offers.append(note.offer("Save as macro", self._page.save_button.click))

    def drop_replayed(self) -> None:
        if len(self._page.strip.tiles) != len(self._own):
            self._page.show_tiles(self._own)

    async def save(self) -> bool:
        """False if the user thought better of it."""
        request = re.sub(r"\$\{.*?\}", "", self._voice.secrets.mask(self._request))
        stem = "-".join(re.findall(r"\w+", request.lower())[:_MOST_NAME_WORDS])[:80] or "macro"
        names = (f"{stem}.yaml" if n == 1 else f"{stem}-{n}.yaml" for n in count(1))
        suggestion = next(name for name in names if not Path(name).exists())
        if (path := await macro_to_save(self._window, suggestion)) is None:
            return False
        name = " ".join(request.split()) if request and path.name == suggestion else path.stem
        await in_background(lambda: save_macro(path, self._recorder.text(name), overwrite=True))
        self._forget()
        self.on_saved(path)
        return True

    async def clear(self) -> bool:
        """Offers to save first. False if the steps are to stay."""
        if self.unsaved:
            answer = await answer_of(UnsavedDialog(self._window, self.unsaved))
            if answer != UnsavedDialog.DISCARD:
                return bool(answer) and await self.save()
        self._forget()
        return True

    def rescue(self) -> Path:
        """Write the steps where nobody can be asked."""
        path = Path(f"unsaved-steps-{datetime.now():%Y-%m-%d_%H-%M-%S}.yaml").absolute()
        save_macro(path, self._recorder.text("Unsaved steps"))
        return path

    def _forget(self) -> None:
        self._recorder.clear()
        while self._offers:
            if isValid(offer := self._offers.pop()):
                offer.hide()
        self._own, self._request = [], ""
        self._page.show_tiles([])
        self._count(0)

    def _count(self, unsaved: int) -> None:
        self.unsaved = unsaved
        self._window.setWindowModified(unsaved > 0)
        self._page.save_button.setEnabled(unsaved > 0)

    def _show(self, transition: Transition, tile: Tile, is_replayed: bool) -> None:
        if self._voice.redact():
            mask = self._voice.secrets.mask
            self._own = [replace(own, title=mask(own.title), tip=mask(own.tip)) for own in self._own]
            self._page.show_tiles(self._own)
        if not is_replayed:
            self.drop_replayed()
            self._own.append(tile)
            self._count(len(self._recorder))
        self._page.add(replace(tile, detail=f"{tile.detail} · replay") if is_replayed else tile)
        # A failed replay ends with its own account, which has the file and the line.
        is_told_later = is_replayed and transition.status == "failed"
        error = None if is_told_later else transition.error
        aside = error or ("Nothing changed." if transition.answer == "silent" else "")
        aside = aside or ("It took a second tap." if transition.first_tap and not is_told_later else "")
        self._voice.say(f"{tile.title} — {aside}" if aside else tile.title, tile.glyph, tile.tone)
        for note in notes_on(transition):
            if note != aside:
                self._voice.log(f"  {note}")
        if transition.after is not None and self._inspection.frame is not None:
            self._inspection.show_sight(Sight(transition.after))


def _tile(transition: Transition) -> Tile:
    met_silence = transition.status == "passed" and (transition.answer == "silent" or transition.first_tap)
    glyph, tone = _MARKS["silent" if met_silence else transition.status]
    detail = (
        f"{transition.seconds:.1f} s" if transition.status == "passed" else transition.status.capitalize()
    )
    tip = "\n".join(filter(None, (transition.error, *notes_on(transition))))
    title = transition.action.sentence(transition.target)
    return Tile(title, detail, glyph, tone, _thumbnail(transition), tip)


def _thumbnail(transition: Transition) -> QImage | None:
    with suppress(CaptureFailed):
        if picture := transition.picture_after or transition.picture_before:
            return decoded(picture, _THUMBNAIL)[0]
    return None
