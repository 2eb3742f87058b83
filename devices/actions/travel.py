"""Moving the simulated location along a route."""

import math
import time
from functools import partial
from itertools import pairwise
from typing import TYPE_CHECKING, Self

from pydantic import Field, model_validator

from devices.abilities import Place
from devices.actions.base import Action
from devices.actions.switches import Location, place_of
from devices.selectors.matching import Match

if TYPE_CHECKING:
    from devices.session.step import Step

_EARTH_RADIUS = 6_371_000
_MOST_PLACES = 1000
_LONGEST_SECONDS = 3600
_FIX_SECONDS = 1


class Travel(Action):
    """Move the simulated location along a route, with a fix each second, for up to an hour."""

    verb = "travel"
    short = "through"
    for_model = False
    names = ("through",)

    through: list[Location] = Field(
        min_length=1, max_length=_MOST_PLACES, description='The places in order, each as `"59.9, 10.7"`.'
    )
    speed: float = Field(4, gt=0, description="In metres a second.")

    @model_validator(mode="after")
    def _check_route(self) -> Self:
        if "off" in self.through:
            raise ValueError("`off` is no place; end the simulation with `device: {location: off}`")
        if sum(_metres(*leg) for leg in pairwise(self._places())) > self.speed * _LONGEST_SECONDS:
            raise ValueError("this route takes over an hour; shorten it, or raise `speed`")
        return self

    def run(self, step: "Step") -> None:
        move, places = partial(step.driver.change_setting, "location"), self._places()
        for start, end in pairwise(places):
            seconds, began, elapsed = _metres(start, end) / self.speed, time.monotonic(), 0.0
            while elapsed < seconds:
                step.assist(None, partial(move, _between(start, end, elapsed / seconds)), must_arrive=True)
                due = min(elapsed + _FIX_SECONDS, seconds)
                step.pause(began + due - time.monotonic())
                # A slow phone gets fewer fixes, and keeps the speed.
                elapsed = max(due, time.monotonic() - began)
        step.send(partial(move, places[-1]), needs_answer=False)

    def sentence(self, target: Match | None = None) -> str:
        return f"Travel from {self.through[0]} to {self.through[-1]}"

    def _places(self) -> list[Place]:
        return [place for text in self.through if (place := place_of(text))]


def _metres(start: Place, end: Place) -> float:
    north1, east1, north2, east2 = map(math.radians, (*start, *end))
    across = math.cos(north1) * math.cos(north2) * math.sin((east2 - east1) / 2) ** 2
    return 2 * _EARTH_RADIUS * math.asin(min(1, math.sqrt(math.sin((north2 - north1) / 2) ** 2 + across)))


def _between(start: Place, end: Place, share: float) -> Place:
    """The short way round, which may cross the date line."""
    east = math.remainder(end.longitude - start.longitude, 360)
    latitude = start.latitude + (end.latitude - start.latitude) * share
    return Place(latitude, math.remainder(start.longitude + east * share, 360))
