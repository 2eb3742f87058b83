"""Every kind of step that is not an action, by its verb."""

from recordings.steps.base import Step
from recordings.steps.branch import If
from recordings.steps.repeat import Repeat
from recordings.steps.run import Run

KINDS: dict[str, type[Step]] = {kind.verb: kind for kind in (If, Repeat, Run)}
