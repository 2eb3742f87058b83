"""Learning which parts of a screen change by themselves, such as clocks and countdowns."""

import time
from dataclasses import dataclass

from devices.screen.changes import Look, Slot, looks_of
from devices.screen.model import Screen

STEADY_SECONDS = 1.3
"""Longer than a clock's tick: what holds still for this long is not one."""
_ENDLESS_SECONDS = 1.5
"""No transition lasts this long, so what moves for longer is an animation that will not end."""
_FORGET_TICKS = 8.0
_FEW = 4


@dataclass
class _History:
    look: Look
    since: float
    ticks: int = 0
    """How often its text changed in place with no input to explain it."""
    period: float = 0
    steady: bool = False
    moving_since: float | None = None


class Restlessness:
    def __init__(self) -> None:
        self._histories: dict[Slot, _History] = {}
        self._explained: set[Slot] | None = None
        """While an input awaits its answer, the slots that have used it as their excuse."""

    def input_sent(self) -> None:
        self._explained = set()

    def step_ended(self) -> None:
        self._explained = None

    def observe(self, screen: Screen) -> None:
        now, looks, known = time.monotonic(), looks_of(screen), self._histories
        changed = [slot for slot, look in looks.items() if slot in known and known[slot].look != look]
        new_page = len(changed) + len(known.keys() ^ looks.keys()) > max(_FEW, len(looks) // 3)
        self._histories = {slot: known.get(slot) or _History(look, now) for slot, look in looks.items()}
        for slot, history in self._histories.items():
            look = looks[slot]
            if look == history.look:
                history.moving_since = None
                if now - history.since >= (_FORGET_TICKS if history.ticks else STEADY_SECONDS):
                    history.steady, history.ticks = True, 0
                continue
            if not look.differs_in_place(history.look) or (
                new_page and not look.differs_in_digits(history.look)
            ):
                history.steady, history.ticks = False, 0
            elif self._explained is None or slot in self._explained:
                history.period = now - history.since if history.ticks else 0
                history.steady, history.ticks = False, history.ticks + 1
            else:
                self._explained.add(slot)
            history.look, history.since = look, now
            history.moving_since = history.moving_since or now

    def is_steady(self, slot: Slot) -> bool:
        return slot in self._histories and self._histories[slot].steady

    def is_ticking(self, slot: Slot) -> bool:
        return slot in self._histories and self._histories[slot].ticks > 0

    def keeps_ticking(self, slot: Slot) -> bool:
        return slot in self._histories and self._histories[slot].ticks > 1

    def rest_needed(self, slot: Slot) -> float:
        """How long it must hold still for that to be more than a pause between two ticks."""
        return max(STEADY_SECONDS, 1.5 * self._histories[slot].period) if self.is_ticking(slot) else 0

    def is_background(self, slot: Slot, before: Screen, after: Screen) -> bool:
        """Whether this slot's change says nothing of the page being in motion."""
        was, now = looks_of(before).get(slot), looks_of(after).get(slot)
        history = self._histories.get(slot)
        if was is None or now is None or history is None:
            return False
        endless = history.moving_since is not None and history.since - history.moving_since > _ENDLESS_SECONDS
        return (
            endless or now.differs_in_digits(was) or (self.keeps_ticking(slot) and now.differs_in_place(was))
        )
