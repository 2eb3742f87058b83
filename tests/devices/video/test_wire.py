"""Hand-written bytes, as scrcpy's ControlMessageReader and Streamer, and WebDriverAgent, define them."""

import io
import socket
import struct
from contextlib import closing, contextmanager, suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from devices.android.adb import NotListening
from devices.connect import connect
from devices.demo.picture.encoder import Encoder
from devices.screen.geometry import Point
from devices.video import stills
from devices.video.feed import Feed
from devices.video.gestures import Touch
from devices.video.h264 import Decoder
from devices.video.mjpeg import parts
from devices.video.scrcpy import wire
from devices.video.scrcpy.hands import ScrcpyHands
from devices.video.source import Broken, Unavailable, read_exactly
from tests.support.phones import UDID, demo_phone, eventually, listener, phone, usbmuxd

hexa = bytes.fromhex


@contextmanager
def hearing(content):
    ours, theirs = socket.socketpair()
    with ours, theirs:
        theirs.sendall(content)
        theirs.shutdown(socket.SHUT_WR)
        yield ours, theirs


def sent_by(act, answers=b""):
    with hearing(answers) as (ours, theirs):
        hands = ScrcpyHands(ours, lambda: None, lambda: False)
        hands.sizes = (2400, 1080), (1920, 864)
        act(hands)
        return theirs.recv(4096)


def test_touches_are_scaled_to_the_video():
    touch = Touch((2400, 1080))
    touch.add(Point(1000, 1079), 0)
    where = "fffffffffffffffe 00000320 0000035f 0780 0360"
    assert sent_by(lambda hands: hands.down(touch)) == hexa(f"02 00 {where} ffff 00000000 00000000")
    assert sent_by(lambda hands: hands.move(touch)) == hexa(f"02 02 {where} ffff 00000000 00000000")
    assert sent_by(lambda hands: hands.up(touch)) == hexa(f"02 01 {where} 0000 00000000 00000000")


def test_wheel_key_and_text_messages():
    wheel = sent_by(lambda hands: hands.wheel(Point(10, 20), (2400, 1080), 99, -1))
    assert wheel == hexa("03 00000008 00000010 0780 0360 7fff f800 00000000")
    key = sent_by(lambda hands: hands.key("select_all"))
    assert key == hexa("00 00 0000001d 00000000 00001000  00 01 0000001d 00000000 00001000")
    assert sent_by(lambda hands: hands.text("hi!")) == hexa("01 00000003 686921")


@pytest.mark.parametrize(("told", "restored"), [("00 00000002 6f6b", "00000002 6f6b"), ("", "00000000")])
def test_other_scripts_are_pasted_and_the_clipboard_is_put_back(told, restored):
    answers = f"{told} 01 0000000000000001  00 00000002 c3a9 01 0000000000000002  01 0000000000000003"
    assert sent_by(lambda hands: hands.text("é"), hexa(answers)) == hexa(
        "08 00  09 0000000000000001 01 00000002 c3a9"
        "08 01  09 0000000000000002 00 00000002 c3a9"
        f"09 0000000000000003 00 {restored}"
    )


@pytest.mark.parametrize(
    ("major", "opening", "key_frame", "size"),
    [
        (4, "80000000 00000360 00000780  4000000000000000", "2000000000000001", (864, 1920)),
        (3, "00000360 00000780  8000000000000000", "4000000000000001", None),
    ],
)
def test_video_packets(major, opening, key_frame, size):
    packets = hexa(f"{opening} 00000005 0000000167  {key_frame} 00000006 000000016588")
    with hearing(b"Pixel".ljust(64, b"\0") + b"h264" + packets) as (video, _):
        wire.read_greeting(video, major)
        reader = wire.read_packets(video, major)
        assert next(reader) == (hexa("0000000167"), True, size)
        assert next(reader) == (hexa("000000016588"), False, size)
        with pytest.raises(Broken, match="cut"):
            next(reader)


def test_a_failed_encoder_and_a_huge_frame_are_refused():
    with hearing(bytes(67) + b"\1") as (video, _), pytest.raises(Unavailable):
        wire.read_greeting(video, 4)
    with (
        hearing(hexa("0000000000000000 01000001 00000001")) as (video, _),
        pytest.raises(Broken, match="garbled"),
    ):
        next(wire.read_packets(video, 4))


