"""A run's thread for scaling pictures and writing files, so that no step waits for either."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor, wait
from typing import ParamSpec

Arguments = ParamSpec("Arguments")

_MOST_WAITING = 32
"""Each job holds a step's screenshots, so on a slow disk the run waits rather than fill the memory."""


class Scribe:
    def __init__(self, on_failure: Callable[[BaseException], None]) -> None:
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="tapdeck-results")
        self._on_failure = on_failure
        self._room = threading.Semaphore(_MOST_WAITING)
        self._newest: list[Future[None]] = []

    def later(self, job: Callable[Arguments, object], *args: Arguments.args, **kw: Arguments.kwargs) -> None:
        def do() -> None:
            try:
                job(*args, **kw)
            except Exception as failure:  # noqa: BLE001 (raised when the results are written)
                self._on_failure(failure)
            finally:
                self._room.release()

        self._room.acquire()
        self._newest = [self._thread.submit(do)]

    def catch_up(self) -> None:
        wait(self._newest)

    def close(self) -> None:
        self.catch_up()
        self._thread.shutdown(wait=False)
