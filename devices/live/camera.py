"""Screenshots made from the video, which cost the phone nothing and show just what the user saw."""

from concurrent.futures import Future
from fractions import Fraction

import av
from av.video.reformatter import Colorspace, VideoReformatter
from PIL import ImageDraw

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
_KEPT = 6


class VideoWatcher(Watcher):
    def __init__(self, driver: Driver, feed: Feed) -> None:
        super().__init__(driver)
        self._feed = feed
        self._shots: dict[tuple[int, tuple[Box, ...]], Shot] = {}
        """One step's last picture is mostly the next one's first."""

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
        key = frame.number, hidden
        shot = self._shots.pop(key, None) or self._camera.submit(_jpeg_of, frame, hidden)
        self._shots = dict([*self._shots.items(), (key, shot)][-_KEPT:])
        return shot


def is_turned_like(frame: Frame, screen: Screen) -> bool:
    """For a moment after a turn, `screenrecord` shows the new screen shrunk into the old shape."""
    return turned_like(frame.screen, (screen.box.width, screen.box.height)) == frame.screen


def _jpeg_of(frame: Frame, hidden: tuple[Box, ...]) -> bytes | None:
    try:
        whole = stills.decoded(frame.whole, frame.screen) if isinstance(frame.whole, bytes) else frame.whole
    except Broken:
        return None
    if hidden:
        image = whole.to_image(width=frame.screen[0], height=frame.screen[1])  # type: ignore[no-untyped-call]
        for box in hidden:
            ImageDraw.Draw(image).rectangle((0, box.top, image.width, box.bottom), fill=_BAND)
        whole = av.VideoFrame.from_image(image)  # type: ignore[no-untyped-call]
    # Pillow's encoder keeps the interpreter's lock, which would hold up the mirror.
    encoder = av.CodecContext.create("mjpeg", "w")
    encoder.width, encoder.height = frame.screen
    encoder.pix_fmt, encoder.time_base, encoder.thread_count = "yuvj420p", Fraction(1), 1
    encoder.qmin = encoder.qmax = 4
    picture = VideoReformatter().reformat(
        whole, *frame.screen, "yuvj420p", dst_colorspace=Colorspace.ITU601, dst_color_range="JPEG", threads=1
    )
    return b"".join(map(bytes, [*encoder.encode(picture), *encoder.encode(None)]))
