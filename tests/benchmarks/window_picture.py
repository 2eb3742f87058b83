"""Makes docs/window.png: the real window on the demo phone, with the scripted model's card waiting.

Run it from the repository: python -m tests.benchmarks.window_picture
"""

import contextlib
import io
import os
import tempfile
from pathlib import Path

import keyring
from keyring.backends.null import Keyring
from PIL import Image
from PySide6.QtCore import QBuffer
from PySide6.QtWidgets import QApplication

from studio.settings import Settings, save_settings
from tests.support.phones import adb_listing, listener
from tests.support.scripted_model import MODEL, REMINDER_TASK, ScriptedModel
from tests.support.window import opened, spin
from widgets.look import theme

PICTURE = Path(__file__).parents[2] / "docs" / "window.png"


def window_at_a_card():
    with opened("demo") as user:
        user.ready().say(REMINDER_TASK)
        while "New Reminder" not in (card := user.card()).what.text():
            user.click(card.run_button)
        user.see("New Reminder")
        spin(0.6)
        user.window.grab().save(png := QBuffer(), "PNG")
    return Image.open(io.BytesIO(png.data().data())).convert("RGB")


@contextlib.contextmanager
def isolated():
    """A Qt application in an empty folder, away from any real phone, model or setting."""
    with (
        tempfile.TemporaryDirectory() as folder,
        contextlib.chdir(folder),
        listener(adb_listing()) as adb_port,
        listener(lambda connection: None) as usbmuxd_port,
        ScriptedModel() as model,
    ):
        os.environ.update(
            QT_QPA_PLATFORM="offscreen",
            QT_SCALE_FACTOR="1.5",
            TAPDECK_CONFIG_DIR=folder,
            TAPDECK_CACHE_DIR=folder,
            ANDROID_ADB_SERVER_HOST="127.0.0.1",
            ANDROID_ADB_SERVER_PORT=str(adb_port),
            USBMUXD_SOCKET_ADDRESS=f"127.0.0.1:{usbmuxd_port}",
        )
        keyring.set_keyring(Keyring())
        save_settings(Settings(base_url=model.url, model=MODEL, tour_seen=True))
        theme.follow_system(QApplication([]))
        yield


def main():
    with isolated():
        window_at_a_card().save(PICTURE, optimize=True)
    print(f"{PICTURE}: {PICTURE.stat().st_size // 1000} KB")


if __name__ == "__main__":
    main()
