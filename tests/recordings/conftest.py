import textwrap

import pytest

from devices.session.session import Session
from recordings.loading import load_macro
from recordings.player import Player


@pytest.fixture
def load(tmp_path):
    """Writes a macro's text or bytes to a file, and loads it."""

    def load(text, name="macro.yaml"):
        path = tmp_path / name
        path.write_bytes(text if isinstance(text, bytes) else textwrap.dedent(text).lstrip("\n").encode())
        return load_macro(path)

    return load


@pytest.fixture
def session(driver):
    with Session(driver) as opened:
        yield opened


@pytest.fixture
def play(session, load):
    """Plays a macro or its text, and returns the playback and the steps."""

    def play(macro, **options):
        steps = []
        macro = load(macro) if isinstance(macro, str) else macro
        return Player(session, macro, on_step=steps.append, **options).play(), steps

    return play
