"""What a start in the middle of a macro must be told, since the steps before it will not run."""

from collections.abc import Mapping

from devices.actions.checks import Read
from devices.screen.model import Platform
from recordings.debugging.script import Key, Script
from recordings.scope import UNREAD, Numeral, Scope, Supplies
from recordings.steps.action import ActionStep
from recordings.steps.base import check_steps


class _Missed(str):
    """Marks a value of a step that was left out, until a later step sets it again."""


def missed_values(
    script: Script, key: Key, params: Mapping[str, str], platform: Platform
) -> dict[str, type[str]]:
    """Each name that the rest needs and the steps left out would have read or made up, and its kind."""
    left_out, played = script.around(key)
    scope = Scope(Supplies(lambda name: name), platform).enter(script.macro, params)
    given = dict(scope.values)
    check_steps(left_out, scope)
    kinds: dict[str, type[str]] = dict.fromkeys(
        (name for name, value in scope.values.items() if value is not given.get(name)), str
    )
    for step in left_out:
        if isinstance(step, ActionStep) and isinstance(step.action, Read):
            kinds[step.action.into] = Numeral if step.action.kind == "number" else str
    scope.values.update(dict.fromkeys(kinds, _Missed(UNREAD)))
    made_up = {name for step in left_out for name in step.names() if name.startswith("random.")}
    needed: dict[str, type[str]] = {}
    for step in played:
        for name in sorted(step.names()):
            if name in made_up or isinstance(scope.values.get(name), _Missed):
                needed[name] = kinds.get(name, str)
        step.check(scope)
    return needed
