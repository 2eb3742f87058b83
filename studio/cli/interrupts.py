"""What Ctrl-C and SIGTERM mean at each moment."""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from types import FrameType

from devices.session.session import Session


@contextmanager
def stopping(session: Session) -> Iterator[threading.Event]:
    """The first lets the session stop between inputs, and sets the event. A second does not wait."""
    asked = threading.Event()

    def stop(number: int, frame: FrameType | None) -> None:
        if asked.is_set():
            raise KeyboardInterrupt
        asked.set()
        session.stop()

    with _handled_by(stop):
        yield asked


def at_once() -> AbstractContextManager[None]:
    """For a wait that cannot see the session's stop, such as a prompt."""
    return _handled_by(signal.default_int_handler)


def ignored() -> AbstractContextManager[None]:
    """For the moment that it takes to keep the user's work."""
    return _handled_by(lambda number, frame: None)


@contextmanager
def _handled_by(handler: Callable[[int, FrameType | None], object]) -> Iterator[None]:
    earlier = {number: signal.signal(number, handler) for number in (signal.SIGINT, signal.SIGTERM)}
    try:
        yield
    finally:
        for number, former in earlier.items():
            signal.signal(number, former)
