"""The edits that the list of steps offers: moving, deleting, breakpoints and parameters."""

import re
from functools import partial

from devices.errors import InvalidInput
from recordings.debugging.script import Key
from recordings.editing.draft import Placed
from recordings.editing.order import delete_step, move_step
from recordings.editing.spans import Address
from recordings.editing.values import Value, make_parameter, values_of
from recordings.steps.action import ActionStep
from studio.window.editor.editor import Editor
from studio.window.editor.open_macro import OpenMacro
from studio.window.errands import answer_of
from widgets.editor.dialogs import ParameterDialog

_MOST_NAME_WORDS = 3


class Edits:
    def __init__(self, editor: Editor) -> None:
        self._editor, page = editor, editor.page
        tools = page.step_tools
        tools["up"].clicked.connect(lambda: editor.attempt(partial(_nudge, is_down=False)))
        tools["down"].clicked.connect(lambda: editor.attempt(partial(_nudge, is_down=True)))
        tools["delete"].clicked.connect(lambda: editor.attempt(_delete))
        tools["parameter"].clicked.connect(lambda: editor.start(self._make_parameter()))
        tools["breakpoint"].clicked.connect(lambda: self._toggle(page.steps.currentRow()))
        page.steps.dropped.connect(lambda *where: editor.attempt(lambda macro: _drop(macro, *where)))
        page.steps.margin_clicked.connect(self._toggle)
        page.source.margin_clicked.connect(self._toggle_line)

    def _toggle(self, row: int) -> None:
        if (macro := self._editor.macro) is not None and row >= 0:
            macro.breakpoints ^= {macro.keys[row]}
            self._editor.show()

    def _toggle_line(self, line: int) -> None:
        if (macro := self._editor.macro) and macro.reading.steps and (on := macro.sound.draft.step_on(line)):
            self._toggle(macro.sound.steps.index(on))

    async def _make_parameter(self) -> None:
        if (macro := self._editor.macro) is None:
            return
        draft, placed = macro.draft(), chosen_in(macro)
        # What is typed is likelier to vary than the field that it goes into.
        values = sorted(values_of(draft, placed), key=lambda value: value.key == "into")
        if not values:
            raise InvalidInput("This step has no text that a parameter could stand for.")
        everywhere = [value for step in draft.steps for value in values_of(draft, step)]
        alike = [[other for other in everywhere if other.text == value.text] for value in values]

        def make(place: int, name: str, also_elsewhere: bool) -> str:
            try:
                if macro.draft().text != draft.text:
                    return "The macro has changed meanwhile; cancel, and try again."
                chosen = alike[place] if also_elsewhere else [values[place]]
                macro.change(make_parameter(draft, chosen, name), macro.keys)
                self._editor.select(macro.selected)
            except InvalidInput as error:
                return str(error)
            return ""

        offered = [
            (v.text, _name_for(v, placed), len(same) - 1) for v, same in zip(values, alike, strict=True)
        ]
        await answer_of(ParameterDialog(self._editor.page, offered, make))


def chosen_in(macro: OpenMacro) -> Placed:
    macro.draft()
    if (placed := macro.placed(macro.selected)) is None:
        raise InvalidInput("Select a step first.")
    return placed


def _name_for(value: Value, placed: Placed) -> str:
    """Typed text is named after its field."""
    field = placed.step.action.selector if isinstance(placed.step, ActionStep) else None
    is_typed = value.address[-2:] == ("type", "text")
    source = (field.text or field.id or value.text) if field and is_typed else value.text
    return "_".join(re.findall(r"[^\W\d_]\w*", source.lower())[:_MOST_NAME_WORDS]) or "value"


def _family(macro: OpenMacro, placed: Placed) -> list[Key]:
    """Its key, and those of the steps inside it."""
    pairs = zip(macro.keys, macro.sound.steps, strict=True)
    return [key for key, other in pairs if other.address[: len(placed.address)] == placed.address]


def _delete(macro: OpenMacro) -> None:
    placed = chosen_in(macro)
    gone = _family(macro, placed)
    place, keys = macro.keys.index(gone[0]), [key for key in macro.keys if key not in gone]
    macro.change(delete_step(macro.draft(), placed.address), keys)
    macro.selected = keys[min(place, len(keys) - 1)]


def _move(macro: OpenMacro, placed: Placed, to: Address) -> None:
    moved = _family(macro, placed)
    draft, address = move_step(macro.draft(), placed.address, to)
    keys, place = [key for key in macro.keys if key not in moved], draft.steps.index(draft.step_at(address))
    macro.change(draft, [*keys[:place], *moved, *keys[place:]])
    macro.selected = moved[0]


def _beside(address: Address, is_after: bool) -> Address:
    return (*address[:-1], int(address[-1]) + is_after)


def _nudge(macro: OpenMacro, is_down: bool) -> None:
    """Past its neighbour, or at the end of a block, out of that block."""
    placed = chosen_in(macro)
    address, steps = placed.address, macro.sound.steps
    neighbour = (*address[:-1], int(address[-1]) + (1 if is_down else -1))
    holders = [other.address for other in steps if other.address == address[: len(other.address)] != address]
    if any(other.address == neighbour for other in steps):
        _move(macro, placed, _beside(neighbour, is_down))
    elif holders:
        _move(macro, placed, _beside(holders[-1], is_down))


def _drop(macro: OpenMacro, row: int, onto: int, is_below: bool) -> None:
    dragged, aimed = macro.keys[row], macro.keys[onto]
    macro.draft()
    placed, target = macro.placed(dragged), macro.placed(aimed)
    if placed is None or target is None:
        return
    if is_below and target.step.blocks():
        target, is_below = macro.sound.steps[macro.keys.index(aimed) + 1], False
    _move(macro, placed, _beside(target.address, is_below))
