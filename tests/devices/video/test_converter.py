import queue
from contextlib import closing

import av
import pytest
from PIL import Image, ImageChops

from devices.video.converter import Converter
from devices.video.frames import FrameSlot
from devices.video.source import Picture
from tests.support.video import image_of

ORANGE = (230, 120, 20)


@pytest.mark.parametrize("format", ["yuv420p", "rgb24"])
def test_every_pixel_is_right_and_opaque_at_any_size(format):
    frames = queue.Queue()
    slot = FrameSlot(lambda: frames.put(slot.take()))
    image = av.VideoFrame.from_image(Image.new("RGB", (240, 480), ORANGE)).reformat(format=format)
    with closing(Converter(slot)) as converter:
        converter.offer(Picture(b"not a picture", (1, 1), 0))
        converter.offer(Picture(image, (1080, 2160), 0))
        assert frames.get(timeout=10).size == (240, 480)
        for height in (1, 2, *range(190, 226)):
            converter.fit((999, height))
            frame = frames.get(timeout=10)
            error = ImageChops.difference(image_of(frame), Image.new("RGB", frame.size, ORANGE))
            assert max(high for _, high in error.getextrema()) < 6, frame.size
            alpha = Image.frombytes("RGBA", frame.size, bytes(frame.pixels), "raw", "BGRA", frame.stride)
            assert (frame.size[1], alpha.getextrema()[3]) == (height, (255, 255))
