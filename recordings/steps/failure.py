"""`fail`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from devices.errors import StepFailed
from recordings.document import Node
from recordings.fields import map_of, template_of
from recordings.scope import Scope
from recordings.steps.base import Following, Step
from recordings.steps.shapes import TEXT, Schema

if TYPE_CHECKING:
    from recordings.loading import Loader
    from recordings.player import Player


class Halted(StepFailed):
    """The macro says that it cannot go on, so trying again is no use."""


@dataclass(frozen=True, kw_only=True)
class Fail(Step):
    """Stop here, and fail the run with a reason."""

    verb = "fail"

    reason: str

    @classmethod
    def parse(cls, node: Node, loader: "Loader", **common: Any) -> Self:
        return cls(reason=template_of(map_of(node, "A step")["fail"], "fail"), **common)

    @classmethod
    def schema(cls) -> dict[str, Schema]:
        return {"fail": TEXT}

    def body(self) -> dict[str, Any]:
        return {"fail": self.reason}

    def check(self, scope: Scope) -> None:
        with self.blamed():
            scope.text(self.reason)

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        raise Halted(scope.text(self.reason))
