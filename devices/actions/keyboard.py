"""Typing into a field, and reading it back."""

import re
from contextlib import suppress
from typing import TYPE_CHECKING

from pydantic import Field

from devices.actions.base import Action
from devices.actions.code_boxes import fill_boxes
from devices.actions.pin_pad import press_keys
from devices.actions.risk import risk_of_enter
from devices.errors import StepFailed
from devices.screen.changes import counterpart
from devices.screen.keypad import keypad_of
from devices.screen.model import Element, Screen
from devices.screen.text import as_android_dumps, fold, quoted
from devices.selectors.matching import Match, find
from devices.selectors.selector import Selector

if TYPE_CHECKING:
    from devices.session.step import Step

MOST_CHARACTERS = 20_000
_READ_BACK_SECONDS = 1.5


class Type(Action):
    """Replace a field's content with text."""

    verb = "type"
    short = "text"
    aims = "type"
    macro_only = ("append",)

    into: Selector | None = Field(None, description="The field; else the focused one.")
    text: str = Field(max_length=MOST_CHARACTERS, description="The text, exactly.")
    append: bool = Field(False, description="Keep what the field holds, and add to its end.")

    def run(self, step: "Step") -> None:
        if self.append:
            step.settle()
        if self.into is None and _has_only_a_keypad(step, self.text):
            press_keys(step, self.text)
            return
        field = _focus(step, self.into)
        if field is not None and field.password:
            step.keep_secret(self.text, field)
        screen, kept = step.screen, _content(step, field) if self.append else ""
        if field is not None and not kept and fill_boxes(step, field, self.text):
            return
        step.send(lambda: step.driver.replace_text(kept + self.text), needs_answer=False)
        if field is not None and (shown := _read_back(step, screen, field, kept + self.text)) is not None:
            step.record_mismatch(shown.removeprefix(kept))

    def risk(self, screen: Screen, target: Match | None) -> str | None:
        has_enter = "\n" in self.text or "\r" in self.text
        return risk_of_enter(screen, target.subject if target else None) if has_enter else None

    def sentence(self, target: Match | None = None) -> str:
        return f"Type {quoted(self.text)}" + (f" into {self.target_name(target)}" if self.into else "")


class Erase(Action):
    """Delete characters from the end of a field."""

    verb = "erase"
    short = "characters"
    aims = "type"
    for_model = False

    characters: int | None = Field(None, ge=1, le=MOST_CHARACTERS, description="How many; else all.")
    source: Selector | None = Field(None, alias="from", description="The field; else the focused one.")

    def run(self, step: "Step") -> None:
        step.settle()
        field, screen = _focus(step, self.source), step.screen
        count = self.characters or MOST_CHARACTERS
        kept = "" if field and count >= len(field.text) else _content(step, field)[:-count]
        step.send(lambda: step.driver.replace_text(kept), needs_answer=False)
        if field is not None and (shown := _read_back(step, screen, field, kept)) is not None:
            step.note(f"The field now reads {quoted(shown)}.")

    def sentence(self, target: Match | None = None) -> str:
        what = f"{self.characters} characters" if self.characters else "the text"
        return f"Erase {what}" + (f" from {self.target_name(target)}" if self.source else "")


class HideKeyboard(Action):
    """Close the keyboard, if it is showing."""

    verb = "hide_keyboard"

    def run(self, step: "Step") -> None:
        step.settle()
        if step.screen.keyboard:
            step.close_keyboard()


def _has_only_a_keypad(step: "Step", text: str) -> bool:
    if not text.isdecimal():
        return False

    def untaken(screen: Screen) -> str | None:
        return None if keypad_of(screen) or step.driver.focus(screen) else "a field to have the focus"

    step.until(untaken)
    return bool(keypad_of(step.screen)) and step.focused_field() is None


