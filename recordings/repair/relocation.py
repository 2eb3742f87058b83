"""Finding the element that clearly is a fingerprint's, or none."""

from dataclasses import dataclass

from devices.screen.model import Element, Screen
from devices.screen.text import quoted
from recordings.repair.fingerprint import Fingerprint
from recordings.repair.likeness import likeness, objection
from recordings.repair.survey import Survey, survey_of
from recordings.repair.traits import Traits

_ENOUGH = 6.0
_CLEAR_LEAD = 1.5
_LEAD_OVER_RIVALS = 0.5
_MOST_NEAREST = 3
_WORTH_NAMING = 2.0


@dataclass(frozen=True)
class Candidate:
    element: Element
    name: str
    """For a sentence, such as: button “Add” by “Wool socks”."""
    doubt: str
    """Why it was not taken, such as: it belongs to another row."""

    def __str__(self) -> str:
        return f"{self.name} ({self.doubt})"


@dataclass(frozen=True)
class Relocation:
    element: Element | None
    nearest: tuple[Candidate, ...] = ()
    """If there is no element, those that came closest, best first."""


def relocate(recorded: Fingerprint, screen: Screen) -> Relocation:
    survey = survey_of(screen)
    points = {
        element: likeness(recorded.target, survey.traits[element], recorded.page.aspect, survey.aspect)
        for element in survey.resembling(recorded.target)
    }
    ranked = sorted((e for e in points if points[e] >= _WORTH_NAMING), key=lambda e: -points[e])
    doubts = {element: _doubt(recorded, survey, element, points[element]) for element in ranked}
    possible = [element for element in ranked if doubts[element] is None]
    otherwise = "too little is the same"
    if possible and points[best := possible[0]] >= _ENOUGH:
        if all(points[best] - points[other] >= _CLEAR_LEAD for other in possible[1:]):
            return Relocation(best)
        otherwise = "another is as likely"
    nearest = ranked[:_MOST_NEAREST]
    return Relocation(
        None, tuple(Candidate(e, name_of(survey.traits[e]), doubts[e] or otherwise) for e in nearest)
    )


def name_of(traits: Traits) -> str:
    """What to call an element in a sentence."""
    called = quoted(traits.name) if traits.name else traits.id and f"#{traits.id}"
    by = f"by {quoted(traits.anchor)}" if traits.anchor and (traits.repeated or traits.in_list) else ""
    return " ".join(filter(None, ("text" if traits.role == "group" else traits.role, called, by)))


def _doubt(recorded: Fingerprint, survey: Survey, element: Element, points: float) -> str | None:
    target, page, candidate = recorded.target, recorded.page, survey.traits[element]
    if reason := objection(target, candidate):
        return reason
    if page.had(candidate, target) or any(
        likeness(rival, candidate, page.aspect, survey.aspect) > points - _LEAD_OVER_RIVALS
        and not objection(rival, candidate)
        for rival in recorded.rivals
    ):
        return "it was there before, as another element"
    return None if page.is_shown(survey, element) else "this is another page"
