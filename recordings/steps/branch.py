"""`if`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from recordings.document import Node
from recordings.fields import map_of
from recordings.scope import Scope
from recordings.steps.base import Following, Step, check_steps
from recordings.steps.condition import Condition, condition_of
from recordings.steps.shapes import CONDITION, STEPS, Schema

if TYPE_CHECKING:
    from recordings.loading import Loader
    from recordings.player import Player


@dataclass(frozen=True, kw_only=True)
class If(Step):
    """Run `then` if a condition holds, and `else` if not."""

    verb = "if"
    companions = ("then", "else")

    condition: Condition
    then: Sequence[Step]
    otherwise: Sequence[Step]

    @classmethod
    def parse(cls, node: Node, loader: "Loader", **common: Any) -> Self:
        keys = map_of(node, "A step")
        if misplaced := [key for key in cls.companions if key in keys["if"].key_lines]:
            raise keys["if"].error(
                f"`{misplaced[0]}` is inside the condition; line it up with `if`.", misplaced[0]
            )
        condition = condition_of(keys["if"], "if")
        if "then" not in keys:
            raise node.error("`if` needs `then`, lined up with it, and a list of steps.")
        then = loader.steps(keys["then"], "then")
        otherwise = loader.steps(keys["else"], "else") if "else" in keys else ()
        return cls(condition=condition, then=then, otherwise=otherwise, **common)

    @classmethod
    def schema(cls) -> dict[str, Schema]:
        return {"if": {"allOf": [CONDITION]}, "then": STEPS, "else": STEPS}

    def names(self) -> set[str]:
        return super().names() | self.condition.names()

    def body(self) -> dict[str, Any]:
        return {"if": self.condition.written()}

    def blocks(self) -> dict[str, Sequence[Step]]:
        return {"then": self.then} | ({"else": self.otherwise} if self.otherwise else {})

    def check(self, scope: Scope) -> None:
        with self.blamed():
            self.condition.check(scope)
        platform, wanted, defined = scope.platform, self.condition.phone.platform, dict(scope.values)
        if platform is None or wanted in (None, platform):
            check_steps(self.then, replace(scope, platform=wanted or platform))
        if platform is None or not self.condition.is_certain_on(platform):
            check_steps(self.otherwise, replace(scope, values=defined))
            scope.values.update(defined | scope.values)

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        holds = self.condition.holds(player.session, scope, self.settings.timeout or 0)
        player.report(self, "passed")
        # The timeout was for the condition.
        inner = replace(self.within(scope), timeout=scope.timeout)
        player.skip(() if holds else self.then)
        player.play_steps(self.then if holds else self.otherwise, inner, following)
        player.skip(self.otherwise if holds else ())