def _focus(step: "Step", named_by: Selector | None) -> Element | None:
    if named_by is None:
        step.until(lambda screen: None if step.driver.focus(screen) else "a field to have the focus")
        return step.focused_field()
    aim, screen = step.aim, step.screen
    field, formerly = aim.match.subject, step.focused_field()
    if formerly is field:
        return field
    step.assist(f"Focused {quoted(aim.match.name)}.", lambda: step.driver.tap(aim.point))
    selector, focused = step.revealed(named_by), None

    def unfocused(now: Screen) -> str | None:
        nonlocal focused
        focused = step.focused_field() if step.is_still else None
        if focused is not None and focused.password == field.password:
            named = [match.subject for match in find(now, selector, "type") if match.subject.role == "field"]
            # A hint can vanish on focus, and a search box can open a page with its own field.
            moved = formerly is None or focused is not counterpart(screen, formerly, now)
            if focused in named or (not named and moved):
                return None
        return f"{quoted(aim.match.name)} to take the focus"

    step.until(unfocused)
    return focused


def _content(step: "Step", field: Element | None) -> str:
    """What a field holds, to be typed again."""
    # An Android tree shows each emoji as two dots.
    is_blurred = field is not None and step.screen.platform == "android" and ".." in field.text
    if field is None or (field.password and field.text) or is_blurred:
        raise StepFailed("The phone does not tell exactly what this field holds; `type` its whole text.")
    return field.text


def _read_back(step: "Step", before: Screen, field: Element, text: str) -> str | None:
    """Returns what the field shows, if it lost or changed characters."""

    def current() -> Element | None:
        found = counterpart(before, field, step.screen)
        same = found is not None and found.hint in (field.hint, "")
        return found if same else None

    def unconfirmed(screen: Screen) -> str | None:
        now = current()
        if now is None:
            return None
        if field.password:
            return None if step.acknowledged or now.text != field.text else "the password"
        return None if reads_as(text, now.text) else "the text"

    with suppress(StepFailed):
        step.until(unconfirmed, _READ_BACK_SECONDS)
    now = current()
    if step.screen is before:
        step.note("The screen could not be read afterwards, so the text is unverified.")
    elif now is None or field.password:
        step.confirm(now is None or now.text != field.text)
        step.note("A password cannot be read back." if now else "The field moved on before it was read back.")
    elif reads_as(text, now.text):
        step.confirm(True)
    elif step.focused_field() is not now and now.text != field.text:
        step.confirm(True)
        step.note("The focus moved on, so the text is unverified.")
    elif now.text in (field.text, "") or not text:
        raise StepFailed(f"The field did not take the text: it reads {quoted(now.text)}.")
    else:
        step.confirm(True)
        return now.text
    return None


def reads_as(typed: str, shown: str) -> bool:
    """Whether a field shows what was typed, allowing for the app's own formatting."""
    if fold(shown) in (fold(typed), fold(as_android_dumps(typed))):
        return True
    if not re.search(r"\w", typed):
        return False
    if re.fullmatch(r"-\d+|-?\d*\.\d{1,2}", typed):
        # In an amount, the sign and the decimal point are not mere punctuation.
        return (
            re.fullmatch(rf"{re.escape(typed)}(0|\.0+)?", re.sub(r"[^\d.-]", "", _english(shown))) is not None
        )
    if not re.search(r"[^\d\s()+./:-]", typed):
        # Phone, card, date and money fields change the punctuation, and add a country code or cents.
        digits = re.sub(r"\D", "", typed)
        prefix = r"\d{0,3}" if shown.lstrip().startswith("+") else ""
        suffix = "0{0,2}" if re.search(r"[.,]\d\d\D*$", shown) else ""
        return re.fullmatch(prefix + digits + suffix, re.sub(r"\D", "", shown)) is not None
    kept, wanted = iter(fold(shown)), fold(typed).replace(" ", "")
    same_letters = re.sub(r"\W", "", fold(shown)) == re.sub(r"\W", "", wanted)
    spaces_kept = fold(shown).count(" ") >= fold(typed).count(" ")
    return same_letters and spaces_kept and all(character in kept for character in wanted)


def _english(amount: str) -> str:
    return amount.translate(str.maketrans(",.", ".,")) if re.search(r",\d{1,2}\D*$", amount) else amount
