"""`retry`."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, Self

from pydantic import BaseModel, ConfigDict, Field

from devices.errors import StepFailed
from devices.selectors.selector import Selector
from recordings.document import Node
from recordings.fields import map_of, plain, validated
from recordings.scope import Scope
from recordings.steps.base import Following, Step, check_steps
from recordings.steps.failure import Halted
from recordings.steps.shapes import STEPS, Schema, keys_of, map_schema

if TYPE_CHECKING:
    from recordings.loading import Loader
    from recordings.player import Player

MOST_RETRIES = 10


class _Policy(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    times: int = Field(1, ge=1, le=MOST_RETRIES, description="How many attempts may follow the first.")
    after_risky: bool = Field(False, description="Try again even if a risky step was sent.")


@dataclass(frozen=True, kw_only=True)
class Retry(Step):
    """Run `steps` again if one of them fails. A run that needed this is reported as flaky."""

    verb = "retry"
    companions = ("steps",)

    policy: _Policy
    steps: Sequence[Step]

    @classmethod
    def parse(cls, node: Node, loader: "Loader", **common: Any) -> Self:
        outer = map_of(node, "A step")
        own = outer["retry"]
        if isinstance(own.value, dict):
            keys = dict(map_of(own, "`retry`", (*_Policy.model_fields, "steps")))
        else:
            keys = {"steps" if isinstance(own.value, list) else "times": own} if own.value else {}
        if ("steps" in keys) == ("steps" in outer):
            raise node.error("`retry` needs one list of `steps`.")
        steps = loader.steps(keys.pop("steps") if "steps" in keys else outer["steps"], "steps")
        rest = replace(own, value=keys)
        return cls(policy=validated(_Policy, plain(rest, "retry"), rest, "retry"), steps=steps, **common)

    @classmethod
    def schema(cls) -> dict[str, Schema]:
        keys = keys_of(_Policy) | {"steps": STEPS}
        forms = (keys["times"], map_schema(keys))
        return {"retry": {"anyOf": [*forms, STEPS, {"type": "null"}]}, "steps": STEPS}

    def body(self) -> dict[str, Any]:
        return {"retry": self.policy.model_dump() if self.policy.after_risky else self.policy.times}

    def blocks(self) -> dict[str, Sequence[Step]]:
        return {"steps": self.steps}

    @property
    def rounds(self) -> int:
        return 1 + self.policy.times

    def check(self, scope: Scope) -> None:
        check_steps(self.steps, scope)

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        risky_before, values = player.risks_taken, dict(scope.values)
        failures: list[StepFailed] = []
        while failure := player.attempt(self.steps, self.within(scope), following):
            if isinstance(failure, Halted):
                raise failure
            failures.append(failure)
            if len(failures) == self.rounds:
                raise StepFailed(f"All {self.rounds} attempts failed. The last: {failure}")
            if player.risks_taken > risky_before and not self.policy.after_risky:
                raise StepFailed(
                    f"{failure} It was not tried again, as a risky step was sent; `after_risky` allows that."
                )
            scope.values.update(values)
        if failures:
            player.flaky.append(
                f"The `retry` on line {self.line} needed {len(failures) + 1} attempts. "
                f"The first: {failures[0]}"
            )

    def needs(self, scope: Scope) -> Selector | None:
        return self.steps[0].needs(scope)
