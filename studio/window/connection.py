"""One connected phone: its session, and the threads that keep the mirror and the tree up to date."""

import asyncio

from devices.driver import Driver
from devices.errors import CaptureFailed, TapdeckError
from devices.session.session import Session
from studio.window.errands import Errands
from studio.window.feed import Feed, FrameSlot, ScreenshotFeed
from studio.window.inspection import Inspection
from studio.window.sight import Sight, TreeReader
from widgets.main_window import MainWindow


class Connection:
    def __init__(self, driver: Driver, window: MainWindow, errands: Errands, inspection: Inspection) -> None:
        self.session = Session(driver)
        self.lost: asyncio.Future[TapdeckError] = asyncio.get_running_loop().create_future()
        self._pane, self._inspection, self._is_open = window.phone, inspection, True
        self.slot = FrameSlot(lambda: errands.post(self._show_frame))
        self._reader = TreeReader(
            self.session, self.slot, lambda sight: errands.post(self._show_sight, sight)
        )
        room = self._pane.mirror.room
        self.feed: Feed = ScreenshotFeed(
            driver, self.slot, room, lambda error: errands.post(self._trouble, error)
        )

    def give_way(self, is_stepping: bool) -> None:
        self.feed.give_way(is_stepping)
        self._reader.give_way(is_stepping)

    def stop_watching(self) -> None:
        self._is_open = False
        self.feed.close()
        self._reader.close()

    def _show_frame(self) -> None:
        if (frame := self.slot.take()) is not None and self._is_open:
            self._inspection.show_frame(frame)
            self._reader.refresh()

    def _show_sight(self, sight: Sight) -> None:
        if self._is_open:
            self._inspection.show_sight(sight)

    def _trouble(self, error: TapdeckError) -> None:
        if not self._is_open:
            return
        if isinstance(error, CaptureFailed):
            advice = "The phone gives no screenshots. Unlock it, or leave the page that forbids them."
            self._pane.show_absence("No picture", advice)
        elif not self.lost.done():
            self.lost.set_result(error)
