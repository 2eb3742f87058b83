import gc
import sys

from devices.screen.model import LARGE, Screen
from tests.support.trees import android, band, label, page


def test_a_large_screen_is_freed_with_no_collection_once_no_screen_shares_its_elements():
    gc.disable()
    try:
        first = android(page(*(label(f"Line {n}", band(n, 1)) for n in range(LARGE))))
        second = Screen(first.platform, list(first.windows), first.box, first.source)
        properties = first.elements[-1].properties
        holders = sys.getrefcount(properties)
        del first
        assert len(second.elements[0].children) == LARGE and sys.getrefcount(properties) == holders
        del second
        assert sys.getrefcount(properties) == holders - 1
    finally:
        gc.enable()
