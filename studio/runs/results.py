"""The results of one command, or of one sitting in the window."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import Self

from devices.errors import Stopped, TapdeckError
from devices.session.session import Session
from studio.reports.junit import junit_xml
from studio.reports.pages import results_html
from studio.reports.records import RunRecord
from studio.reports.result_json import result_json
from studio.runs.bugs import Bug, BugShelf
from studio.runs.exit_codes import ExitCode, exit_code_for
from studio.runs.folder import ResultsFolder
from studio.runs.run import Run
from studio.runs.scribe import Scribe


class Results:
    def __init__(self, out: Path | None, *, allow_glitches: bool = False) -> None:
        """Makes the folder ready, by default a new one under `tapdeck-runs/`, or raises `InvalidInput`."""
        self._started = datetime.now().astimezone()
        self._files = ResultsFolder(out, self._started)
        self.folder = self._files.path
        self.report_path = self.folder / "report.html"
        self._allow_glitches = allow_glitches
        self._scribe = Scribe(self._files)
        self._shelf = BugShelf(self._files)
        self._runs: list[Run] = []
        self._unstarted: list[tuple[RunRecord, Exception]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @property
    def bugs(self) -> list[Bug]:
        return self._shelf.bugs

    @property
    def records(self) -> list[RunRecord]:
        return [run.record for run in self._runs] + [record for record, _ in self._unstarted]

    @property
    def exit_code(self) -> ExitCode:
        causes = [run.cause for run in self._runs if run.cause] + [cause for _, cause in self._unstarted]
        statuses = {record.status for record in self.records}
        if statuses & {"failed", "error"}:
            return max(map(exit_code_for, causes), default=ExitCode.FAILED)
        if "needs_review" in statuses and not self._allow_glitches:
            return ExitCode.NEEDS_REVIEW
        return ExitCode.PASSED

    def start(
        self,
        session: Session,
        name: str,
        macro: Path | None = None,
        on_bug: Callable[[Bug], None] | None = None,
    ) -> Run:
        """`on_bug` is called on another thread once a bug's folder is written, and again for each repeat."""
        self._runs.append(Run(session, self._scribe, self._shelf, len(self._runs) + 1, name, macro, on_bug))
        return self._runs[-1]

    @contextmanager
    def running(
        self,
        session: Session,
        name: str,
        macro: Path | None,
        on_bug: Callable[[Bug], None] | None,
        write: bool,
    ) -> Iterator[Run]:
        """A run that keeps its steps whatever cuts it short. The block ends by finishing it."""
        run = self.start(session, name, macro, on_bug)
        try:
            yield run
        except KeyboardInterrupt:
            run.finish("error", str(Stopped()), Stopped())
        except Exception as error:
            run.finish("error", str(error) or repr(error), error)
            if not isinstance(error, TapdeckError):
                raise
        finally:
            if write:
                self.write()

    def never_started(self, name: str, macro: Path | None, device: str, cause: Exception) -> None:
        record = RunRecord(name, macro.as_posix() if macro else None, device, "error", error=str(cause))
        self._unstarted.append((record, cause))

    def write(self) -> ExitCode:
        """Write everything so far. Raises `InvalidInput` if some file could not be written."""
        self._scribe.later(self._write_summaries)
        self._scribe.later(self._shelf.rewrite)
        self._scribe.catch_up()
        self._scribe.raise_failure()
        return self.exit_code

    def close(self) -> None:
        self._scribe.close()

    def _write_summaries(self) -> None:
        records = self.records
        self._files.write("result.json", result_json(records))
        self._files.write("junit.xml", junit_xml(records, self._allow_glitches))
        self._files.write("report.html", results_html(records, self._started))
