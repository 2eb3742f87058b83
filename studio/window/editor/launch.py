"""Asking for all that a run needs before its first step: the env, parameters, missed values and secrets."""

from dataclasses import dataclass

from devices.errors import InvalidInput, Stopped
from devices.screen.model import Platform
from recordings.debugging.script import Key, Script
from recordings.debugging.start import missed_values
from recordings.loading import load_macro
from recordings.preflight import preflight
from studio.window.editor.open_macro import OpenMacro
from studio.window.editor.reading import envs_of
from studio.window.errands import answer_of, in_background
from studio.window.replays import Replays
from widgets.editor.dialogs import EnvDialog, ValuesDialog
from widgets.shelf.macros import MacrosPage

_MISSED = "The steps before this one will not run, and would have read or made up these."


@dataclass
class Launch:
    script: Script
    text: str
    env: str | None
    params: dict[str, str]
    missed: dict[str, str]
    secrets: dict[str, str]


class Launcher:
    def __init__(self, page: MacrosPage, replays: Replays) -> None:
        self._page, self._replays = page, replays
        self._env: str | None = None

    async def prepare(self, macro: OpenMacro, start: Key | None, platform: Platform) -> Launch:
        """Raises `Stopped` if a question is cancelled."""
        env = await self._choose_env(await in_background(envs_of, macro.path))
        script, text = await _script_of(macro, env)
        needed = [name for name, default in script.macro.params.items() if default is None]
        params = await self._ask(
            macro, needed, "This macro needs values", "These parameters have no default."
        )
        await in_background(preflight, script.macro, params, lambda name: name, platform)
        kinds = {} if start is None else await in_background(missed_values, script, start, params, platform)
        missed = await self._ask(macro, list(kinds), "Play from here", _MISSED)
        secrets = await self._replays.secrets_of(script.macro, platform, params)
        return Launch(script, text, env, params, {n: kinds[n](value) for n, value in missed.items()}, secrets)

    async def revise(self, macro: OpenMacro, launch: Launch, platform: Platform) -> Script | None:
        """The macro as it has been edited during a pause, if it has."""
        if macro.document.text == launch.text:
            return None
        script, text = await _script_of(macro, launch.env)
        launch.secrets |= await self._replays.secrets_of(
            script.macro, platform, launch.params, launch.secrets
        )
        launch.script, launch.text = script, text
        return script

    async def _choose_env(self, names: list[str]) -> str | None:
        if not names:
            return None
        dialog, chosen = EnvDialog(self._page, names, self._env), list[int]()
        dialog.accepted.connect(lambda: chosen.append(dialog.choice.currentIndex()))
        if not await answer_of(dialog):
            raise Stopped
        self._env = (None, *names)[chosen[0]]
        return self._env

    async def _ask(self, macro: OpenMacro, names: list[str], title: str, text: str) -> dict[str, str]:
        if not names:
            return {}
        dialog = ValuesDialog(self._page, title, text, {name: macro.values.get(name, "") for name in names})
        values = dialog.values
        if not await answer_of(dialog):
            raise Stopped
        macro.values |= values
        return values


async def _script_of(macro: OpenMacro, env: str | None) -> tuple[Script, str]:
    try:
        draft = macro.draft()
    except InvalidInput:
        raise InvalidInput(
            f"{macro.path.name}:{macro.reading.problem_line or 1}: {macro.reading.problem}"
        ) from None
    keys = macro.keys
    return Script(await in_background(load_macro, macro.path, env, draft.encoded), keys), draft.text
