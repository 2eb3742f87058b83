"""Whether a screen is still the page on which an element was recorded."""

from collections.abc import Iterable
from functools import lru_cache
from itertools import islice
from typing import Annotated, NamedTuple

from pydantic import BaseModel, ConfigDict, Field
from rapidfuzz.fuzz import ratio

from devices.screen.model import Element, Layer
from recordings.repair.anchors import is_title
from recordings.repair.places import for_place
from recordings.repair.survey import Survey, mark
from recordings.repair.traits import Place, Text, Traits
from recordings.repair.wording import Wording, compare

_MOST_MARKED = 48
_MOST_FIXTURES = 10
_IN_PLACE = 3
"""Points, of the 4 for the very same place and size."""
_HEAD = 8
"""A title is among a window's first so many elements."""
_SOME, _HALF, _MOST = 1 / 3, 0.5, 0.7
_FEW, _MANY = 3, 6
_RETOUCHED = 90
"""Per cent of a title's characters that stay."""
_TITLE_ZONE = 0.4
"""Of the screen's height; a dialog's title can be anywhere."""

Marks = Annotated[str, Field(pattern=r"^([0-9a-f]{8}( |$))*$", max_length=9 * _MOST_MARKED)]


class Page(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    aspect: float = Field(ge=0, allow_inf_nan=False)
    """The screen's height over its width."""
    title: Text = ""
    names: Marks = ""
    ids: Marks = ""
    """Checksums of the names and ids of the other elements around the target."""
    fields: Marks = ""
    """Those of the names that belong to fields."""
    fixtures: tuple[tuple[Text, Place], ...] = Field(default=(), max_length=_MOST_FIXTURES)
    """Kinds and places, which outlast content and ids, of those that scroll with it and are in no row."""

    @classmethod
    def around(cls, survey: Survey, target: Element) -> "Page":
        near = [
            e for e in survey.around(target, _MOST_MARKED) if e is not target and e.window is target.window
        ]
        near.sort(key=lambda e: abs(e.position - target.position))
        others = [survey.traits[e] for e in near]
        scroller = _scroller(target)
        fixed = (survey.traits[e] for e in near if not survey.traits[e].in_list and _scroller(e) is scroller)
        return cls(
            aspect=round(survey.aspect, 3),
            title=_title(survey, target.window.root),
            names=_marks(other.name for other in others),
            ids=_marks(other.id for other in others),
            fields=_marks(other.name for other in others if other.role == "field"),
            fixtures=tuple((other.kind, other.box) for other in islice(fixed, _MOST_FIXTURES)),
        )

    def had(self, candidate: Traits, target: Traits) -> bool:
        """Whether the candidate was already there beside the target, under its own name or id."""
        if candidate.id and candidate.id != target.id and mark(candidate.id) in self.ids:
            return True
        renamed = compare(candidate.name, target.name) is not Wording.SAME
        return renamed and bool(candidate.name) and mark(candidate.name) in self.names

    def is_shown(self, survey: Survey, candidate: Element) -> bool:
        # The steps of a form share their title and buttons, but ask for different things.
        if self.fields and survey.has_named_fields and not _kept(self.fields, survey.names).found:
            return False
        names, ids = _kept(self.names, survey.names), _kept(self.ids, survey.ids)
        if not (self.names or self.around(survey, candidate).names):
            return True
        some_is_kept = max(names.share, ids.share) >= _SOME or self._is_laid_out(survey, _FEW)
        title = _title(survey, candidate.window.root)
        if not (self.title and title) or (self.title != title and mark(self.title) in survey.names):
            return some_is_kept
        wording = compare(self.title, title)
        if wording is Wording.CONTRARY or wording >= Wording.REWORDED:
            return wording is not Wording.CONTRARY
        if wording is Wording.EXTENDED or ratio(self.title, title) >= _RETOUCHED:
            return some_is_kept
        # Two questions share their OK and Cancel, so a new title needs more than those to stay.
        return (
            (names.found >= _FEW and names.share >= _MOST)
            or (names.found >= _MANY and names.share >= _HALF)
            or (ids.found >= _MANY and ids.share >= _MOST)
            or (names.found >= _FEW and names.share >= _SOME and self._is_laid_out(survey, _MANY))
        )

    def _is_laid_out(self, survey: Survey, least: int) -> bool:
        """Whether most fixtures, and at least so many, have one of their kind in their place."""
        found: set[Element] = set()
        for kind, place in self.fixtures:
            points = {
                e: for_place(place, survey.traits[e].box, self.aspect, survey.aspect)
                for e in survey.level_with(place)
                if survey.traits[e].kind == kind and e not in found
            }
            if max(points.values(), default=0) >= _IN_PLACE:
                found.add(max(points, key=points.__getitem__))
        return len(found) >= max(least, _MOST * len(self.fixtures))


def _scroller(element: Element) -> Element | None:
    return next((parent for parent in element.ancestors() if parent.role in ("list", "web")), None)


def _marks(texts: Iterable[str]) -> str:
    return " ".join(dict.fromkeys(map(mark, filter(None, texts))))


class _Kept(NamedTuple):
    found: int
    share: float


def _kept(marks: str, present: set[str]) -> _Kept:
    recorded = marks.split()
    found = sum(each in present for each in recorded)
    return _Kept(found, found / max(1, len(recorded)))


@lru_cache(maxsize=4)
def _title(survey: Survey, root: Element) -> str:
    """The first plain text of a window."""
    if root.window.layer is Layer.SYSTEM_BAR:
        return ""
    head = (e for e in survey.around(root, 2 * _HEAD) if e.window is root.window and not e.is_control)
    texts = (survey.traits[e] for e in head if e.role in ("text", "group"))
    # A feed's first headline shares its id with the next.
    texts = (text for text in texts if not (text.in_list and text.id and not text.own_ids))
    lowest = _TITLE_ZONE if root.window.layer is Layer.APP else 1
    return next((text.name for text in texts if is_title(text.name) and text.box[1] < lowest), "")
