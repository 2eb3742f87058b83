import io
from types import SimpleNamespace

import pytest
from PIL import Image

from studio.window.editor.thumbnails import thumbnail_of


@pytest.mark.parametrize("size", [(1080, 2400), (2400, 1080)])
def test_the_screen_fills_its_thumbnail_either_way_up(size):
    Image.new("RGB", size, "white").save(picture := io.BytesIO(), "JPEG")
    step = SimpleNamespace(target=None, before=None, picture_before=None, picture_after=picture.getvalue())
    assert Image.open(io.BytesIO(thumbnail_of(step))).convert("L").getextrema()[0] > 240
