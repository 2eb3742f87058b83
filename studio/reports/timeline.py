"""Where each run, and in a short suite each step, lies on its phone's lane."""

from dataclasses import dataclass

from studio.reports.records import SuiteRecord

_MOST_STEPS_DRAWN = 400


@dataclass(frozen=True)
class Span:
    anchor: str
    label: str
    status: str
    seconds: float
    left: float
    """In per cent of the lane, as `width` is."""
    width: float
    is_step: bool


def lanes_of(suite: SuiteRecord) -> dict[str, list[Span]]:
    timed = [
        (f"run-{number}-{attempt}", run)
        for number, last in enumerate(suite.runs, 1)
        for attempt, run in enumerate(last.tries, 1)
        if run.seconds
    ]
    if not timed:
        return {}
    zero, scale = min(run.started for _, run in timed), 100 / suite.seconds
    with_steps = sum(len(run.steps) for _, run in timed) <= _MOST_STEPS_DRAWN
    lanes: dict[str, list[Span]] = {}
    for anchor, run in timed:
        lane, left = lanes.setdefault(run.device, []), (run.started - zero) * scale
        lane.append(Span(anchor, run.name, run.status, run.seconds, left, run.seconds * scale, False))
        for number, step in enumerate(run.steps, 1):
            if step.seconds and (with_steps or step.status in ("failed", "repaired")):
                place = left + step.started * scale, step.seconds * scale
                lane.append(Span(f"{anchor}-{number}", step.step, step.status, step.seconds, *place, True))
    return dict(sorted(lanes.items()))
