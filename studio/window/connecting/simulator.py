"""Starting WebDriverAgent on a simulator, with its progress shown and a way to cancel."""

import asyncio

from devices.errors import Stopped, TapdeckError
from devices.plugging.agent_runner import AgentRunner
from studio.window.errands import Errands, in_background, on_thread
from widgets.main_window import MainWindow


class Simulator:
    """One visit to a simulator. WebDriverAgent runs from `url` until `close`."""

    def __init__(self, udid: str, name: str, window: MainWindow, errands: Errands) -> None:
        self._udid, self._name, self._window, self._errands = udid, name, window, errands
        self._runner: AgentRunner | None = None

    async def url(self) -> str:
        """After a failure, a cancel or an earlier run, it waits for the user to press Start."""
        window, pressed = self._window, asyncio.Event()
        window.starting.button.clicked.connect(press := lambda: pressed.set())
        try:
            while True:
                if self._runner is not None:
                    window.starting.announce("WebDriverAgent", "Not running", "Start")
                    await pressed.wait()
                    pressed.clear()
                    await in_background(self.close)
                try:
                    return await self._start(pressed)
                except Stopped:
                    window.phone.show_absence(self._name, "Start WebDriverAgent to use this simulator.", True)
                except TapdeckError as error:
                    window.phone.show_absence("Cannot connect", str(error), True)
        finally:
            window.starting.hide()
            window.starting.button.clicked.disconnect(press)

    def close(self) -> None:
        """Blocks for a few seconds."""
        if self._runner is not None:
            self._runner.close()

    async def _start(self, cancelled: asyncio.Event) -> str:
        runner = self._runner = AgentRunner(self._udid)

        def show(progress: str) -> None:
            if not started.done():
                self._window.phone.show_absence(self._name, progress)

        async def cancel() -> None:
            await cancelled.wait()
            on_thread(runner.close)

        started = asyncio.wrap_future(on_thread(runner.start, lambda text: self._errands.post(show, text)))
        self._window.starting.announce("WebDriverAgent", "Starting…", "Cancel")
        show("Looking for WebDriverAgent's project…")
        canceller = self._errands.start(cancel())
        self._window.stop_wanted.connect(stop := lambda: cancelled.set())
        try:
            return await started
        finally:
            self._window.stop_wanted.disconnect(stop)
            canceller.cancel()
            cancelled.clear()
