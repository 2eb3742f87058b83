import socket
import time
from contextlib import closing, suppress
from types import SimpleNamespace

from PIL import Image

from devices.android.settings import Display
from devices.demo.picture.encoder import Encoder
from devices.video.screenrecord import Screenrecord
from devices.video.source import Attempt, Broken
from tests.support.phones import listener


def test_a_link_that_pauses_in_mid_frame_is_given_longer():
    picture = Image.effect_mandelbrot((320, 320), (-2, -1, 1, 1), 50).convert("RGB")
    _, config, frame = Encoder(picture.size).encode(picture)
    commands, shown = [], []

    def handle(connection):
        with suppress(OSError):
            connection.sendall(b"WARNING: linker: unused entry\n" + config + frame[: len(frame) // 2])
            time.sleep(0.06)
            connection.sendall(frame[len(frame) // 2 :])
            connection.recv(1)

    def start(command, binary):
        commands.append(command)
        return socket.create_connection(("127.0.0.1", port))

    def show(picture):
        shown.append(picture)
        attempt.end()

    settings = SimpleNamespace(display=lambda: Display(1080, 2400, 0))
    source = Screenrecord(SimpleNamespace(settings=settings, phone=SimpleNamespace(start=start)))
    with listener(handle) as port:
        while not shown and len(commands) < 8:
            with closing(attempt := Attempt(show)), suppress(Broken):
                source.play(attempt)
    [whole] = shown
    assert not whole.image.is_corrupt
    assert commands[0] == "screenrecord --output-format=h264 --size 864x1920 --bit-rate 8M -"
