import threading
import time

import pytest
from PySide6.QtCore import QSize
from PySide6.QtGui import QImage

from devices.errors import StepFailed
from devices.session.session import Session
from studio.window.feed import Frame, FrameSlot, ScreenshotFeed
from studio.window.pictures import decoded
from studio.window.sight import TreeReader, screen_behind
from tests.support.phones import eventually, phone

ROOM = QSize(200, 400)


def test_the_slot_keeps_the_newest_frame_and_wakes_its_reader_once():
    wakes, frames = [], [Frame(QImage(), QSize()) for _ in range(4)]
    slot = FrameSlot(lambda: wakes.append(1))
    for frame in frames[:3]:
        slot.put(frame)
    assert (len(wakes), slot.take()) == (1, frames[2])
    slot.put(frames[3])
    assert len(wakes) == 2


def test_a_still_screen_is_decoded_once_and_asked_for_ever_less_often(monkeypatch):
    with phone("android") as (_, driver):
        still, asked, wakes = driver.picture(), [], []
        monkeypatch.setattr(driver, "picture", lambda: asked.append(time.monotonic()) or still)
        slot = FrameSlot(lambda: wakes.append(threading.current_thread()) or slot.take())
        feed = ScreenshotFeed(driver, slot, ROOM, wakes.append)
        eventually(lambda: len(asked) > 2 and asked[-1] - asked[-2] > 0.2)
        feed.close()
    assert [thread.name for thread in wakes] == ["tapdeck-feed"]
    assert slot.newest.image.height() == ROOM.height() < slot.newest.phone_size.height()


def test_a_tree_that_is_ahead_of_the_picture_is_not_taken_for_what_the_user_saw():
    with phone("android") as (demo, driver):
        session, sights, slot = Session(driver), [], FrameSlot(lambda: None)
        slot.put(home := Frame(*decoded(driver.picture(), ROOM)))
        reader = TreeReader(session, slot, sights.append)
        eventually(lambda: sights)
        assert screen_behind(home, sights[0], session, ROOM).labelled("Dice")
        assert screen_behind(home, None, session, ROOM).labelled("Dice")
        demo.launch("com.tapdeck.contacts")
        reader.refresh()
        eventually(lambda: sights[-1].screen.labelled("Kate Bell"))
        reader.close()
        with pytest.raises(StepFailed, match="nothing was tapped"):
            screen_behind(home, sights[-1], session, ROOM)
