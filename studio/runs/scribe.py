"""The thread on which pictures are scaled and files are written, so that no step waits for either."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import ParamSpec

from studio.runs.folder import ResultsFolder

Arguments = ParamSpec("Arguments")


class Scribe:
    def __init__(self, folder: ResultsFolder) -> None:
        self.folder = folder
        self._thread = ThreadPoolExecutor(1, thread_name_prefix="tapdeck-results")
        self._failures: list[BaseException] = []

    def later(self, job: Callable[Arguments, object], *args: Arguments.args, **kw: Arguments.kwargs) -> None:
        self._thread.submit(job, *args, **kw).add_done_callback(lambda done: self._note(done.exception()))

    def catch_up(self) -> None:
        self._thread.submit(lambda: None).result()

    def raise_failure(self) -> None:
        """Raise what the first job to fail since the last call raised."""
        failures, self._failures = self._failures, []
        if failures:
            raise failures[0]

    def close(self) -> None:
        self._thread.shutdown()

    def _note(self, failure: BaseException | None) -> None:
        if failure is not None:
            self._failures.append(failure)
