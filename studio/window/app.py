"""Starting the window, and running its event loop until it closes."""

import asyncio
import signal

from PySide6.QtWidgets import QApplication

from widgets.look.theme import follow_system
from widgets.main_window import MainWindow


def run_window(device: str | None) -> int:
    # After PySide6, or it would pick another Qt binding if one is installed.
    import qasync

    app = QApplication(["tapdeck"])
    app.setApplicationName("Tapdeck")
    app.setQuitOnLastWindowClosed(False)
    follow_system(app)
    window = MainWindow()
    window.resize(window.size().boundedTo(window.screen().availableSize()))
    window.show()
    with qasync.QEventLoop(app) as loop:
        asyncio.set_event_loop(loop)
        loop.run_until_complete(_serve(window, device))
    return 0


async def _serve(window: MainWindow, device: str | None) -> None:
    from studio.window.studio import Studio

    studio = Studio(window, device)
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: studio.desk.errands.post(studio.interrupt))
    await studio.closed
