"""Typing a code into a row of one-character boxes, each of which hands the focus to the next."""

import re
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING

from devices.errors import StepFailed
from devices.screen.changes import counterpart
from devices.screen.model import Element, Screen
from devices.screen.text import fold

if TYPE_CHECKING:
    from devices.session.step import Step

_FEWEST_BOXES = 4
_WIDEST = 1.8
"""Times its height."""
_ADVANCE_SECONDS = 1.5


def fill_boxes(step: "Step", field: Element, text: str) -> bool:
    """False if the field is not such a box. It may then hold the first character, but nothing is sent."""
    screen, row = step.screen, _row_of(step.screen, field)
    code = re.sub(r"[\s-]", "", text)
    if len(row) < _FEWEST_BOXES or len(code) < 2:
        return False

    def now(box: Element) -> Element | None:
        return counterpart(screen, box, step.screen)

    def is_focused(box: Element) -> bool:
        def unfocused(_: Screen) -> str | None:
            focused = step.focused_field()
            return None if focused is not None and focused is now(box) else "the focus"

        with suppress(StepFailed):
            step.until(unfocused, _ADVANCE_SECONDS)
            return True
        return False

    if len(code) == len(row) and field is not row[0]:
        step.assist("Focused the first box.", partial(step.driver.tap, row[0].box.centre))
        if not is_focused(row[0]):
            raise StepFailed("The first box of the code did not take the focus.")
        field = row[0]
    boxes = row[row.index(field) :]
    if len(boxes) < 2:
        return False
    # Only the focus moving on tells code boxes from other small fields, such as those of a card number.
    step.assist(None, partial(step.driver.replace_text, code[0]))
    if not is_focused(boxes[1]):
        if step.focused_field() is not now(field):
            raise StepFailed("The focus left the row of boxes after the first character.")
        return False
    if len(code) > len(boxes):
        raise StepFailed(f"The code has {len(code)} characters, but there are {len(boxes)} boxes for it.")
    for number in range(1, len(code) - 1):
        step.assist(None, partial(step.driver.replace_text, code[number]))
        if not is_focused(boxes[number + 1]):
            raise StepFailed(f"The focus did not move on from box {number + 1} of the code.")
    step.send(partial(step.driver.replace_text, code[-1]), needs_answer=False)
    step.note(f"Typed into {len(code)} boxes.")

    def shown() -> list[str]:
        return [found.text if (found := now(box)) else "" for box in boxes[: len(code)]]

    with suppress(StepFailed):
        step.until(lambda _: "the last box" if any(shown()) and not shown()[-1] else None, _ADVANCE_SECONDS)
    characters = shown()
    if any(characters) and not characters[-1]:
        raise StepFailed("The last box of the code did not take its character.")
    step.confirm(True)
    if not any(characters) or field.password or set(characters) <= set("•●*"):
        step.note("The boxes hid the code or moved on, so it is unverified.")
    elif fold("".join(characters)) != fold(code):
        step.record_mismatch("".join(characters))
    return True


def _row_of(screen: Screen, field: Element) -> list[Element]:
    """The small fields that are level with this one and of its size, from the left."""
    size = field.box

    def is_alike(other: Element) -> bool:
        box = other.box
        return max(abs(box.top - size.top), abs(box.width - size.width)) * 4 < size.height

    fields = (e for e in screen.content if e.role == "field" and e.window is field.window)
    alike = filter(is_alike, fields) if size.width <= _WIDEST * size.height else ()
    return sorted(alike, key=lambda box: box.box.left)
