"""`tapdeck` alone: the window."""

import ctypes
import os
import sys
from argparse import Namespace
from importlib.resources import files

from devices.errors import InvalidInput
from studio.cli.console import Console

_WITHOUT_IT = "the commands in `tapdeck --help` work without it"


def execute(arguments: Namespace, console: Console) -> int:
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform not in ("win32", "darwin") and not has_display:
        raise InvalidInput(f"The window needs a display, and there is none here; {_WITHOUT_IT}.")
    try:
        _load_x11_plugin()
        from studio.window.app import run_window
    except (ImportError, OSError) as error:
        raise InvalidInput(
            f"The window cannot load Qt ({error}); install that library, as `python3 dev.py run` does, "
            f"though {_WITHOUT_IT}."
        ) from None
    return run_window(arguments.device)


def _load_x11_plugin() -> None:
    """Qt would abort the process if this lacks a library, whereas the loader names it."""
    if os.environ.get("QT_QPA_PLATFORM") or os.environ.get("WAYLAND_DISPLAY"):
        return
    plugin = files("PySide6") / "Qt/plugins/platforms/libqxcb.so"
    if plugin.is_file():
        ctypes.CDLL(str(plugin))
