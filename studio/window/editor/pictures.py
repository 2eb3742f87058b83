"""Giving each step its thumbnail: from the cache, from a play, or from the recording that made it."""

from collections import deque
from concurrent.futures import Future
from difflib import SequenceMatcher
from pathlib import Path

from devices.actions.base import Action
from devices.session.transition import Transition
from recordings.debugging.script import Key
from recordings.steps.action import ActionStep
from studio.window.editor import thumbnails
from studio.window.editor.editor import Editor
from studio.window.editor.open_macro import OpenMacro
from studio.window.errands import in_background, on_thread

_MOST_RECORDED = 500


class Pictures:
    def __init__(self, editor: Editor) -> None:
        self._editor = editor
        self._recorded: deque[tuple[str, Future[bytes | None]]] = deque(maxlen=_MOST_RECORDED)
        editor.on_open.append(self._load)

    def observe(self, transition: Transition) -> None:
        """On the phone's thread: a step that may soon be saved in a macro."""
        if transition.status == "passed":
            self._recorded.append((_gist(transition.action), on_thread(thumbnails.thumbnail_of, transition)))

    async def played(self, macro: OpenMacro, key: Key, transition: Transition) -> None:
        await self._keep(macro, {key: await in_background(thumbnails.thumbnail_of, transition)})

    async def recorded(self, path: Path) -> None:
        """The recorder drops and merges steps, so they are paired by what they do."""
        recorded = list(self._recorded)
        self._recorded.clear()
        macro = await self._editor.load(path)
        steps = (placed.step for placed in macro.sound.steps)
        gists = [_gist(step.action) if isinstance(step, ActionStep) else "" for step in steps]
        # From the end, where the steps that were just saved are.
        matcher = SequenceMatcher(None, gists[::-1], [gist for gist, _ in reversed(recorded)], autojunk=False)
        pairs = {
            macro.keys[-1 - own - n]: recorded[-1 - other - n][1]
            for own, other, size in matcher.get_matching_blocks()
            for n in range(size)
        }
        await self._keep(
            macro, await in_background(lambda: {key: job.result() for key, job in pairs.items()})
        )

    async def _load(self, macro: OpenMacro) -> None:
        keys, names = macro.keys, thumbnails.names_for(macro.path, macro.sound.signatures)
        images = await in_background(thumbnails.load, names)
        macro.pictures |= {key: image for key, image in zip(keys, images, strict=True) if image is not None}

    async def _keep(self, macro: OpenMacro, made: dict[Key, bytes | None]) -> None:
        names = dict(zip(macro.keys, thumbnails.names_for(macro.path, macro.sound.signatures), strict=True))
        kept = {key: data for key, data in made.items() if data and key in names}
        macro.pictures |= {key: image for key, data in kept.items() if (image := thumbnails.image_of(data))}
        self._editor.show()
        await in_background(thumbnails.store, {names[key]: data for key, data in kept.items()})


def _gist(action: Action) -> str:
    """What survives tidying, which names apps by id and turns text into variables."""
    return f"{action.verb} {action.selector or ''}"
