"""Judging from a screen whether an input may spend, send, publish, delete or grant."""

import re
import unicodedata
from collections.abc import Iterable
from functools import cache

from devices.actions.risk_words import AGREEING_WORDS, REFUSING_PHRASES, RISKY_WORDS
from devices.screen.model import Element, Layer, Screen
from devices.screen.outline import outline_of
from devices.screen.text import fold, quoted
from devices.selectors.matching import Match

_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|(?<=\D)(?=\d)")
_UNSPACED_SCRIPT = re.compile("[\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af]")
_DIALOG_YES_IDS = ("button1", "permission_allow_button")


def risk_of_touching(screen: Screen, target: Match) -> str | None:
    control = target.subject
    if control.role == "field" or _words(target.label) in _phrases(REFUSING_PHRASES):
        return None
    if harm := _harm_of_control(screen, control) or _harm(
        [*target.element.labels, _spaced(target.element.id)]
    ):
        return f"{quoted(target.name)} may {harm}."
    if (
        any(_has(_words(target.label), yes) for yes in _phrases(AGREEING_WORDS))
        or control.id in _DIALOG_YES_IDS
    ):
        dialog = _dialog_of(screen, control)
        if dialog and (
            harm := _harm(label for element in screen.subtree(dialog) for label in element.labels)
        ):
            return f"{quoted(target.name)} agrees to a dialog that may {harm}."
    return None


def risk_of_enter(screen: Screen, field: Element | None) -> str | None:
    """Enter may do whatever a button of its form does, or what the keyboard's own key says."""
    fields = [e for e in screen.content if e.role == "field"]
    suspects = [field] if field else [e for e in fields if e.focused] or fields
    buttons = [button for suspect in suspects for button in _buttons_of_form(screen, suspect)]
    # Android's Enter also clicks a button that has the focus.
    buttons += [e for e in screen.content if e.focused and e.role == "button"]
    for button in buttons:
        if risk := risk_of_touching(screen, Match(button, outline_of(screen).item_of(button))):
            return f"Enter may submit this form, where {risk}"
    keys = (e for e in screen.visible if e.window.layer is Layer.KEYBOARD and e.role == "button")
    if _harm(label for key in keys for label in key.labels if fold(label) == "send"):
        return "Enter is the keyboard's Send key here."
    return None


def _buttons_of_form(screen: Screen, field: Element) -> list[Element]:
    """The buttons of the field's window, less those of other lists, whose rows are content."""
    own_lists = {parent for parent in field.ancestors() if parent.role == "list"}
    return [
        element
        for element in screen.subtree(field.window.root)
        if element.visible and element.role == "button"
        if all(parent in own_lists for parent in element.ancestors() if parent.role == "list")
    ]


def _dialog_of(screen: Screen, control: Element) -> Element | None:
    """A window of its own, or a card that the app drew on its page, as Flutter and the web do."""
    if control.window.layer is not Layer.APP:
        return control.window.root
    for parent in control.ancestors():
        inside = screen.subtree(parent)
        if any(e.visible and e.labels and e.box.bottom <= control.box.top for e in inside):
            is_small = sum(e.visible and bool(e.labels) for e in inside) <= 8
            return parent if is_small and not any(e.role == "field" for e in inside) else None
    return None


def _harm_of_control(screen: Screen, control: Element) -> str | None:
    item = outline_of(screen).item_of(control)
    members = [control, *(item.members if item else ())]
    return _harm(text for member in members for text in (*member.labels, _spaced(member.id)))


def _harm(texts: Iterable[str]) -> str | None:
    words = " | ".join(_words(text) for text in texts)
    return next(
        (harm for harm, listed in RISKY_WORDS.items() if any(_has(words, p) for p in _phrases(listed))), None
    )


def _has(words: str, phrase: str) -> bool:
    return phrase in words and (f" {phrase} " in f" {words} " or bool(_UNSPACED_SCRIPT.match(phrase)))


def _spaced(id: str) -> str:
    return _CAMEL_HUMP.sub(" ", id)


def _words(text: str) -> str:
    """Folded, with single spaces for punctuation. Marks count as letters, as Indic vowels need."""
    letters = fold(text).replace("i\u0307", "i").replace("ı", "i")
    return " ".join("".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in letters).split())


@cache
def _phrases(listed: str) -> frozenset[str]:
    return frozenset(map(_words, listed.split(",")))
