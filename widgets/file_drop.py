"""Files dropped on a widget."""

from pathlib import Path

from PySide6.QtCore import QEvent, QObject, Qt, Signal
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QWidget


class FileDrop(QObject):
    dropped = Signal(list)
    """With the `Path`s, each of which has one of the suffixes."""

    def __init__(self, target: QWidget, suffixes: tuple[str, ...]) -> None:
        super().__init__(target)
        self._suffixes = suffixes
        target.setAcceptDrops(True)
        target.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QDropEvent):
            return False
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls()]
        if not paths or any(path.suffix.lower() not in self._suffixes for path in paths):
            return False
        # If a move were accepted, the file manager could delete the file.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if event.type() == QEvent.Type.Drop:
            self.dropped.emit(paths)
        return True
