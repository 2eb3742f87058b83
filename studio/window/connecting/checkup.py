"""The doctor's checks, shown in the inspector's place."""

import asyncio

from devices.errors import TapdeckError
from studio.doctor.check import Check, from_sentence
from studio.window.errands import Errands, in_background
from widgets.main_window import MainWindow


class Checkup:
    def __init__(self, window: MainWindow, errands: Errands) -> None:
        self._window, self._errands = window, errands
        self._running: asyncio.Task[None] | None = None
        self._device: str | None = None
        self._phone_only = True
        window.inspector.checks.again_button.clicked.connect(self._run)

    def on_request(self, device: str | None) -> None:
        """With no `device`, it checks every attached phone."""
        self._device, self._phone_only = device, False
        self._window.show_inspector(with_checks=True)
        self._run()

    def after_failure(self, device: str) -> None:
        """The model is left out, since its check may be billed."""
        self._device, self._phone_only = device, True
        if not self._window.phone.is_frozen:
            self._window.inspector.show_checks(True)
        self._run()

    def dismiss(self) -> None:
        """Once the failure is over. Checks that the user asked for stay."""
        if self._phone_only:
            self._window.inspector.show_checks(False)

    async def finished(self, device: str) -> None:
        """A check starts and stops a server on the phone, so connecting to that one waits for it."""
        if self._running is not None and not self._running.done() and self._device in (device, None):
            await asyncio.wait([self._running])

    def _run(self) -> None:
        async def run() -> None:
            panel.show_checks(await in_background(_checks, self._device, self._phone_only))

        if self._running is not None:
            self._running.cancel()
        panel = self._window.inspector.checks
        panel.show_busy()
        self._running = self._errands.start(run())


def _checks(device: str | None, phone_only: bool) -> list[Check]:
    from studio.doctor.checks import run_checks

    try:
        return run_checks(device, phone_only)
    except TapdeckError as error:
        return [from_sentence("Phone", error)]
