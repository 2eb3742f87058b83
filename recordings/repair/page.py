"""Whether a screen is still the page on which an element was recorded."""

from typing import Annotated

from pydantic import BaseModel, ConfigDict, Field

from devices.screen.model import Element, Layer
from recordings.repair.anchors import is_title
from recordings.repair.survey import Survey, mark
from recordings.repair.traits import Text, Traits
from recordings.repair.wording import Wording, compare

_MOST_MARKED = 48
_HEAD = 8
"""A title is among a window's first so many elements."""

Marks = Annotated[str, Field(pattern=r"^([0-9a-f]{8}( |$))*$", max_length=9 * _MOST_MARKED)]


class Page(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    aspect: float = Field(ge=0, allow_inf_nan=False)
    """The screen's height over its width."""
    title: Text = ""
    names: Marks = ""
    ids: Marks = ""
    """Checksums of the names and ids of the other elements around the target."""

    @classmethod
    def around(cls, survey: Survey, target: Element) -> "Page":
        near = survey.around(target, _MOST_MARKED)
        others = [survey.traits[e] for e in near if e is not target and e.window is target.window]
        return cls(
            aspect=round(survey.aspect, 3),
            title=_title(survey, target),
            names=" ".join(dict.fromkeys(mark(other.name) for other in others if other.name)),
            ids=" ".join(dict.fromkeys(mark(other.id) for other in others if other.id)),
        )

    def had(self, candidate: Traits, target: Traits) -> bool:
        """Whether the candidate was already there beside the target, under its own name or id."""
        if candidate.id and candidate.id != target.id and mark(candidate.id) in self.ids:
            return True
        renamed = compare(candidate.name, target.name) is not Wording.SAME
        return renamed and bool(candidate.name) and mark(candidate.name) in self.names

    def is_shown(self, survey: Survey, candidate: Element) -> bool:
        names, ids = _kept(self.names, survey.names), _kept(self.ids, survey.ids)
        title = _title(survey, candidate)
        if not (self.title and title):
            return max(names, ids) >= 0.4
        wording = compare(self.title, title)
        if wording >= Wording.REWORDED:
            return True
        if mark(self.title) in survey.names:
            return max(names, ids) >= 0.4
        return wording is not Wording.CONTRARY and (names >= 0.7 or (ids >= 0.7 and names >= 0.4))


def _kept(marks: str, present: set[str]) -> float:
    recorded = marks.split()
    return sum(each in present for each in recorded) / len(recorded) if recorded else 0


def _title(survey: Survey, element: Element) -> str:
    """The first plain text of its window."""
    root = element.window.root
    if root.window.layer is Layer.SYSTEM_BAR:
        return ""
    head = (e for e in survey.around(root, 2 * _HEAD) if e.window is root.window and not e.is_control)
    texts = (survey.traits[e] for e in head if e.role in ("text", "group"))
    return next((text.name for text in texts if is_title(text.name)), "")
