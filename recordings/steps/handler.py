"""An entry of `interruptions`: one action, and the prompt that calls for it."""

from dataclasses import dataclass
from typing import Any

from devices.selectors.selector import Selector
from devices.session.interruptions import Interruption
from recordings.scope import Scope
from recordings.steps.action import ActionStep


@dataclass(frozen=True, kw_only=True)
class Handler(ActionStep):
    when: Selector

    def body(self) -> dict[str, Any]:
        return super().body() | {"when": self.when.written()}

    def check(self, scope: Scope) -> None:
        super().check(scope)
        with self.blamed():
            scope.filled(self.when)

    def interruption(self, scope: Scope) -> Interruption:
        return Interruption(scope.filled(self.when), self.ready(scope))
