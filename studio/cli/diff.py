"""`tapdeck diff`: where each element of one dump is in another, by the matcher that repair uses."""

import os
from argparse import Namespace
from collections import Counter
from pathlib import Path

from devices.errors import InvalidInput
from devices.screen.dumps import read_dump
from devices.screen.model import Element, Screen
from devices.screen.outline import outline_of
from recordings.repair.fingerprint import fingerprint
from recordings.repair.relocation import Relocation, name_of, relocate
from recordings.repair.survey import survey_of
from studio.cli.console import Console
from studio.runs.exit_codes import ExitCode

_SUFFIXES = (".xml", ".json")
_LEAST_MOVE = 0.02
"""Of the screen."""


def execute(arguments: Namespace, console: Console) -> ExitCode:
    code = ExitCode.PASSED
    pairs = _pairs(arguments.old, arguments.new, console)
    for name, old_file, new_file in pairs:
        try:
            old, new = read_dump(old_file), read_dump(new_file)
        except InvalidInput as refusal:
            console.error(str(refusal))
            code = ExitCode.INVALID
            continue
        found = {element: relocate(fingerprint(old, element), new) for element in _actionable(old)}
        if arguments.json:
            matches = [{"old": _box(old, e), "new": _box(new, place.element)} for e, place in found.items()]
            console.json({"name": name, "matches": matches})
        else:
            heading = [f"==> {name} <=="] if old_file != arguments.old else []
            console.out("\n".join(heading + _lines(old, new, found)))
    return code


def _pairs(old: Path, new: Path, console: Console) -> list[tuple[str, Path, Path]]:
    folders = [path for path in (old, new) if os.path.isdir(path)]  # noqa: PTH112 (never raises)
    if not folders:
        return [(old.name, old, new)]
    if len(folders) == 1:
        other = new if folders == [old] else old
        cause = "is not" if os.path.lexists(other) else "does not exist"
        raise InvalidInput(f"{folders[0]} is a folder but {other} {cause}; give two dumps or two folders.")
    ours, theirs = _dumps_under(old), _dumps_under(new)
    if not ours & theirs:
        raise InvalidInput(f"{old} and {new} have no .xml or .json file of the same name; rename the dumps.")
    for name in sorted(ours ^ theirs):
        console.say(("warn", f"{name} is only in {old if name in ours else new}."))
    return [(name, old / name, new / name) for name in sorted(ours & theirs)]


def _dumps_under(folder: Path) -> set[str]:
    files = (path for path in folder.rglob("*") if path.suffix.lower() in _SUFFIXES and not path.is_dir())
    inside = (file.relative_to(folder) for file in files)
    return {path.as_posix() for path in inside if not any(part.startswith(".") for part in path.parts)}


def _actionable(screen: Screen) -> list[Element]:
    return [item.element for item in outline_of(screen).numbered.values()]


def _box(screen: Screen, element: Element | None) -> list[int] | None:
    return list(element.box.scaled(1 / screen.scale)) if element else None


def _lines(old: Screen, new: Screen, found: dict[Element, Relocation]) -> list[str]:
    before, after = survey_of(old).traits, survey_of(new).traits
    rows = []
    for element, place in found.items():
        was = before[element]
        if place.element is None:
            nearest = f"; nearest: {place.nearest[0]}" if place.nearest else ""
            rows.append(("missing", name_of(was) + nearest))
            continue
        now = after[place.element]
        changes = [name_of(now)] if (was.name, was.role) != (now.name, now.role) else []
        if was.id != now.id and (was.name or not changes):
            changes.append(f"#{now.id}" if now.id else "no id")
        if changes:
            id = f" #{was.id}" if was.name and was.id not in ("", now.id) else ""
            rows.append(("changed", f"{name_of(was)}{id} → {' '.join(changes)}"))
        else:
            moved = max(abs(one - other) for one, other in zip(was.box, now.box, strict=True)) > _LEAST_MOVE
            rows.append(("moved" if moved else "same", name_of(was)))
    matched = {place.element for place in found.values()}
    rows += [("new", name_of(after[element])) for element in _actionable(new) if element not in matched]
    count = Counter(state for state, _ in rows)
    total = ", ".join(f"{count[state]:,} {state}" for state in ("same", "moved", "changed", "missing", "new"))
    return [*(f"{state:8} {text}" for state, text in rows if state != "same"), total]
