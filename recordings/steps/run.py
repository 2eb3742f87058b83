"""`run`."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Self

from devices.selectors.selector import Selector
from recordings.document import Node
from recordings.fields import map_of, template_of
from recordings.macro import Macro
from recordings.scope import Scope
from recordings.steps.base import Following, Step, check_steps
from recordings.steps.shapes import TEXT, Schema, map_schema

if TYPE_CHECKING:
    from recordings.loading import Loader
    from recordings.player import Player


@dataclass(frozen=True, kw_only=True)
class Run(Step):
    """Run another `macro`, `with` values for its parameters."""

    verb = "run"

    file: str
    macro: Macro
    given: Mapping[str, str]

    @classmethod
    def parse(cls, node: Node, loader: "Loader", **common: Any) -> Self:
        own = map_of(node, "A step")["run"]
        keys = map_of(own, "`run`", ("macro", "with")) if isinstance(own.value, dict) else {"macro": own}
        if "macro" not in keys:
            raise own.error("`run` needs `macro`, the file to run.")
        file = template_of(keys["macro"], "macro")
        macro = loader.sub_macro(file, keys["macro"])
        values = map_of(keys["with"], "`with`") if "with" in keys else {}
        for name in values:
            if refusal := macro.refusal_of(name):
                raise keys["with"].error(refusal, name)
        given = {name: template_of(value, name) for name, value in values.items()}
        return cls(file=file, macro=macro, given=given, **common)

    @cached_property
    def size(self) -> int:
        return 1 + self.macro.size

    @cached_property
    def most_runs(self) -> int:
        return 1 + sum(step.most_runs for step in self.macro.all_steps)

    @classmethod
    def schema(cls) -> dict[str, Schema]:
        values = {"type": "object", "additionalProperties": TEXT}
        return {"run": {"anyOf": [TEXT, map_schema({"macro": TEXT, "with": values}, "macro")]}}

    def body(self) -> dict[str, Any]:
        return {"run": {"macro": self.file, "with": dict(self.given)} if self.given else self.file}

    def check(self, scope: Scope) -> None:
        with self.blamed():
            given = self._filled(scope)
        check_steps(self.macro.steps_to_check, scope.enter(self.macro, given))

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        player.play_macro(self.macro, self._enter(scope), following)

    def needs(self, scope: Scope) -> Selector | None:
        return self.macro.all_steps[0].needs(self._enter(scope))

    def _enter(self, scope: Scope) -> Scope:
        return self.within(scope).enter(self.macro, self._filled(scope))

    def _filled(self, scope: Scope) -> dict[str, str]:
        return {name: scope.text(value) for name, value in self.given.items()}
