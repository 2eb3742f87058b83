"""Signing up to the shop: a mailed code, a permission dialog, and a rating prompt at a random moment."""

import random
import re
from collections.abc import Collection
from functools import partial

from devices.demo.app import PageFunction, Ui
from devices.demo.views import Button, CodeBoxes, Dialog, Field, Page, Text, View

_BOXES = tuple(f"code_{number}" for number in range(1, 7))
_CHECK_SECONDS = 0.3
_RATING = Dialog("Rate us", "Are you enjoying the shop?", [Button("Not now"), Button("Rate")])


def refusal_of(address: str, password: str, used: Collection[str]) -> str:
    if not re.fullmatch(r"[^@\s]+@[^@\s]+", address):
        return "Enter an email address"
    if address in used:
        return "That address already has an account"
    return "" if len(password) >= 6 else "Choose a password of six or more characters"


def enter_code(ui: Ui, address: str, home: PageFunction) -> Page:
    def typed(number: int) -> None:
        if ui.fields[_BOXES[number]] and number + 1 < len(_BOXES):
            ui.take_focus(_BOXES[number + 1])
        if all(ui.fields[box] for box in _BOXES):
            ui.after(_CHECK_SECONDS, check)

    def check() -> None:
        ui.local["refused"] = "".join(ui.fields[box] for box in _BOXES) != ui.cloud.code_for(address)
        ui.fields.clear()
        if ui.local["refused"]:
            ui.take_focus(_BOXES[0])
            return
        ui.cloud.accounts.add(address)
        ui.state["account"] = address
        ui.start_over(home)
        ui.ask_for_notifications()
        ui.after(random.uniform(*ui.cloud.rating_seconds), ask_for_rating)

    def ask_for_rating() -> None:
        if ui.has_dialog:
            ui.after(_CHECK_SECONDS, ask_for_rating)
        elif ui.state.get("account") == address:
            ui.show(_RATING)

    if "refused" not in ui.local:
        ui.local["refused"] = False
        ui.take_focus(_BOXES[0])
    boxes = [
        Field("", accept=lambda text: text[:1], on_change=partial(typed, number), id=box)
        for number, box in enumerate(_BOXES)
    ]
    body: list[View] = [
        Text(f"We sent six digits to {address}.", color="muted"),
        CodeBoxes(boxes),
        Text("The demo’s mailbox is at", size=14, color="muted", align="center"),
        Text(ui.cloud.mailbox, size=14, color="muted", align="center", id="mailbox"),
    ]
    if ui.local["refused"]:
        body.append(Text("Wrong code", color="danger", align="center", id="error"))
    return Page("Enter your code", body)
