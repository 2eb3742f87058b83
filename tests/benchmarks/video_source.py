"""A demo phone in its own process, whose scrcpy server plays a 1080x2400 clip at 60 frames a second.

    with video_source() as source:      # also points adb and SCRCPY_SERVER_PATH at it
        driver = connect(source.serial)
        ...                             # the first frame comes at once, and then the screen is still
        source.ask("play")              # or "still", or "cut"
        sent = source.ask("sent")       # sent[frame.number - 1] is when that frame left, until a cut
        source.ask("touches")           # when each touch was read from the control socket

Times are by `time.monotonic`, which all processes share.
"""

import io
import json
import os
import random
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import contextmanager
from functools import cache
from itertools import count
from pathlib import Path
from types import SimpleNamespace
from unittest.mock import patch

SIZE = (1080, 2400)
RATE = 60
CLIP_FRAMES = 180


@cache
def clip():
    """A fast scroll over three screens, under a band of noise that fills scrcpy's default 8 Mbit/s."""
    from PIL import Image

    from devices.demo.picture.encoder import Encoder
    from tests.support.phones import phone

    width, height = SIZE
    strip = Image.new("RGB", (width, 4 * height))
    with phone("android") as (demo, driver):
        for row, app in enumerate(("contacts", "messages", None)):
            strip.paste(Image.open(io.BytesIO(driver.picture())), (0, row * height))
            if app:
                demo.launch(f"com.tapdeck.{app}")
    strip.paste(strip.crop((0, 0, *SIZE)), (0, 3 * height))
    encoder = Encoder(SIZE, preset="superfast", crf="12", maxrate="8M", bufsize="2M")
    noise, encoded = random.Random(0), []
    for number in range(CLIP_FRAMES):
        top = 3 * height * number // CLIP_FRAMES
        image = strip.crop((0, top, width, top + height))
        band = Image.frombytes("RGB", (48, 27), noise.randbytes(48 * 27 * 3))
        image.paste(band.resize((width, 608), Image.Resampling.BILINEAR), (0, 300))
        encoded.append(encoder.encode(image))
    return encoded


@contextmanager
def video_source():
    command = [sys.executable, "-m", "tests.benchmarks.video_source"]
    with (
        subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process,
        tempfile.TemporaryDirectory() as folder,
    ):

        def ask(word):
            print(word, file=process.stdin, flush=True)
            return json.loads(process.stdout.readline())

        host, port, serial = ask("address")
        (jar := Path(folder, "scrcpy-server-v4.1")).write_bytes(b"the demo phone launches any jar")
        names = {"ANDROID_ADB_SERVER_HOST": host, "ANDROID_ADB_SERVER_PORT": str(port)}
        with patch.dict(os.environ, names, SCRCPY_SERVER_PATH=str(jar)):
            yield SimpleNamespace(host=host, port=port, serial=serial, ask=ask)


def serve():
    from devices.demo.android.scrcpy import Server
    from devices.demo.android.scrcpy_control import Controller
    from devices.demo.server import DemoPhone

    playing, sent, touches, servers = threading.Event(), [], [], []
    encoded = clip()

    def frames(server, video):
        servers[:] = [server]
        due = time.monotonic()
        for number in count():
            sent.append(time.monotonic())
            each = encoded[number % CLIP_FRAMES]
            yield each._replace(config=b"") if number else each
            due += 1 / RATE
            while not playing.is_set() and not server.ended.wait(0.02):
                due = time.monotonic()
            if server.ended.wait(due - time.monotonic()):
                return

    Server.frames = frames
    Controller._touch = lambda *_: touches.append(time.monotonic())
    with DemoPhone(size=SIZE) as demo:
        answers = {
            "address": lambda: (demo.host, demo.port, demo.serial),
            "play": playing.set,
            "still": playing.clear,
            "cut": lambda: servers[0].end(),
            "sent": lambda: sent,
            "touches": lambda: touches,
            "megabits": lambda: sum(len(each.frame) for each in encoded) * 8e-6 * RATE / CLIP_FRAMES,
        }
        for line in sys.stdin:
            print(json.dumps(answers[line.strip()]()), flush=True)


if __name__ == "__main__":
    serve()
