"""`repeat`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from devices.errors import StepFailed
from devices.selectors.selector import Selector
from recordings.document import Node
from recordings.fields import map_of, plain, validated
from recordings.scope import Scope
from recordings.steps.base import Following, Step, check_steps
from recordings.steps.condition import Condition, condition_of
from recordings.steps.shapes import CONDITION, STEPS, Schema, keys_of, map_schema

if TYPE_CHECKING:
    from recordings.loading import Loader
    from recordings.player import Player

MOST_TIMES = 1000


class _Count(BaseModel):
    model_config = ConfigDict(defer_build=True)

    times: int = Field(ge=1, le=MOST_TIMES)


@dataclass(frozen=True, kw_only=True)
class Repeat(Step):
    """Run `steps` a number of `times`, or `while` a condition holds but at most that often."""

    verb = "repeat"
    companions = ("steps",)

    times: int
    condition: Condition | None
    steps: Sequence[Step]

    @classmethod
    def parse(cls, node: Node, loader: "Loader", **common: Any) -> Self:
        outer = map_of(node, "A step")
        own = outer["repeat"]
        keys = map_of(own, "`repeat`", ("times", "while", "steps")) if own.key_lines else {"times": own}
        if "times" not in keys:
            raise own.error("`repeat` needs `times`, which with `while` is the most that it may take.")
        if ("steps" in keys) == ("steps" in outer):
            raise node.error("`repeat` needs one list of `steps`.")
        count = validated(_Count, {"times": plain(keys["times"], "times")}, keys["times"], "times")
        condition = condition_of(keys["while"], "while") if "while" in keys else None
        steps = loader.steps((keys | outer)["steps"], "steps")
        return cls(times=count.times, condition=condition, steps=steps, **common)

    @classmethod
    def schema(cls) -> dict[str, Schema]:
        keys = keys_of(_Count) | {"while": CONDITION, "steps": STEPS}
        return {"repeat": {"anyOf": [keys["times"], map_schema(keys, "times")]}, "steps": STEPS}

    @property
    def rounds(self) -> int:
        return self.times

    def names(self) -> set[str]:
        return super().names() | (self.condition.names() if self.condition else set())

    def body(self) -> dict[str, Any]:
        condition = self.condition
        return {"repeat": {"times": self.times, "while": condition.written()} if condition else self.times}

    def blocks(self) -> dict[str, Sequence[Step]]:
        return {"steps": self.steps}

    def check(self, scope: Scope) -> None:
        if self.condition is not None:
            with self.blamed():
                self.condition.check(scope)
        check_steps(self.steps, scope)

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        def goes_on() -> bool:
            return self.condition is None or self.condition.holds(player.session, scope, 0)

        for left in reversed(range(self.times)):
            if not goes_on():
                return
            is_last = not left and self.condition is None
            player.play_steps(
                self.steps, self.within(scope), following if is_last else lambda: self.needs(scope)
            )
        if self.condition is not None and goes_on():
            raise StepFailed(
                f"The condition still holds after {self.times} times, the most that `times` allows."
            )

    def needs(self, scope: Scope) -> Selector | None:
        return None if self.condition else self.steps[0].needs(scope)
