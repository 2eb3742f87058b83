"""Choosing a phone, connecting to it, and connecting again after it was lost."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import partial

from devices.connect import DEMO_PHONES, connect
from devices.discovery import REMOTE, Listed
from devices.driver import Driver
from devices.errors import InvalidInput, TapdeckError
from devices.plugging.simulators import SIMULATOR
from devices.session.session import Session
from studio.window.connecting.adding import add_phone
from studio.window.connecting.checkup import Checkup
from studio.window.connecting.roster import SYSTEMS, Roster
from studio.window.connecting.simulator import Simulator
from studio.window.connection import Connection
from studio.window.errands import Errands, on_thread
from studio.window.inspection import Inspection
from studio.window.voice import Voice
from studio.window.work import BUSY, Work
from widgets.chat.note import Note
from widgets.main_window import MainWindow

_BY_ITSELF = "Tapdeck connects by itself once it can, and your steps stay."
RETRY_SECONDS = 1.0
_PATIENCE_SECONDS = 5.0
"""How long a phone that has stopped answering may hold up a switch or the exit."""


class Phones:
    def __init__(
        self, window: MainWindow, errands: Errands, work: Work, inspection: Inspection, voice: Voice
    ) -> None:
        self._window, self._errands, self._work = window, errands, work
        self._inspection, self._voice = inspection, voice
        self.device: str | None = None
        self.connected = asyncio.Event()
        self.on_session: list[Callable[[Session], None]] = []
        self._checkup, picker = Checkup(window, errands), window.top_bar.picker
        self.roster = Roster(picker, errands, voice)
        self.roster.on_change = self._heard
        self._offers: dict[str, Note] = {}
        self._visits = 0
        self._keeper: asyncio.Task[None] | None = None
        self._closing: list[tuple[str, Future[None]]] = []
        window.phone.offer_keys(set())
        picker.add_wanted.connect(lambda: errands.start(self._add()))
        # On the demo, it is the phones that did not show up that need checking.
        picker.check_wanted.connect(
            lambda: self._checkup.on_request(None if self.device in DEMO_PHONES else self.device)
        )

    async def watch(self, device: str | None) -> None:
        """Open on `device`, else on the only one attached, else on the demo. Keeps the picker current."""
        if device := device or os.environ.get("ANDROID_SERIAL", "").strip():
            self.use(device)
        await self.roster.watch()

    def use(self, device: str) -> None:
        self.device, former = device, self._keeper
        self.connected.clear()
        self._keeper = self._errands.start(self._visit(device, former))
        self.roster.show(device)

    async def closed(self) -> None:
        """Once the tasks are cancelled: wait for each driver and demo phone to shut down."""
        await self._released(None)

    def _heard(self, arrivals: list[Listed]) -> None:
        """A phone is never switched to unasked, except at the start, and then only one on this computer."""
        local = [p for p in arrivals if p.state != SIMULATOR and not p.serial.startswith(REMOTE)]
        if self.device is None:
            self.use(local[0].serial if len(local) == 1 else "demo")
        for serial in [serial for serial in self._offers if not self.roster.listed(serial)]:
            self._window.chat.remove(self._offers.pop(serial))
        for phone in local if self.device in DEMO_PHONES else []:
            offers = {"Use it": partial(self._ask_for, phone.serial)}
            title = f"{phone.model or 'A phone'} is attached"
            self._offers[phone.serial] = self._voice.note("device-mobile", title, phone.serial, offers)

    def _ask_for(self, device: str) -> None:
        if not self._work.idle.is_set():
            self._voice.complain(BUSY)
        else:
            self._window.top_bar.picker.picked.emit(device)

    async def _add(self) -> None:
        if device := await add_phone(self._window, self._errands, self.roster):
            self._ask_for(device)

    async def _visit(self, device: str, former: asyncio.Task[None] | None) -> None:
        if former is not None:
            former.cancel()
            await asyncio.wait([former])
            # A cancelled task keeps its frames, and through them every connection before it.
            del former
        self._checkup.dismiss()
        if offer := self._offers.pop(device, None):
            self._window.chat.remove(offer)
        self._window.status.system.setText("Not connected")
        self._window.phone.show_absence("Connecting…", "", offer_demo=device not in DEMO_PHONES)
        if (listed := self.roster.listed(device)) is None or listed.state != SIMULATOR:
            return await self._keep(device)
        await self._released(device)
        simulator = Simulator(device, listed.model, self._window, self._errands)
        try:
            while True:
                url = await simulator.url()
                self._window.phone.show_absence(listed.model, str(await self._use_once(url, device)), True)
                self._window.status.system.setText("Not connected")
        finally:
            drivers = [closing for owner, closing in self._closing if owner == device]

            def stop_agent() -> None:
                wait(drivers, _PATIENCE_SECONDS / 2)
                simulator.close()

            self._close_later(device, stop_agent)

    async def _keep(self, device: str) -> None:
        title, told = "Waiting for the phone", None
        while True:
            visits = self._visits
            problem = await self._use_once(device, device)
            if was_connected := self._visits != visits:
                title, told = "The phone is gone", None
            is_hopeless = isinstance(problem, InvalidInput)
            heading = "Cannot connect" if is_hopeless else title
            advice = str(problem) if is_hopeless else f"{problem}\n\n{_BY_ITSELF}"
            self._window.phone.show_absence(heading, advice, device != "demo")
            self._window.status.system.setText("Not connected")
            if str(problem) != told:
                self._voice.log(str(problem))
                if not was_connected:
                    told = str(problem)
                    self._checkup.after_failure(device)
            if is_hopeless:
                return
            # Nothing announces that WebDriverAgent is back, so the wait has an end.
            await self.roster.change(RETRY_SECONDS)

    async def _use_once(self, address: str, device: str) -> TapdeckError:
        """Returns why the phone could not be reached, or was lost."""
        await self._released(device)
        await self._checkup.finished(device)
        is_wireless = any((known.kind, known.device) == ("wifi", device) for known in self.roster.addresses)
        attempt = on_thread(_connect, address, is_wireless and not self.roster.listed(device))
        try:
            driver = await asyncio.wrap_future(attempt)
        except asyncio.CancelledError:
            self._close_later(device, lambda: attempt.result().close())
            raise
        except TapdeckError as error:
            return error
        self._visits += 1
        self._checkup.dismiss()
        return await self._serve(driver, device)

    async def _serve(self, driver: Driver, device: str) -> TapdeckError:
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
            self._close_later(device, connection.close)

    def _announce(self, connection: Connection) -> None:
        session, info = connection.session, connection.session.driver.info
        for name, value in self._voice.secrets.values.items():
            session.secrets.add(name, value)
        self._voice.secrets = session.secrets
        for prepare in self.on_session:
            prepare(session)
        system = f"{SYSTEMS[info.platform]} {info.os_version}"
        self._window.status.system.setText(system)
        self._window.phone.offer_keys(
            {"back", "home", "rotate", "screenshot", *(["recents"] if info.platform == "android" else [])}
        )
        self._voice.log(f"Connected to {info.model} ({info.serial}), {system}.")
        self._work.attach(connection)
        self.connected.set()

    def _close_later(self, device: str, close: Callable[[], None]) -> None:
        def quietly() -> None:
            with suppress(TapdeckError):
                close()

        self._closing = [
            *(pair for pair in self._closing if not pair[1].done()),
            (device, on_thread(quietly)),
        ]

    async def _released(self, device: str | None) -> None:
        """Closing stops the phone's servers, which must not be those of the next connection to it."""
        if closing := [future for owner, future in self._closing if device in (owner, None)]:
            await asyncio.wait(map(asyncio.wrap_future, closing), timeout=_PATIENCE_SECONDS)


def _connect(address: str, over_wifi: bool) -> Driver:
    if over_wifi:
        from devices.plugging.wifi import connect_over_wifi

        connect_over_wifi(address)
    return connect(address)
