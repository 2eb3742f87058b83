"""Dice: a roller with a planted bug. "Roll d20" spends every first tap on taking the focus."""

import random

from devices.demo.app import App, Ui
from devices.demo.views import Badge, Button, Gap, Page, Text


def roller(ui: Ui) -> Page:
    shown = ui.local.setdefault("rolls", [])

    def roll(sides: int) -> None:
        ui.local["focused"] = False
        shown.append({"sides": sides, "value": random.randint(1, sides)})
        ui.state["rolls"].append(shown[-1])

    def roll_d20() -> None:
        if ui.local.get("focused"):
            roll(20)
        else:
            ui.local["focused"] = True

    last = shown[-1] if shown else None
    icon = "dice-multiple" if not last else "dice-d20" if last["sides"] == 20 else f"dice-{last['value']}"
    result = f"You rolled {last['value']}" if last else "Tap a die to roll"
    body = [
        Gap(40),
        Badge(icon=icon, size=160),
        Text(result, size=30, bold=True, align="center", id="result"),
    ]
    for number, each in reversed(list(enumerate(shown, 1))[-5:]):
        line = f"Roll {number}: {each['value']} on a d{each['sides']}"
        body.append(Text(line, color="muted", align="center", id="history"))
    footer = [
        Button("Roll d6", lambda: roll(6), icon="dice-6", style="tonal", id="roll_d6"),
        Button(
            "Roll d20", roll_d20, icon="dice-d20", highlighted=bool(ui.local.get("focused")), id="roll_d20"
        ),
    ]
    return Page("Dice", body, footer=footer)


APP = App(
    "com.tapdeck.dice", "Dice", roller, {"rolls": []}, icon="dice-multiple", color="#d93025", scheme="dice"
)
