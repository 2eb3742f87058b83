"""A feed and a control on a demo phone, with all that they report."""

import io
from contextlib import ExitStack, closing, contextmanager
from types import SimpleNamespace

from PIL import Image, ImageChops, ImageStat

from devices.connect import connect
from devices.video.control import Control
from devices.video.feed import Feed
from devices.video.scrcpy.jar import Jar, NoJar
from tests.support.phones import PAD, demo_phone, driver_for, eventually, pad_app

# Each kind: the platform, scrcpy's version, what the phone lacks, and the feed's name.
KINDS = {
    "scrcpy-4": ("android", "4.1", (), "scrcpy"),
    "scrcpy-3": ("android", "3.3.4", (), "scrcpy"),
    "screenrecord": ("android", None, (), "screenrecord"),
    "screenshots": ("android", "4.1", ("scrcpy", "screenrecord"), "Screenshots"),
    "mjpeg": ("ios", None, (), "MJPEG"),
    "ios-screenshots": ("ios", None, ("mjpeg",), "Screenshots"),
}


def jar_of(version):
    def find():
        if version is None:
            raise NoJar("scrcpy is not installed.")
        return Jar(b"the demo phone launches any jar", version)

    return find


@contextmanager
def mirror(kind):
    """Yields once the first frame is in, with the pad app in front."""
    platform, version, lacks, name = KINDS[kind]
    live = SimpleNamespace(name=name, statuses=[], gestures=[], errors=[])
    with ExitStack() as stack:
        live.demo = demo = stack.enter_context(demo_phone(platform, [pad_app()]))
        demo.launch(PAD)
        demo.faults.lacks.update(lacks)
        driver = driver_for(demo) if platform == "android" else connect(demo.url_with_video)
        live.driver = stack.enter_context(closing(driver))
        feed = Feed(driver, lambda: None, live.statuses.append, jar_of(version))
        live.feed = stack.enter_context(closing(feed))
        live.control = stack.enter_context(closing(Control(feed, live.gestures.append, live.errors.append)))
        feed.fit((600, 600))
        eventually(lambda: feed.slot.newest and live.statuses)
        live.screen = feed.slot.newest.screen
        yield live


def image_of(frame):
    return Image.frombuffer("RGB", frame.size, bytes(frame.pixels), "raw", "BGRX", frame.stride)


def shows_the_screen(live):
    """Whether the newest frame looks like a screenshot taken now, in every part."""
    frame, truth = live.feed.slot.newest, Image.open(io.BytesIO(live.driver.picture())).convert("RGB")
    if frame.screen != truth.size:
        return False
    coarse = (image.resize((16, 16), Image.Resampling.BOX) for image in (image_of(frame), truth))
    return max(high for _, high in ImageStat.Stat(ImageChops.difference(*coarse)).extrema) < 25
