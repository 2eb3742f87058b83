"""Which macros a suite runs, with which values, and on which platforms each can run."""

import json
import os
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar, get_args

from devices.errors import InvalidInput
from devices.screen.model import Platform
from recordings.macro import Macro
from recordings.preflight import preflight
from studio.keys import find_secret

Item = TypeVar("Item")
Made = TypeVar("Made")

_MOST_RESULT_BYTES = 200_000_000


@dataclass(eq=False)
class Job:
    macro: Macro
    params: Mapping[str, str]
    _refusals: dict[Platform, str | None] = field(default_factory=dict)

    def refusal_on(self, platform: Platform) -> str | None:
        if platform not in self._refusals:
            try:
                preflight(self.macro, self.params, find_secret, platform)
                self._refusals[platform] = None
            except InvalidInput as refusal:
                self._refusals[platform] = str(refusal)
        return self._refusals[platform]

    def check(self, platforms: Sequence[Platform] = get_args(Platform)) -> None:
        """Raises `InvalidInput` unless one of the platforms can run it."""
        if all(map(self.refusal_on, platforms)):
            if len(platforms) > 1:
                # What is wrong everywhere comes before what one platform lacks.
                preflight(self.macro, self.params, find_secret, None)
            raise InvalidInput(self.refusal_on(platforms[0]))


def job_for(macro: Macro, params: Mapping[str, str]) -> Job:
    """A suite's values go to each macro that takes them."""
    return Job(macro, {name: value for name, value in params.items() if name in macro.accepts})


def refuse_unused(params: Iterable[str], macros: Sequence[Macro]) -> None:
    for name in params:
        if macros and all(macro.refusal_of(name) for macro in macros):
            others = " No other macro takes it either." if len(macros) > 1 else ""
            raise InvalidInput(f"--set: {macros[0].refusal_of(name)}{others}")


def tagged(macros: list[Macro], wanted: Collection[str], unwanted: Collection[str]) -> list[Macro]:
    def has(macro: Macro, tags: Collection[str]) -> bool:
        return not set(map(str.casefold, macro.tags)).isdisjoint(map(str.casefold, tags))

    chosen = [macro for macro in macros if not has(macro, unwanted) and (not wanted or has(macro, wanted))]
    if macros and not chosen:
        tags = ", ".join(sorted({tag for macro in macros for tag in macro.tags})) or "none"
        raise InvalidInput(f"The tags leave no macro to run; the tags that these macros have: {tags}.")
    return chosen


def shard(macros: list[Macro], number: int, count: int) -> list[Macro]:
    """Dealt out by path, so that every machine agrees, whatever the order of its arguments."""
    paths = sorted((macro.path for macro in macros), key=lambda path: _absolute(path).parts)
    own = set(paths[number - 1 :: count])
    return [macro for macro in macros if macro.path in own]


def macros_in(result: Path) -> tuple[list[Path], list[Path]]:
    """The macros that failed or could not finish, and the others, from a `result.json` or its folder."""
    path = result / "result.json" if os.path.isdir(result) else result  # noqa: PTH112 (never raises)
    try:
        with path.open("rb") as file:
            runs = json.loads(file.read(_MOST_RESULT_BYTES))["runs"]
        macros = [Path(run["macro"]) for run in runs if run["status"] in ("failed", "error")]
        others = {Path(run["macro"]) for run in runs if run["macro"]}.difference(macros)
    except OSError as error:
        raise InvalidInput(
            f"{path} cannot be read ({error.strerror}); give `--rerun-failed` an earlier run's result.json."
        ) from None
    except (ValueError, LookupError, TypeError, RecursionError):
        raise InvalidInput(f"{path} is not a result.json of `tapdeck run`; give one that is.") from None
    for macro in macros:
        if not os.path.isfile(macro):  # noqa: PTH113 (never raises)
            raise InvalidInput(f"{path} names {macro}, which is not here; run from the same folder as then.")
    return macros, sorted(others)


def among(macros: list[Macro], paths: Iterable[Path]) -> list[Macro]:
    wanted = {path.resolve() for path in paths}
    return [macro for macro in macros if macro.path.resolve() in wanted]


def each(make: Callable[[Item], Made], items: Iterable[Item]) -> list[Made]:
    """Refuses with every item's problem, not only the first."""
    made, problems = [], []
    for item in items:
        try:
            made.append(make(item))
        except InvalidInput as problem:
            problems.append(str(problem))
    if problems:
        raise InvalidInput("\n".join(dict.fromkeys(problems)))
    return made


def _absolute(path: Path) -> Path:
    return Path(os.path.abspath(path))  # noqa: PTH100 (links lead elsewhere on each machine)
