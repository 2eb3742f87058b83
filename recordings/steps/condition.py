"""What `if` and `while` can ask."""

import re
import time
from dataclasses import dataclass, replace

from pydantic import BaseModel, ConfigDict, Field

from devices.screen.model import Platform
from devices.selectors.selector import Selector
from devices.session.session import Session
from recordings.document import Node
from recordings.fields import map_of, plain, text_of, validated
from recordings.scope import Scope
from recordings.steps.expression.evaluation import Evaluation
from recordings.steps.expression.reading import check_names, expression_of
from recordings.steps.expression.syntax import Term

_POLL_SECONDS = 0.1
_LABEL = re.compile(r"(?!not\b)(?!.*\b(?:and|or|in)\b)\w+( \w+)+[.!?]?")


class PhoneState(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    see: Selector | None = Field(None, description="What must show.")
    not_see: Selector | None = Field(None, description="What must not show.")
    platform: Platform | None = Field(None, description="The kind of phone.")

    def holds(self, session: Session, wait: float) -> bool:
        """Decided on a settled screen. It has `wait` seconds to come true."""
        deadline = time.monotonic() + wait
        if self.see is not None and not session.sees(self.see, wait):
            return False
        while self.not_see is not None and session.sees(self.not_see):
            if time.monotonic() >= deadline:
                return False
            session.pause(_POLL_SECONDS)
        return True


@dataclass(frozen=True)
class Condition:
    """Everything that is given must hold."""

    phone: PhoneState
    that: Term | None

    def written(self) -> object:
        written = self.phone.model_dump(exclude_defaults=True)
        if self.that is None:
            return written
        return written | {"that": self.that.source} if written else self.that.source

    def names(self) -> set[str]:
        return set(self.that.names() if self.that else ())

    def check(self, scope: Scope) -> None:
        scope.filled(self.phone)
        if self.that is not None:
            check_names(self.that, scope)

    def is_certain_on(self, platform: Platform) -> bool:
        return self.that is None and self.phone == PhoneState(platform=platform)

    def holds(self, session: Session, scope: Scope, wait: float) -> bool:
        if self.phone.platform not in (None, session.driver.info.platform):
            return False
        if self.that is not None and not Evaluation(self.that, scope, session.secrets.mask).holds:
            return False
        return scope.filled(self.phone).holds(session, wait)


def condition_of(node: Node, key: str) -> Condition:
    if not isinstance(node.value, dict):
        if _LABEL.fullmatch(text := text_of(node, key)):
            raise node.error(f"`{key}` needs an expression; to look for a label, write {{see: {text}}}.")
        return Condition(PhoneState(), expression_of(node, key))
    keys = dict(map_of(node, f"`{key}`", (*PhoneState.model_fields, "that")))
    if not keys:
        raise node.error(f"`{key}` needs an expression, {{see: …}}, {{not_see: …}} or {{platform: …}}.")
    that = expression_of(keys.pop("that"), "that") if "that" in keys else None
    return Condition(validated(PhoneState, plain(replace(node, value=keys), key), node, key), that)
