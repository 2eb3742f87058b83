"""`assert`."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

from devices.errors import StepFailed
from recordings.document import Node
from recordings.fields import map_of
from recordings.scope import Scope
from recordings.steps.base import Following, Step
from recordings.steps.expression.evaluation import Evaluation
from recordings.steps.expression.reading import check_names, expression_of
from recordings.steps.expression.syntax import Term
from recordings.steps.shapes import TEXT, Schema

if TYPE_CHECKING:
    from recordings.loading import Loader
    from recordings.player import Player


@dataclass(frozen=True, kw_only=True)
class Assert(Step):
    """Check that an expression over the variables is true."""

    verb = "assert"
    can_be_optional = True

    claim: Term

    @classmethod
    def parse(cls, node: Node, loader: "Loader", **common: Any) -> Self:
        own = map_of(node, "A step")["assert"]
        if own.key_lines.keys() & {"see", "not_see", "text", "id"}:
            raise own.error("`assert` takes an expression; check the screen with a `see` or `not_see` step.")
        return cls(claim=expression_of(own, "assert"), **common)

    @classmethod
    def schema(cls) -> dict[str, Schema]:
        return {"assert": TEXT}

    def body(self) -> dict[str, Any]:
        return {"assert": self.claim.source}

    def names(self) -> set[str]:
        return super().names() | set(self.claim.names())

    def check(self, scope: Scope) -> None:
        with self.blamed():
            check_names(self.claim, scope)

    def play(self, player: "Player", scope: Scope, following: Following) -> None:
        with self.reported(player):
            evaluation = Evaluation(self.claim, scope, player.session.secrets.mask)
            if not evaluation.holds:
                sides = evaluation.sides
                raise StepFailed(f"`{self.claim.source}` is false{': ' if sides else ''}{sides}.")