@pytest.mark.parametrize(
    ("version", "opening"),
    [
        ("4.1", "80000000 00000168 00000320  4000000000000000"),
        ("3.3.4", "00000168 00000320  8000000000000000"),
    ],
)
def test_the_demo_phone_speaks_scrcpy(version, opening):
    with phone("android") as (demo, driver):
        adb, sockets = driver.phone, []

        def connected():
            with suppress(NotListening):
                sockets.append(adb.tunnel("scrcpy_0000002a", 10))
            return sockets

        adb.push(b"jar", "/data/local/tmp/s.jar")
        options = "scid=2a tunnel_forward=true audio=false max_size=800"
        with adb.start(
            f"CLASSPATH=/data/local/tmp/s.jar app_process / com.genymobile.scrcpy.Server {version} {options}"
        ):
            eventually(connected)
            with sockets[0] as video:
                assert video.recv(99) == b"\0"
                with connected()[1] as control:
                    assert read_exactly(video, 68) == b"Tapdeck Demo" + bytes(52) + b"h264"
                    assert read_exactly(video, len(hexa(opening))) == hexa(opening)
                    assert read_exactly(video, int.from_bytes(read_exactly(video, 4)))[:5] == hexa(
                        "0000000167"
                    )
                    assert read_exactly(video, 1) == (b"\x20" if version == "4.1" else b"\x40")
                    for size in ("0320 0168", "0168 0320"):
                        for action in ("00", "01"):
                            control.sendall(
                                hexa(f"02 {action} {'ff' * 7}fe 00000064 0000012c {size}") + bytes(10)
                            )
                    control.sendall(hexa("09 0000000000000007 00 00000001 78  08 00"))
                    assert read_exactly(control, 15) == hexa("01 0000000000000007  00 00000001 78")
        assert [(entry.kind, entry.point) for entry in demo.inputs] == [("tap", (300, 900))]


MJPEG_HEAD = b"HTTP/1.0 200 OK\r\nContent-Type: multipart/x-mixed-replace; boundary=--BoundaryString\r\n\r\n"


def test_mjpeg_parts_are_read_by_length():
    part = b"--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: 20\r\n\r\n"
    part += b"\r\n--BoundaryString\r\n\r\n\r\n"
    reader = parts(io.BytesIO(MJPEG_HEAD + part * 2 + b"Content-Length: 999999999\r\n\r\n"))
    assert next(reader) == next(reader) == b"\r\n--BoundaryString\r\n"
    with pytest.raises(Broken, match="too large"):
        next(reader)


def test_the_demo_phone_speaks_mjpeg():
    with demo_phone("ios") as demo, socket.create_connection((demo.host, demo.video_port), 10) as stream:
        stream.sendall(b"\n")
        with stream.makefile("rb") as reader:
            head = reader.read(400)
    assert head.startswith(b"HTTP/1.0 200 OK\r\n")
    assert (
        b"=--BoundaryString\r\n\r\n--BoundaryString\r\nContent-type: image/jpeg\r\nContent-Length: " in head
    )
    assert b"\r\n\r\n\xff\xd8" in head


def test_mjpeg_over_usbmux_and_no_guessed_port(monkeypatch):
    with demo_phone("ios") as demo, listener(usbmuxd([UDID], demo.port, demo.video_port)) as port:
        monkeypatch.setenv("USBMUXD_SOCKET_ADDRESS", f"127.0.0.1:{port}")
        for device, name in ((UDID, "MJPEG"), (demo.url, "Screenshots")):
            statuses = []
            with closing(connect(device)) as driver, closing(Feed(driver, int, statuses.append)):
                eventually(statuses.__len__)
            assert statuses[0].name == name
        assert "?mjpeg=PORT" in statuses[0].passed_over["MJPEG"]


def test_a_jpeg_tagged_as_sideways_is_turned():
    content, tags = io.BytesIO(), Image.Exif()
    tags[0x112] = 8
    Image.new("RGB", (40, 80)).save(content, "JPEG", exif=tags)
    frame = stills.decoded(content.getvalue(), (999, 999))
    assert stills.size_of(content.getvalue()) == (frame.width, frame.height) == (80, 40)


@pytest.fixture(scope="module")
def clip():
    encoder = Encoder((64, 64))
    encoded = [
        encoder.encode(Image.effect_mandelbrot((64, 64), (-2, -1, n, 1), 50).convert("RGB")) for n in range(3)
    ]
    return [each.config + each.frame for each in encoded]


@given(step=st.integers(1, 900))
def test_a_bare_stream_gives_every_frame_however_it_is_split(clip, step):
    decoder, content = Decoder(), b"".join(clip)
    frames = [
        frame for at in range(0, len(content), step) for frame in decoder.stream(content[at : at + step])
    ]
    assert (len(frames), len(decoder.flush())) == (2, 1)


def test_half_a_frame_is_never_shown(clip):
    decoder = Decoder()
    assert len(decoder.frame(clip[0])) == 1
    with pytest.raises(Broken):
        decoder.frame(clip[1][: len(clip[1]) // 2])


@given(content=st.binary(max_size=200), major=st.sampled_from([3, 4]))
def test_any_bytes_end_in_a_broken_stream(content, major):
    framed = struct.pack(">QI", 0, len(content) + 4) + b"\0\0\0\1" + content
    with hearing(framed + content) as (video, _), pytest.raises(Broken):
        for packet in wire.read_packets(video, major):
            Decoder().frame(packet.content)
    with pytest.raises(Broken):
        list(parts(io.BytesIO(MJPEG_HEAD + content)))
    with pytest.raises(Broken):
        stills.decoded(b"\xff\xd8\xff" + content, (9, 9))
