"""Reading the tree while no step does, and telling which tree a picture showed."""

import threading
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from PySide6.QtCore import QSize

from devices.errors import StepFailed, TapdeckError
from devices.screen.model import Screen
from devices.screen.outline import outline_of
from devices.session.session import Session
from studio.window.feed import Frame, FrameSlot
from studio.window.pictures import decoded, look_alike

_LEAST_GAP, _LONGEST_GAP = 0.15, 3.0


@dataclass(frozen=True)
class Sight:
    screen: Screen
    """With secrets masked."""
    frame: Frame | None = None
    """The picture of this tree, if that is known."""
    seconds: float | None = None
    is_overtaken: bool = False
    """Whether a picture has come since."""


class TreeReader:
    """Reads on its own thread when the picture has changed, and now and then if it has not."""

    def __init__(self, session: Session, slot: FrameSlot, on_sight: Callable[[Sight], None]) -> None:
        self._session, self._slot, self._on_sight = session, slot, on_sight
        self._is_stepping = False
        self._due, self._closed = threading.Event(), threading.Event()
        threading.Thread(target=self._poll, name="tapdeck-tree", daemon=True).start()

    def refresh(self) -> None:
        self._due.set()

    def give_way(self, is_stepping: bool) -> None:
        self._is_stepping = is_stepping
        self._due.set()

    def close(self) -> None:
        self._closed.set()
        self._due.set()

    def _poll(self) -> None:
        paired: Sight | None = None
        while not self._closed.is_set():
            self._due.clear()
            began = time.monotonic()
            if not self._is_stepping:
                # It is for the feed to say that the phone is gone.
                with suppress(TapdeckError):
                    frame, screen = self._slot.newest, _read(self._session)
                    if paired is None or paired.frame is not frame:
                        paired = Sight(screen, frame)
                    # A tree that changed under an unchanged picture is ahead of the mirror.
                    is_shown = frame is self._slot.newest and _layout(paired.screen) == _layout(screen)
                    self._on_sight(Sight(screen, frame if is_shown else None, time.monotonic() - began))
            self._closed.wait(max(_LEAST_GAP, time.monotonic() - began))
            self._due.wait(_LONGEST_GAP)


def screen_behind(frame: Frame, sight: Sight | None, session: Session, room: QSize) -> Screen:
    """The tree of the picture that the user clicked on. `sight` is the newest tree at that moment."""
    if sight is not None and sight.frame is frame:
        return sight.screen
    screen = _read(session)
    if sight is not None and sight.is_overtaken and _layout(sight.screen) == _layout(screen):
        # A caret or a video keeps the picture changing over a tree that holds still.
        return screen
    if look_alike(frame.image, decoded(session.driver.picture(), room)[0]):
        return screen
    raise StepFailed("The screen was changing, so nothing was tapped. Click again.")


def _read(session: Session) -> Screen:
    screen = session.secrets.mask_screen(session.driver.screen())
    outline_of(screen)  # Cached, so the window's thread is spared the work.
    return screen


def _layout(screen: Screen) -> list[object]:
    return [(item.line, item.element.box) for item in outline_of(screen).items]
