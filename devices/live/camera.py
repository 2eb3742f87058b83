"""Screenshots made from the video, which cost the phone nothing and show just what the user saw."""

import io
from concurrent.futures import Future

from PIL import Image, ImageDraw

from devices.driver import Driver
from devices.screen.geometry import Box
from devices.screen.model import Screen
from devices.session.picture import Shot
from devices.session.watcher import Watcher
from devices.video import stills
from devices.video.feed import Feed
from devices.video.frames import Frame, turned_like
from devices.video.source import Broken

_BAND = "#3c4043"


class VideoWatcher(Watcher):
    def __init__(self, driver: Driver, feed: Feed) -> None:
        super().__init__(driver)
        self._feed = feed
        self._last: tuple[tuple[int, tuple[Box, ...]], Shot] | None = None

    @property
    def newest(self) -> Frame | None:
        """None while the feed is down, since an old picture must not pass for the present."""
        return None if self._feed.status.problem else self._feed.slot.newest

    def take_picture(self) -> Shot:
        return self.shot_of(self.newest)

    def shot_of(self, frame: Frame | None, hidden: tuple[Box, ...] = ()) -> Shot:
        if frame is None:
            nothing: Shot = Future()
            nothing.set_result(None)
            return nothing
        if self._last is None or self._last[0] != (frame.number, hidden):
            self._last = (frame.number, hidden), self._camera.submit(_jpeg_of, frame, hidden)
        return self._last[1]


def is_turned_like(frame: Frame, screen: Screen) -> bool:
    """For a moment after a turn, `screenrecord` shows the new screen shrunk into the old shape."""
    return turned_like(frame.screen, (screen.box.width, screen.box.height)) == frame.screen


def _jpeg_of(frame: Frame, hidden: tuple[Box, ...]) -> bytes | None:
    try:
        whole = stills.decoded(frame.whole, frame.screen) if isinstance(frame.whole, bytes) else frame.whole
    except Broken:
        return None
    [plane] = whole.reformat(*frame.screen, format="rgb0", threads=1).planes
    image = Image.frombuffer("RGBX", frame.screen, bytes(plane), "raw", "RGBX", plane.line_size, 1)
    for box in hidden:
        ImageDraw.Draw(image).rectangle((0, box.top, image.width, box.bottom), fill=_BAND)
    image.save(encoded := io.BytesIO(), "JPEG", quality=85)
    return encoded.getvalue()
