"""What the agent hands to its caller. Secrets show by name."""

from dataclasses import dataclass
from typing import Literal

from devices.session.options import Proposal


@dataclass(frozen=True)
class AgentProposal:
    proposal: Proposal
    number: int | None
    """The target's number on `proposal.screen`."""
    observed: str
    why: str
    may_repeat: bool = False
    """A risky step on this page has not been seen to finish. Only a person may approve this one."""


@dataclass(frozen=True)
class AgentEvent:
    kind: Literal["text", "thinking", "usage", "refused", "waiting"]
    """`text` is the next piece of the model's prose. `thinking` is all that an arriving call has said so far,
    and replaces the last such. `refused` and `waiting` are sentences."""
    text: str = ""
    tokens: int = 0
    """The task's total so far."""


@dataclass(frozen=True)
class TaskResult:
    status: Literal["passed", "failed", "error"]
    """`passed` is the model's word. `error` is a stop, or a missing phone, model or secret."""
    answer: str | None = None
    error: str | None = None
    cause: BaseException | None = None
    seconds: float = 0
    tokens: int = 0
