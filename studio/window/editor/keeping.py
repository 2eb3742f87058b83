"""Saving, and never losing an edit: neither another editor's nor one made here."""

import asyncio
from collections.abc import Callable, Coroutine
from contextlib import suppress
from pathlib import Path
from typing import Any

from devices.errors import InvalidInput
from devices.files import write_whole
from recordings.editing.draft import Draft
from recordings.editing.file import ChangedElsewhere, MacroFile, unified_diff
from recordings.editing.fingerprints import carry_fingerprints
from recordings.examples import EXAMPLES
from studio.window.editor import rescue
from studio.window.editor.editor import Editor
from studio.window.editor.open_macro import OpenMacro
from studio.window.errands import answer_of, in_background
from studio.window.files import macro_to_save
from widgets.editor.banner import Message, Offers
from widgets.editor.dialogs import UnsavedEditsDialog

_WATCH_SECONDS = 1.0


class Keeping:
    def __init__(self, editor: Editor, on_saved: Callable[[Path], Coroutine[Any, Any, None]]) -> None:
        self._editor, self._page, self._on_saved = editor, editor.page, on_saved
        self._disk = asyncio.Lock()
        self._told: tuple[MacroFile | None, str] = (None, "")
        self._is_leaving = False
        editor.on_open.append(self._restore)
        editor.on_edit.append(lambda macro: editor.start(self._keep_copy(macro)))
        editor.on_show.append(self._show_rival)
        self._page.save_button.clicked.connect(
            lambda: editor.start(self.save(editor.macro)) if editor.macro else None
        )

    @property
    def edited(self) -> list[OpenMacro]:
        return [macro for macro in self._editor.macros.values() if macro.is_edited]

    async def watch(self) -> None:
        while True:
            await asyncio.sleep(_WATCH_SECONDS)
            if self._editor.macro is not None and self._page.isVisible():
                await self.compare(self._editor.macro)

    async def compare(self, macro: OpenMacro) -> None:
        """Take in another editor's change if there are no edits here, else put it to the user."""
        async with self._disk:
            # It may be half-written, locked or about to be replaced, and is looked at again soon.
            with suppress(InvalidInput):
                file = await in_background(MacroFile.read, macro.path)
                if file.data is None or file == (macro.rival or macro.file) or self._editor.is_locked:
                    return
                if file == macro.file or file.draft.text == macro.document.text:
                    macro.file, macro.rival = file, None
                    self._editor.start(self._keep_copy(macro))
                elif macro.is_edited:
                    macro.rival = file
                else:
                    self._take_theirs(macro, file)
                self._editor.show()

    async def save(self, macro: OpenMacro) -> bool:
        """False if it is still unsaved."""
        if macro.path.parent == EXAMPLES.resolve():
            return await self._save_as(macro)
        try:
            async with self._disk:
                macro.file, macro.rival = await in_background(_saved, macro.file, macro.document.text), None
        except ChangedElsewhere:
            await self.compare(macro)
            if macro.rival is None:
                raise
            await self._on_saved(macro.path)
            return False
        accepted, macro.accepted = macro.accepted, []
        await in_background(carry_fingerprints, macro.path, accepted)
        await self._keep_copy(macro)
        self._editor.show()
        await self._on_saved(macro.path)
        return True

    async def settle(self) -> bool:
        """Before closing. False if the edits are to stay."""
        if not (edited := self.edited):
            return True
        answer = await answer_of(UnsavedEditsDialog(self._page, [macro.path.name for macro in edited]))
        if answer == UnsavedEditsDialog.DISCARD:
            self._is_leaving = True
            async with self._disk:
                for macro in edited:
                    await in_background(rescue.drop, macro.path)
            return True
        for macro in edited if answer else ():
            if not await self.save(macro):
                return False
        return bool(answer)

    async def keep_copies(self) -> None:
        for macro in list(self._editor.macros.values()):
            await self._keep_copy(macro)

    async def _keep_copy(self, macro: OpenMacro) -> None:
        async with self._disk:
            if macro.is_edited and not self._is_leaving:
                await in_background(rescue.keep, macro.file, macro.document.text)
            else:
                await in_background(rescue.drop, macro.path)

    async def _restore(self, macro: OpenMacro) -> None:
        kept = await in_background(rescue.rescued, macro.path)
        if kept is None or kept.text == macro.document.text:
            return
        if kept.base != macro.file and macro.file.data is not None:
            macro.file, macro.rival = kept.base, macro.file
        macro.change(Draft(macro.path, kept.text))

    async def _save_as(self, macro: OpenMacro) -> bool:
        suggestion = macro.path.with_stem(f"{macro.path.stem}-mine") if macro.rival else Path(macro.path.name)
        if (path := await macro_to_save(self._page, str(suggestion))) is None:
            return False
        if path.resolve() == macro.path:
            raise InvalidInput(f"{path.name} is to stay as it is; choose another name.")
        await in_background(write_whole, path, macro.file.encoded(macro.document.text))
        self._take_theirs(macro, macro.rival or macro.file)
        await self._keep_copy(macro)
        await self._on_saved(path.resolve())
        return True

    def _take_theirs(self, macro: OpenMacro, file: MacroFile) -> None:
        macro.change(file.draft)
        macro.file, macro.rival = file, None
        self._editor.show()

    def _show_rival(self) -> None:
        macro, editor = self._editor.macro, self._editor
        rival = macro.rival if macro else None
        if macro is None or rival is None:
            self._told = (None, "")
            self._page.file_banner.say(None)
        elif self._told != (told := (rival, macro.file.draft.text)):
            self._told = told
            offers: Offers = {
                "Save mine as…": lambda: editor.start(self._save_as(macro)),
                "Use theirs": lambda: editor.attempt(lambda _: self._take_theirs(macro, rival)),
            }
            title = f"{macro.path.name} was changed by another editor, and has edits here too"
            text = "Their change is not overwritten. After Use theirs, Undo brings yours back."
            diff = unified_diff(macro.file.draft.text, rival.draft.text, macro.path.name, context=0)
            self._page.file_banner.say(Message("warning-fill", "warning", title, text, offers, diff=diff))


def _saved(file: MacroFile, text: str) -> MacroFile:
    """A file that has been deleted is made anew."""
    return (file if file.path.exists() else MacroFile(file.path, None)).save(text)
