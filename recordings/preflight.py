"""Checking, before the first step, everything about a run that needs no phone."""

from collections.abc import Mapping

from devices.errors import InvalidInput
from devices.screen.model import Platform
from recordings.macro import Macro
from recordings.scope import FindSecret, Scope, Supplies
from recordings.steps.base import check_steps


def preflight(
    macro: Macro, params: Mapping[str, str], find_secret: FindSecret, platform: Platform | None
) -> None:
    """Raises `InvalidInput` for a value that is missing or unknown, or a step that the platform cannot do."""
    check_run(macro, params, Scope(Supplies(find_secret), platform))


def check_run(macro: Macro, params: Mapping[str, str], outer: Scope) -> None:
    """Afterwards the scope's supplies hold every secret that the run can need."""
    for name in params:
        if refusal := macro.refusal_of(name):
            raise InvalidInput(f"{macro.path}: {refusal}")
    check_steps(macro.steps_to_check, outer.enter(macro, params))
