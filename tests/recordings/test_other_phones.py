"""A macro recorded on one phone plays on the other platform, and on other screens."""

import pytest

from devices.demo.server import DemoPhone
from devices.session.options import Options
from devices.session.session import Session
from recordings.loading import load_macro
from recordings.player import Player
from recordings.recorder import Recorder
from recordings.saving import save_recording
from recordings.typed import parse_typed_step
from tests.support.phones import driver_for

SHOP = "com.tapdeck.shop"
TOUR = (
    *("launch Shop", "type demo@example.com into Email", "type s3cret-word into Password", "tap Sign in"),
    # The swipe leaves the first row with its name cut off.
    *("swipe up", "tap {text: Add, index: 0}", "tap Cart", "tap Checkout", "tap Pay now"),
)


@pytest.fixture(scope="module")
def recorded(tmp_path_factory):
    path, recorder = tmp_path_factory.mktemp("recorded") / "order.yaml", Recorder()
    with DemoPhone("android") as demo, Session(driver_for(demo)) as session:
        for line in TOUR:
            recorder.observe(session.perform(parse_typed_step(line).action, Options()))
        save_recording(path, recorder.recording("Order"))
        [order] = demo.state(SHOP)["orders"]
    return path, order


@pytest.mark.parametrize(
    ("platform", "size"), [("ios", None), ("android", (720, 1280)), ("ios", (820, 1180))]
)
def test_a_recording_from_android_orders_the_same_thing(recorded, platform, size):
    path, order = recorded
    with DemoPhone(platform, size=size) as demo, Session(driver_for(demo)) as session:
        player = Player(session, load_macro(path), find_secret={"PASSWORD": "another-one"}.get, strict=True)
        assert player.play().error is None, path.read_text()
        assert demo.state(SHOP)["orders"] == [order]
