"""Checking a model's call against the declarations, and against the screen that it was made for."""

import re
from dataclasses import dataclass

from pydantic import ValidationError

from devices.actions.base import Action
from devices.actions.checks import Wait
from devices.actions.touch import Touch
from devices.screen.model import Screen
from devices.screen.outline import Item, outline_of
from devices.screen.text import fold, one_line, quoted
from devices.selectors.matching import find
from devices.selectors.naming import best_selector
from devices.selectors.selector import Selector
from studio.agent.tools import ELEMENT, Offer, offers
from studio.model.conversation import Call, Json, Reply
from studio.model.text_calls import calls_in

LONGEST_WAIT = 60
_NOTES = ("observed", "why", "risk")
_NO_RISK = frozenset({"", "none", "null", "no", "false", "n/a", "no risk"})


class BadCall(Exception):
    """Why a reply cannot be acted on, as a sentence for the model."""


@dataclass(frozen=True)
class Move:
    """An action that the model chose."""

    action: Action
    observed: str
    why: str
    risk: str | None


@dataclass(frozen=True)
class Remark:
    """A call that is for the user: `done`, `ask` or `give_up`."""

    tool: str
    text: str


def first_call(reply: Reply) -> tuple[Call, bool]:
    """The call to act on, and whether the text of the reply held more."""
    if reply.cut_off:
        raise BadCall("The reply was cut off at the length limit; answer with one short call.")
    if reply.calls:
        return reply.calls[0], False
    if written := calls_in(reply.text, {name: offer.short for name, offer in offers().items()}):
        return written[0], len(written) > 1
    raise BadCall("The reply held no function call; call a tool, and done or give_up to finish.")


def choice_of(call: Call, screen: Screen) -> Move | Remark:
    offer = offers().get(call.name)
    if offer is None:
        raise BadCall(f"There is no tool called {quoted(call.name)}; the tools are {', '.join(offers())}.")
    if call.arguments is None:
        raise BadCall(f"The arguments of {call.name} are not one valid JSON object.")
    given = {name: value for name, value in call.arguments.items() if value is not None}
    observed, why, risk = (_note(given.pop(name, "")) for name in _NOTES)
    if unknown := [name for name in given if name not in offer.arguments]:
        known = ", ".join(offer.properties)
        raise BadCall(f"{call.name} has no argument {quoted(unknown[0])}; it takes {known}.")
    if missing := offer.required - given.keys():
        raise BadCall(f"{call.name} needs {' and '.join(sorted(missing))}.")
    if offer.action is None:
        return _remark(call.name, offer, given)
    return Move(_action(offer.action, given, screen), observed, why, _risk(risk))


def _note(value: object) -> str:
    return one_line(str(value))


def _risk(note: str) -> str | None:
    if fold(note).rstrip(".") in _NO_RISK:
        return None
    if fold(note) in ("true", "yes"):
        return "The model marked this as risky."
    return note if note.endswith((".", "!", "。")) else f"{note}."


def _remark(tool: str, offer: Offer, given: Json) -> Remark:
    value = given.get(str(offer.short), "")
    if type(value) not in (str, int, float) or (offer.required and not str(value).strip()):
        raise BadCall(f"The {offer.short} of {tool} must be text.")
    return Remark(tool, str(value).strip())


def _action(kind: type[Action], given: Json, screen: Screen) -> Action:
    for name, info in kind.model_fields.items():
        if isinstance(given.get(name), bool) and info.annotation is not bool:
            raise BadCall(f"The {name} of {kind.verb} is wrong: it cannot be true or false.")
    try:
        if ELEMENT in given:
            given[str(kind.selector_field())] = _selector(kind, given.pop(ELEMENT), screen)
        action = kind.model_validate(given, by_name=True)
    except ValidationError as error:
        first = error.errors()[0]
        raise BadCall(
            f"The {'.'.join(map(str, first['loc']))} of {kind.verb} is wrong: {first['msg']}."
        ) from None
    if reason := action.unsupported(screen.platform):
        raise BadCall(reason)
    if isinstance(action, Wait) and action.seconds > LONGEST_WAIT:
        raise BadCall(f"A wait is at most {LONGEST_WAIT} seconds.")
    return action


def _selector(kind: type[Action], element: object, screen: Screen) -> Selector:
    if type(element) not in (int, str) or not fold(str(element)):
        raise BadCall("The element must be the number of a line, or the exact text of an unnumbered line.")
    if kind.aims is None:
        if not isinstance(element, str):
            raise BadCall(f"The element of {kind.verb} is the text to look for, not a number.")
        # The model has not seen it yet, so it cannot know the whole label.
        return Selector(contains=element)
    item = _item(str(element).strip(), screen)
    target, name = item.element, quoted(item.line)
    if kind.aims == "type" and target.role != "field":
        raise BadCall(f"{name} is not a field, so it takes no typing.")
    if issubclass(kind, Touch) and not target.is_control and (target.scrollable or not item.label):
        raise BadCall(f"{name} only holds other elements; name the one to touch.")
    if not target.enabled:
        raise BadCall(f"{name} is disabled.")
    return best_selector(screen, target, kind.aims)


def _item(element: str, screen: Screen) -> Item:
    outline = outline_of(screen)
    if re.fullmatch(r"-?[0-9]{1,9}", element):
        if int(element) not in outline.numbered:
            numbers = f"its numbers are 1 to {len(outline.numbered)}" if outline.numbered else "it has none"
            raise BadCall(f"There is no element {element} on this screen; {numbers}.")
        return outline.numbered[int(element)]
    text = element[1:-1] if re.fullmatch(r'".*\S.*"', element) else element
    items = [match.item for match in find(screen, Selector(text=text), "act") if match.item]
    items = items or [item for item in outline.items if fold(item.label) == fold(text)]
    if len(items) != 1:
        count = f"{len(items)} lines of this screen have" if items else "No line of this screen has"
        raise BadCall(f"{count} the text {quoted(text)}; give a line's number.")
    return items[0]
