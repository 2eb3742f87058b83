"""Choosing a phone, connecting to it, and connecting again after it was lost."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress

from PySide6.QtCore import QSize

from devices.connect import DEMO_PHONES, connect
from devices.discovery import Listed, list_phones
from devices.driver import Driver
from devices.errors import InvalidInput, TapdeckError
from devices.session.session import Session
from studio.window.connection import Connection
from studio.window.errands import Errands, in_background, on_thread
from studio.window.inspection import Inspection
from studio.window.voice import Voice
from studio.window.work import Work
from widgets.main_window import MainWindow
from widgets.top_bar import PhoneChoice

RETRY_SECONDS, _LISTING_SECONDS = 1.0, 3.0
_PATIENCE_SECONDS = 5.0
"""How long a phone that has stopped answering may hold up a switch or the exit."""
_SYSTEMS = {"android": "Android", "ios": "iOS"}
_DEMOS = [
    PhoneChoice(device, f"Demo phone · {_SYSTEMS[platform]}", platform == "android", is_demo=True)
    for device, platform in DEMO_PHONES.items()
]


class Phones:
    def __init__(
        self, window: MainWindow, errands: Errands, work: Work, inspection: Inspection, voice: Voice
    ) -> None:
        self._window, self._errands, self._work = window, errands, work
        self._inspection, self._voice = inspection, voice
        self.device: str | None = None
        self.connected = asyncio.Event()
        self.on_session: list[Callable[[Session], None]] = []
        self._attached: list[Listed] = []
        self._keeper: asyncio.Task[None] | None = None
        self._closing: list[Future[None]] = []
        window.phone.mirror.room_changed.connect(self._fit)
        window.phone.offer_keys(set())
        self._show_choices()

    async def watch(self, device: str | None) -> None:
        """Open on `device`, else on the only one attached, else on the demo. Keeps the picker current."""
        if device := device or os.environ.get("ANDROID_SERIAL", "").strip():
            self.use(device)
        while True:
            self._attached = await in_background(list_phones)
            if self.device is None:
                self.use(self._attached[0].serial if len(self._attached) == 1 else "demo")
            self._show_choices()
            await asyncio.sleep(_LISTING_SECONDS)

    def use(self, device: str) -> None:
        self.device, former = device, self._keeper
        self.connected.clear()
        self._keeper = self._errands.start(self._keep(device, former))
        self._show_choices()

    def show_rate(self) -> None:
        connection, text = self._work.connection, ""
        if connection is not None:
            rate = connection.slot.rate
            text = f"{connection.feed.name} · {f'{rate} fps' if rate else 'still'}"
        self._window.status.feed.setText(text)

    async def closed(self) -> None:
        """Once the tasks are cancelled: wait for each driver and demo phone to shut down."""
        if self._closing:
            await asyncio.wait(map(asyncio.wrap_future, self._closing), timeout=_PATIENCE_SECONDS)

    async def _keep(self, device: str, former: asyncio.Task[None] | None) -> None:
        if former is not None:
            former.cancel()
            await asyncio.wait([former])
        pane = self._window.phone
        pane.show_absence("Connecting…", "", offer_demo=device not in DEMO_PHONES)
        title, told = "Waiting for the phone", False
        while True:
            try:
                problem = await self._serve(await self._connect(device))
                title, told = "The phone is gone", False
            except TapdeckError as error:
                problem = error
            is_hopeless = isinstance(problem, InvalidInput)
            pane.show_absence("Cannot connect" if is_hopeless else title, str(problem), device != "demo")
            self._window.status.system.setText("Not connected")
            if not told:
                self._voice.log(str(problem))
            if is_hopeless:
                return
            told = True
            await asyncio.sleep(RETRY_SECONDS)

    async def _connect(self, device: str) -> Driver:
        attempt = on_thread(connect, device)
        try:
            return await asyncio.wrap_future(attempt)
        except asyncio.CancelledError:
            self._close_later(lambda: attempt.result().close())
            raise

    async def _serve(self, driver: Driver) -> TapdeckError:
        """Returns why the phone was lost."""
        connection = Connection(driver, self._window, self._errands, self._inspection)
        try:
            self._announce(connection)
            problem = await connection.lost
            self._work.stop(problem)
            with suppress(TimeoutError):
                await asyncio.wait_for(self._work.idle.wait(), _PATIENCE_SECONDS)
            return problem
        finally:
            self._work.stop()
            self._work.attach(None)
            self.connected.clear()
            connection.stop_watching()
            self._inspection.clear()
            self._window.phone.offer_keys(set())
            self._close_later(connection.session.close)

    def _fit(self, room: QSize) -> None:
        if self._work.connection is not None:
            self._work.connection.feed.fit(room)

    def _announce(self, connection: Connection) -> None:
        session, info = connection.session, connection.session.driver.info
        for name, value in self._voice.secrets.values.items():
            session.secrets.add(name, value)
        self._voice.secrets = session.secrets
        for prepare in self.on_session:
            prepare(session)
        system = f"{_SYSTEMS[info.platform]} {info.os_version}"
        self._window.status.system.setText(system)
        self._window.phone.offer_keys({"back", "home", *(["recents"] if info.platform == "android" else [])})
        self._voice.log(f"Connected to {info.model} ({info.serial}), {system}.")
        self._work.attach(connection)
        self.connected.set()

    def _close_later(self, close: Callable[[], None]) -> None:
        def quietly() -> None:
            with suppress(TapdeckError):
                close()

        self._closing = [*(earlier for earlier in self._closing if not earlier.done()), on_thread(quietly)]

    def _show_choices(self) -> None:
        choices = [
            PhoneChoice(phone.serial, _name(phone), phone.platform == "android") for phone in self._attached
        ]
        if self.device is not None and self.device not in [choice.device for choice in choices + _DEMOS]:
            choices.append(PhoneChoice(self.device, self.device, "://" not in self.device))
        self._window.top_bar.picker.show_phones(choices + _DEMOS, self.device)


def _name(phone: Listed) -> str:
    return " · ".join(filter(None, (phone.model, phone.serial, phone.problem and phone.state)))
