"""Entering a PIN on an app's own keypad, where no field takes text."""

from functools import partial
from typing import TYPE_CHECKING

from devices.errors import StepFailed
from devices.screen.geometry import Point
from devices.screen.keypad import digit_of, keypad_of

if TYPE_CHECKING:
    from devices.session.step import Step


def press_keys(step: "Step", digits: str) -> None:
    """No message names a key, since that would give the digit away."""
    for digit in digits[:-1]:
        step.assist(None, partial(step.driver.tap, _aim_at(step, digit)), must_arrive=True)
    step.send(partial(step.driver.tap, _aim_at(step, digits[-1])), needs_answer=False)
    step.confirm(step.acknowledged)
    step.note("Entered on the app's keypad, which cannot be read back.")


def _aim_at(step: "Step", digit: str) -> Point:
    """Afresh for each key, since some pads shuffle theirs."""
    step.until(lambda screen: None if step.is_still and keypad_of(screen) else "the keypad")
    key = keypad_of(step.screen).get(digit)
    on_top = step.screen.element_at(key.box.centre) if key and key.enabled else None
    if key is None or on_top is None or digit_of(step.screen, on_top) != digit:
        raise StepFailed("A key of the keypad is covered or disabled.")
    return key.box.centre
