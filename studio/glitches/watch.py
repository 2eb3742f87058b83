"""Grouping a stream of transitions into episodes, and showing each to every detector."""

from devices.actions.touch import Touch
from devices.screen.changes import changed_slots, counterpart
from devices.session.transition import Transition
from studio.glitches.fields import input_mismatch
from studio.glitches.glitch import Detector, Episode, Glitch
from studio.glitches.taps import dead_control, ignored_target, second_tap

DETECTORS: list[Detector] = [second_tap, dead_control, input_mismatch]


class GlitchWatch:
    """A silent tap is judged by what follows it, so its glitch comes with a later step, or from `finish`."""

    def __init__(self) -> None:
        self._silent: Transition | None = None

    @property
    def is_waiting(self) -> bool:
        """Whether a step so far may yet turn out to be a glitch."""
        return self._silent is not None

    def observe(self, transition: Transition) -> list[Glitch]:
        step = transition.first_tap or transition
        if self._silent is not None and _answered_late(self._silent, step):
            self._silent = None
        if not step.sent:
            return []
        if transition.first_tap is not None:
            return self.finish() + _detect((step, transition) if transition.sent else (step,))
        if self._silent is not None and _touches_again(self._silent, step):
            episode, self._silent = (self._silent, step), None
            return _detect(episode)
        earlier = self.finish()
        if ignored_target(step) is None:
            return earlier + _detect((step,))
        self._silent = step
        return earlier

    def finish(self) -> list[Glitch]:
        silent, self._silent = self._silent, None
        return _detect((silent,)) if silent else []


def _detect(episode: Episode) -> list[Glitch]:
    return [glitch for detector in DETECTORS if (glitch := detector(episode))]


def _answered_late(tap: Transition, following: Transition) -> bool:
    """Whether the screen has changed since the wait ended, in a part that does not change by itself."""
    if tap.before is None or tap.after is None or following.before is None:
        return False
    return bool(changed_slots(tap.after, following.before) - changed_slots(tap.before, tap.after))


def _touches_again(tap: Transition, following: Transition) -> bool:
    if not (isinstance(following.action, Touch) and following.target and following.before):
        return False
    assert tap.before is not None and tap.target is not None
    return counterpart(tap.before, tap.target.subject, following.before) is following.target.subject
