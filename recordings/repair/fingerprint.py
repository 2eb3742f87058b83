"""What the recorder keeps of a target beyond its selector."""

from typing import Any, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from devices.errors import InvalidInput
from devices.screen.model import Element, Screen
from devices.screen.text import quoted
from recordings.repair.likeness import likeness
from recordings.repair.page import Page
from recordings.repair.survey import survey_of
from recordings.repair.traits import Traits

_MOST_RIVALS = 4


class Fingerprint(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid")

    version: Literal[1]
    target: Traits
    rivals: tuple[Traits, ...] = Field(default=(), max_length=_MOST_RIVALS)
    """The elements of its screen that were most like it, and so must not be taken for it."""
    page: Page

    def written(self) -> dict[str, Any]:
        """Plain data, for JSON."""
        return self.model_dump(mode="json", exclude_defaults=True)

    @classmethod
    def read(cls, data: object) -> "Fingerprint":
        try:
            return cls.model_validate(data)
        except ValidationError as error:
            first = error.errors()[0]
            if first["loc"] == ("version",):
                cause = "was not written by this version of Tapdeck"
            else:
                where = ".".join(map(str, first["loc"])) or "the top"
                cause = f"is damaged at {quoted(where)} ({first['msg']})"
            raise InvalidInput(f"A target's fingerprint {cause}; record the step again.") from None


def fingerprint(screen: Screen, element: Element) -> Fingerprint:
    """Of the element, or of the control that it is part of."""
    survey = survey_of(screen)
    subject = survey.subject_of(element)
    target = survey.traits.get(subject) or survey.describe(subject)
    others = [survey.traits[other] for other in survey.resembling(target) if other is not subject]
    others.sort(key=lambda other: -likeness(target, other, survey.aspect, survey.aspect))
    rivals = tuple(others[:_MOST_RIVALS])
    return Fingerprint(version=1, target=target, rivals=rivals, page=Page.around(survey, subject))
