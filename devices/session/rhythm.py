"""Learning how long after an input this phone's transitions end.

A capture that starts just before the end is wasted, and holds up the one that would have shown the new
page. So the session times one capture for that moment. A wrong guess costs no more than bad luck would.
"""

_CLOSE_ENOUGH = 0.012
_JITTER = 0.03


class Rhythm:
    def __init__(self) -> None:
        # Transitions have been ending between these two times.
        self._early = self._late = 0.0

    def delay(self, elapsed: float, capture_seconds: float) -> float:
        """How long to hold back a capture that could start now, `elapsed` seconds after the input."""
        is_known = self._late - self._early <= _CLOSE_ENOUGH
        wait = (self._late if is_known else (self._early + self._late) / 2) - elapsed
        return wait if 0 < wait < capture_seconds else 0

    def learn(self, last_moving: float, at_rest: float) -> None:
        """The times at which the last capture in motion, and the first at rest, were asked for."""
        if 0 <= last_moving - self._late < _JITTER:
            self._early, self._late = last_moving, last_moving + _CLOSE_ENOUGH / 2
        elif last_moving < self._late and at_rest > self._early:
            self._early, self._late = max(self._early, last_moving), min(self._late, at_rest)
        else:
            self._early, self._late = last_moving, at_rest
