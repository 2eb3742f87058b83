"""One connected phone: its session, its video, and the live input to it."""

import asyncio

from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from devices.driver import Driver
from devices.errors import CaptureFailed, TapdeckError
from devices.live.live import Live
from devices.session.session import Session
from devices.video.feed import Feed, FeedStatus
from devices.video.frames import Frame
from studio.window.errands import Errands
from studio.window.inspection import Inspection
from studio.window.sight import Sight
from widgets.main_window import MainWindow


class Connection:
    def __init__(self, driver: Driver, window: MainWindow, errands: Errands, inspection: Inspection) -> None:
        self.session = Session(driver)
        self.lost: asyncio.Future[TapdeckError] = asyncio.get_running_loop().create_future()
        self.frame: Frame | None = None
        """What the mirror shows."""
        self._pane, self._inspection, self._is_open = window.phone, inspection, True
        self.feed = Feed(
            driver, lambda: errands.post(self._show_frame), lambda status: errands.post(self._heed, status)
        )
        self.live = Live(
            self.session,
            self.feed,
            lambda screen, seconds: errands.post(self._show_sight, Sight(screen, seconds)),
            lambda error: errands.post(self._pane.flash, self.session.secrets.mask(str(error))),
        )
        self._fit(self._pane.mirror.room)
        self._pane.mirror.room_changed.connect(self._fit)

    def give_way(self, is_stepping: bool) -> None:
        """A step begins on the phone's thread, and what was done by hand is published first."""
        self.live.give_way(is_stepping)
        self.feed.give_way(is_stepping)

    def stop_watching(self) -> None:
        if self._is_open:
            self._is_open, self.frame = False, None
            self.live.control.stop()
            self._pane.mirror.room_changed.disconnect(self._fit)

    def close(self) -> None:
        """Off the window's thread."""
        try:
            self.live.close()
            self.feed.close()
        finally:
            self.session.close()

    def _fit(self, room: QSize) -> None:
        self.feed.fit((room.width(), room.height()))

    def _show_frame(self) -> None:
        if (frame := self.feed.slot.take()) is not None and self._is_open:
            self.frame = frame
            image = QImage(frame.pixels, *frame.size, frame.stride, QImage.Format.Format_RGB32)
            self._pane.show_picture(image, QSize(*frame.screen))

    def _show_sight(self, sight: Sight) -> None:
        if self._is_open:
            self._inspection.show_sight(sight)

    def _heed(self, status: FeedStatus) -> None:
        if not self._is_open or status.problem is None:
            return
        if isinstance(status.problem, CaptureFailed):
            self.frame = None
            advice = "The phone gives no picture. Unlock it, or leave the page that forbids them."
            self._pane.show_absence("No picture", advice)
        elif not self.lost.done():
            self.lost.set_result(status.problem)
