"""Things that go wrong between a computer and a phone, on demand."""

import threading
from collections import deque
from collections.abc import Callable
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass
from typing import Literal, TypeVar

Call = Literal["tree", "picture", "input", "app"]
FeedName = Literal["scrcpy", "screenrecord", "mjpeg"]
T = TypeVar("T")
HTTP_500 = "HTTP 500"


class InjectedError(Exception):
    """The server is to answer with this error."""


class BlankCapture(Exception):
    """The server is to answer with a tree that has no nodes, or with null."""

    def __init__(self, null: bool) -> None:
        self.null = null


@dataclass(frozen=True)
class _Fault:
    outcome: Exception
    after_effect: bool = False
    stall: float = 0


class Faults:
    """Faults for one kind of call queue up, and each is used by one call."""

    def __init__(self) -> None:
        self._queues: dict[Call, deque[_Fault | None]] = {
            call: deque() for call in ("tree", "picture", "input", "app")
        }
        self.latency: dict[Call, float] = dict.fromkeys(self._queues, 0.0)
        self.refuse_input = False
        self.automation_taken = False
        self.plugged = True
        self.lacks: set[FeedName] = set()
        self.recording_seconds = 180.0
        self.video: deque[Literal["cut", "garbage"]] = deque()
        self._adb_state = "device"
        self._lock = threading.Lock()
        self._closed = threading.Event()
        self.on_disconnect: Callable[[], object] | None = None

    def let_pass(self, call: Call, times: int = 1) -> None:
        self._queues[call].extend([None] * times)

    def error_before(self, call: Call, times: int = 1, error: str = HTTP_500) -> None:
        self._add(call, times, _Fault(InjectedError(error)))

    def error_after(self, call: Call, times: int = 1, error: str = HTTP_500) -> None:
        self._add(call, times, _Fault(InjectedError(error), after_effect=True))

    def lose_request(self, call: Call, times: int = 1) -> None:
        self._add(call, times, _Fault(ConnectionAbortedError()))

    def lose_reply(self, call: Call, times: int = 1) -> None:
        self._add(call, times, _Fault(ConnectionAbortedError(), after_effect=True))

    def hang(self, call: Call, times: int = 1, seconds: float = 600, after_effect: bool = False) -> None:
        self._add(call, times, _Fault(ConnectionAbortedError(), after_effect, seconds))

    def empty_dump(self, times: int = 1) -> None:
        self._add("tree", times, _Fault(BlankCapture(null=False)))

    def null_dump(self, times: int = 1) -> None:
        self._add("tree", times, _Fault(BlankCapture(null=True)))

    def cut_video(self) -> None:
        self.video.append("cut")

    def garble_video(self) -> None:
        self.video.append("garbage")

    def clear(self) -> None:
        """Forget the faults that no call has used yet."""
        with self._lock:
            for queue in self._queues.values():
                queue.clear()
            self.video.clear()

    def unplug(self) -> None:
        self.plugged = False
        self._disconnect()

    def plug(self) -> None:
        self.plugged = True

    @property
    def adb_state(self) -> str:
        return self._adb_state

    @adb_state.setter
    def adb_state(self, state: str) -> None:
        self._adb_state = state
        if state != "device":
            self._disconnect()

    def apply(
        self, call: Call, effect: Callable[[], T], turn: AbstractContextManager[object] | None = None
    ) -> T:
        """Run a call's effect as its next fault dictates. Latency and effect happen inside `turn`."""
        with self._lock:
            fault = self._queues[call].popleft() if self._queues[call] else None
        with turn or nullcontext():
            if self.latency[call]:
                self._closed.wait(self.latency[call])
            if fault is None:
                return effect()
            if fault.after_effect:
                effect()
        self._closed.wait(fault.stall)
        raise fault.outcome

    def close(self) -> None:
        self._closed.set()

    def _add(self, call: Call, times: int, fault: _Fault) -> None:
        self._queues[call].extend([fault] * times)

    def _disconnect(self) -> None:
        if self.on_disconnect:
            self.on_disconnect()
