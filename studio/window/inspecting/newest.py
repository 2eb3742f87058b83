"""Work for which only the newest request matters."""

from collections.abc import Callable
from typing import Any, TypeVar

from studio.window.errands import Errands, in_background

Result = TypeVar("Result")


class Newest:
    """Runs one job at a time off the window's thread. A waiting job gives way to a later one."""

    def __init__(self, errands: Errands) -> None:
        self._errands = errands
        self._waiting: tuple[Callable[[], Any], Callable[[Any], None]] | None = None
        self._is_running = self._is_wanted = False

    @property
    def is_busy(self) -> bool:
        return self._is_wanted or self._waiting is not None

    def run(self, job: Callable[[], Result], then: Callable[[Result], None], at_once: bool = False) -> None:
        """`then` is called on the window's thread. A quick job may run there too, `at_once`."""
        if at_once:
            self.drop()
            then(job())
            return
        self._waiting = job, then
        if not self._is_running:
            self._is_running = True
            self._errands.start(self._drain())

    def drop(self) -> None:
        """Nothing that was asked for so far is delivered."""
        self._waiting, self._is_wanted = None, False

    async def _drain(self) -> None:
        try:
            while self._waiting is not None:
                (job, then), self._waiting, self._is_wanted = self._waiting, None, True
                result = await in_background(job)
                if self._is_wanted:
                    self._is_wanted = False
                    then(result)
        finally:
            self._is_running = self._is_wanted = False
