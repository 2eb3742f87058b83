"""What `if` and `while` can ask."""

import time

from pydantic import BaseModel, ConfigDict

from devices.screen.model import Platform
from devices.selectors.selector import Selector
from devices.session.session import Session
from recordings.document import Node
from recordings.fields import plain, validated

_POLL_SECONDS = 0.1


class Condition(BaseModel):
    """Everything that is given must hold."""

    model_config = ConfigDict(frozen=True, extra="forbid", defer_build=True)

    see: Selector | None = None
    not_see: Selector | None = None
    platform: Platform | None = None

    def written(self) -> dict[str, object]:
        return self.model_dump(exclude_defaults=True)

    def holds(self, session: Session, wait: float) -> bool:
        """Decided on a settled screen. It has `wait` seconds to come true."""
        deadline = time.monotonic() + wait
        if self.platform not in (None, session.driver.info.platform):
            return False
        if self.see is not None and not session.sees(self.see, wait):
            return False
        while self.not_see is not None and session.sees(self.not_see):
            if time.monotonic() >= deadline:
                return False
            session.pause(_POLL_SECONDS)
        return True


def condition_of(node: Node, key: str) -> Condition:
    if not (isinstance(node.value, dict) and node.value):
        raise node.error(
            f"`{key}` needs {{see: …}}, {{not_see: …}} or {{platform: …}}; "
            "an expression is not supported by this version of Tapdeck."
        )
    return validated(Condition, plain(node, key), node, key)
