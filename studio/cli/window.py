"""`tapdeck` alone: the window."""

import os
import sys
from argparse import Namespace

from devices.errors import InvalidInput
from studio.cli.console import Console

_WITHOUT_IT = "the commands in `tapdeck --help` work without it"


def execute(arguments: Namespace, console: Console) -> int:
    has_display = any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))
    if sys.platform not in ("win32", "darwin") and not has_display:
        raise InvalidInput(f"The window needs a display, and there is none here; {_WITHOUT_IT}.")
    try:
        from studio.window.app import run_window
    except ImportError as error:
        raise InvalidInput(
            f"The window cannot load Qt ({error}); install that library, as `python3 dev.py run` does, "
            f"though {_WITHOUT_IT}."
        ) from None
    return run_window(arguments.device)
