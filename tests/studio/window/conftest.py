from contextlib import ExitStack

import pytest

from studio.settings import Settings, save_settings
from tests.support.offscreen import OFFSCREEN_LIMITS
from tests.support.scripted_model import MODEL, ScriptedModel
from tests.support.window import opened


@pytest.fixture
def stack(qtbot, tmp_path, monkeypatch):
    """In an empty working folder, with no model set up."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("OPENAI_BASE_URL")
    with ExitStack() as exits:
        yield exits


@pytest.fixture
def start(stack):
    """Opens the window, with a scripted model if given its policy."""

    def start(policy=None, device="demo", wait=True):
        model = policy and stack.enter_context(ScriptedModel(policy))
        if model:
            save_settings(Settings(base_url=model.url, model=MODEL, tour_seen=True))
        user = stack.enter_context(opened(device))
        user.model = model
        return user.ready() if wait else user

    return start


def pytest_itemcollected(item):
    item.add_marker(OFFSCREEN_LIMITS)
