"""MediaStore: a file is listed only once it has been scanned."""

import mimetypes
from collections.abc import Callable
from urllib.parse import unquote

_TABLES = {"image": "images", "video": "video"}


class Gallery:
    def __init__(self, files: dict[str, bytes]) -> None:
        self._files = files
        self._tables: dict[str, str | None] = {}
        self.commands: dict[str, Callable[..., str]] = {
            "am broadcast -a": self._broadcast,
            "content query --uri": self._query,
        }

    def _broadcast(self, action: str, *words: str) -> str:
        if action == "android.intent.action.MEDIA_SCANNER_SCAN_FILE":
            path = unquote(words[words.index("-d") + 1].removeprefix("file://"))
            if path in self._files:
                self._tables[path] = _TABLES.get(
                    str(mimetypes.guess_type(path, strict=False)[0]).split("/")[0]
                )
        return "Broadcast completed: result=0\n"

    def _query(self, uri: str, *_: str) -> str:
        paths = (
            path for path, table in self._tables.items() if uri == f"content://media/external/{table}/media"
        )
        rows = (
            f"Row: {n} _data=/storage/emulated/0{path.removeprefix('/sdcard')}\n"
            for n, path in enumerate(paths)
        )
        return "".join(rows) or "No result found.\n"
