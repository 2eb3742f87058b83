"""Asking for a macro's file, without nesting the event loop."""

from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QWidget

from studio.window.errands import answer_of


async def macro_to_open(parent: QWidget) -> Path | None:
    dialog = _dialog(parent, "Open a macro")
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    return await _chosen(dialog)


async def macro_to_save(parent: QWidget, suggestion: str) -> Path | None:
    """The dialog itself asks before it returns a file that exists."""
    dialog = _dialog(parent, "Save as macro")
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setDefaultSuffix("yaml")
    dialog.selectFile(suggestion)
    return await _chosen(dialog)


def _dialog(parent: QWidget, title: str) -> QFileDialog:
    return QFileDialog(parent, title, str(Path.cwd()), "Macros (*.yaml *.yml)")


async def _chosen(dialog: QFileDialog) -> Path | None:
    chosen: list[str] = []
    dialog.fileSelected.connect(chosen.append)
    return Path(chosen[0]) if await answer_of(dialog) and chosen else None
