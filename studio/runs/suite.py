"""Playing macros on several phones from one queue."""

import threading
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from devices.errors import PhoneUnreachable, StepFailed, Stopped, TapdeckError
from devices.screen.model import Platform
from recordings.macro import Macro
from recordings.player import PlayedStep, Player
from studio.runs.fleet import Fleet, Lane
from studio.runs.replay import replay
from studio.runs.results import Results
from studio.runs.run import Run
from studio.runs.selection import Job, each
from studio.runs.threads import at_once

_NOT_AGAIN = "It is not tried again, since a risky step was sent; `--retry-risky` would allow that."


class Progress(Protocol):
    """Called on each phone's thread."""

    def began(self, phone: str, macro: Macro, attempt: int) -> None: ...

    def played(self, phone: str, step: PlayedStep) -> None: ...

    def ended(self, phone: str, run: Run, remark: str | None, is_last: bool) -> None: ...


@dataclass(frozen=True)
class Policy:
    strict: bool = False
    retries: int = 0
    retry_risky: bool = False


@dataclass(eq=False)
class _Turn:
    job: Job
    platforms: Sequence[Platform] = ()
    attempts: int = 0
    last: Run | None = None


class Suite:
    def __init__(
        self, jobs: Sequence[Job], fleet: Fleet, results: Results, policy: Policy, progress: Progress
    ) -> None:
        self._waiting = [_Turn(job) for job in jobs]
        self._fleet, self._results, self._policy, self._progress = fleet, results, policy, progress
        self._changed = threading.Condition()
        self._playing = 0
        self._players: dict[Lane, Player] = {}
        self.is_stopping = False

    def share_out(self) -> None:
        """Raises `InvalidInput` for the macros that none of the phones can do."""
        platforms = list(dict.fromkeys(lane.platform for lane in self._fleet.lanes))
        # A phone that could not be reached may have been the one for them.
        if not self._fleet.lost:
            each(lambda turn: turn.job.check(platforms), self._waiting)
        for turn in self._waiting:
            turn.platforms = [platform for platform in platforms if not turn.job.refusal_on(platform)]

    def play(self) -> TapdeckError | None:
        """Returns why some macros are still waiting, if any are."""
        at_once(self._work, self._fleet.lanes)
        if not any(turn.last is None for turn in self._waiting):
            return None
        if self.is_stopping:
            return Stopped()
        return PhoneUnreachable(f"No phone was left to run it. {list(self._fleet.lost.values())[-1]}")

    def stop(self) -> None:
        """Safe in a signal handler."""
        self.is_stopping = True
        for lane in self._fleet.lanes:
            self._players.get(lane, lane.session).stop()

    def abandon(self, cause: Exception, device: str) -> None:
        """List what never started among the results."""
        self.is_stopping = True
        with self._changed:
            waiting, self._waiting = self._waiting, []
        for turn in waiting:
            if turn.last is None:
                self._results.never_started(turn.job.macro.name, turn.job.macro.path, device, cause)

    def _work(self, lane: Lane) -> None:
        while lane.name not in self._fleet.lost and (turn := self._take(lane)):
            try:
                while self._attempt(lane, turn):
                    pass
            finally:
                with self._changed:
                    self._playing -= 1
                    self._changed.notify_all()

    def _take(self, lane: Lane) -> _Turn | None:
        with self._changed:
            while not self.is_stopping:
                possible = [turn for turn in self._waiting if lane.platform in turn.platforms]
                if possible:
                    # What only this platform can do goes first, so that the others are not left idle.
                    turn = min(possible, key=lambda turn: len(turn.platforms))
                    self._waiting.remove(turn)
                    self._playing += 1
                    return turn
                # A phone that is lost may yet hand its macro back.
                if not self._playing:
                    break
                self._changed.wait()
        return None

    def _attempt(self, lane: Lane, turn: _Turn) -> bool:
        """Whether this phone is to try again."""

        def player(*given: Any, **options: Any) -> Player:
            made = self._players[lane] = Player(*given, **options)
            if self.is_stopping:
                made.stop()
            return made

        turn.attempts += 1
        self._progress.began(lane.name, turn.job.macro, turn.attempts)
        run = turn.last = replay(
            lane.session,
            turn.job.macro,
            self._results,
            params=turn.job.params,
            strict=self._policy.strict,
            on_step=partial(self._progress.played, lane.name),
            write=False,
            device=lane.name,
            earlier=turn.last,
            player=player,
        )
        is_due = (
            isinstance(run.cause, StepFailed | PhoneUnreachable)
            and turn.attempts <= self._policy.retries
            and not self.is_stopping
        )
        again = is_due and (self._policy.retry_risky or not run.sent_risky)
        self._progress.ended(lane.name, run, _NOT_AGAIN if is_due and not again else None, not again)
        if not isinstance(run.cause, PhoneUnreachable):
            return again
        self._fleet.lose(lane.name, run.cause)
        if again:
            # A pass on the other platform would say nothing of this one.
            turn.platforms = [lane.platform]
            with self._changed:
                self._waiting.insert(0, turn)
        return False
