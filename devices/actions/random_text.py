"""Typing a made-up value."""

from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from devices.actions.base import Action
from devices.actions.keyboard import Type
from devices.errors import StepFailed
from devices.made_up import USUAL_LENGTH, Kind, made_up
from devices.screen.text import quoted
from devices.selectors.matching import Match
from devices.selectors.selector import Selector

if TYPE_CHECKING:
    from devices.session.step import Step

_LONGEST = 4000


class TypeRandom(Action):
    """Type a made-up value, which is new each time."""

    verb = "type_random"
    short = "kind"
    aims = "type"
    for_model = False
    names = ("kind",)

    into: Selector | None = Field(None, description="The field; else the focused one.")
    kind: Kind = Field(
        "text", description="`text`, `number`, `email`, `name`, `city`, `country` or `colour`."
    )
    length: int | None = Field(
        None,
        ge=1,
        le=_LONGEST,
        description=f"Of `text` or a `number`, up to {_LONGEST:,}; else {USUAL_LENGTH}.",
    )
    append: bool = Field(False, description="Keep what the field holds, and add to its end.")

    @model_validator(mode="after")
    def _check_length(self) -> Self:
        if self.length is not None and self.kind not in ("text", "number"):
            raise ValueError("only `text` and `number` have a `length`")
        return self

    def run(self, step: "Step") -> None:
        text = made_up(self.kind, self.length or USUAL_LENGTH)
        Type(into=self.into, text=text, append=self.append).run(step)
        # Masked first, since a secret that is cut short would not be known.
        typed = quoted(step.secrets.mask(text))
        if step.mismatch is not None:
            raise StepFailed(f"The field shows {quoted(step.secrets.mask(step.mismatch))}, and not {typed}.")
        step.note(f"Typed {typed}.")

    def sentence(self, target: Match | None = None) -> str:
        return f"Type a random {self.kind}" + (f" into {self.target_name(target)}" if self.into else "")
