"""Whether a target is ready for a finger, and what to say when it is not."""

import difflib
from dataclasses import dataclass

from devices.screen.cover import covers_of, reachable_part
from devices.screen.geometry import Point
from devices.screen.model import Layer, Screen
from devices.screen.outline import outline_of
from devices.screen.text import fold, one_line, quoted
from devices.selectors.matching import Match, Purpose, find
from devices.selectors.naming import best_selector
from devices.selectors.selector import Selector
from devices.session.watcher import Frame

_MOST_LISTED = 5


@dataclass(frozen=True)
class Aim:
    match: Match
    point: Point


@dataclass(frozen=True)
class Obstacle:
    waiting_for: str
    is_keyboard: bool = False


def aim_at(frame: Frame, match: Match, selector: Selector, purpose: Purpose) -> Aim | Obstacle:
    screen, previous = frame.screen, frame.previous
    name, element = quoted(match.name), match.element
    if purpose == "type" and match.subject.role != "field":
        return Obstacle(f"a text field called {name}; what has that name is a {match.subject.role}")
    if not (element.enabled and match.subject.enabled):
        return Obstacle(f"{name} to be enabled")
    earlier = find(previous, selector, purpose) if previous else []
    if not frame.is_familiar and element.box not in [other.element.box for other in earlier]:
        return Obstacle(f"{name} to stop moving")
    if match.point is not None:
        for cover in covers_of(screen, element) if selector.at else ():
            if cover.box.holds(match.point):
                return Obstacle(f"that part of {name} to be uncovered by {cover.name}", cover.is_keyboard)
        on_keys = element.window.layer is Layer.KEYBOARD
        return Obstacle("the keyboard to leave that point", True) if on_keys else Aim(match, match.point)
    # The label itself is the surest place in a control; failing that, any free part of the control will do.
    for target in dict.fromkeys((element, match.subject)):
        covers = covers_of(screen, target)
        if part := reachable_part(screen, target, covers):
            return Aim(match, part.centre)
    if not covers:
        return Obstacle(f"a part of {name} that is not one of its own buttons; name the one to tap")
    cover = max(covers, key=lambda cover: (cover.is_keyboard, cover.box.clip(element.box).area))
    return Obstacle(f"{name} to be uncovered, but {cover.name} is over it", cover.is_keyboard)


def name_of(selector: Selector) -> str:
    return quoted(selector.written()) if isinstance(selector.written(), str) else str(selector)


def ambiguity(screen: Screen, selector: Selector, matches: list[Match], purpose: Purpose) -> str:
    choices = [f"`{best_selector(screen, match.element, purpose)}`" for match in matches[:_MOST_LISTED]]
    more = f", or one of {len(matches) - _MOST_LISTED} more" if len(matches) > _MOST_LISTED else ""
    return (
        f"{name_of(selector)} matches {len(matches)} elements equally well; use {' or '.join(choices)}{more}."
    )


def nearest_labels(screen: Screen, selector: Selector) -> str:
    """A sentence on what is there instead, or nothing."""
    wanted = selector.text or selector.contains
    labels = {fold(label): one_line(label) for element in screen.content for label in element.labels}
    if wanted is None or fold(wanted) in labels:
        return ""
    close = difflib.get_close_matches(fold(wanted), labels, n=3, cutoff=0.7)
    close = close or [label for label in labels if fold(wanted) in label][:3]
    return f" The nearest on screen: {', '.join(quoted(labels[label]) for label in close)}." if close else ""


def is_same_page(chosen_on: Screen, now: Screen, exactly: bool, ticking: set[str]) -> bool:
    """Whether a step that was chosen on one screen still means the same on another.

    `ticking` holds the labels, on either screen, of elements that change by themselves.
    """

    def lines(screen: Screen) -> list[str]:
        items = (item for item in outline_of(screen).items if item.element.window.layer < Layer.KEYBOARD)
        return [
            item.line.removeprefix(f"{item.number} ").removesuffix(" focused")
            for item in items
            if not any(label in ticking for member in item.members for label in member.labels)
        ]

    was, current = lines(chosen_on), lines(now)
    in_dialog = any(window.layer is Layer.DIALOG for screen in (chosen_on, now) for window in screen.windows)
    if exactly or in_dialog or was == current:
        return was == current
    # Something may have been added or have scrolled away, but the heading and most of the rest remain.
    kept = set(current)
    heading = next((line for line in was if line.startswith('"')), None)
    return (heading is None or heading in kept) and sum(line in kept for line in was) >= 0.7 * len(was)
