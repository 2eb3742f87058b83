"""A workspace's `config.yaml`, as the `tapdeck.yaml` that runs the same flows."""

import glob
import re
from collections.abc import Collection, Sequence
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from recordings.document import Node, read_documents, read_file
from recordings.fields import code, map_of
from recordings.macro import VERSION
from recordings.maestro.context import Remark
from recordings.maestro.layout import document
from recordings.maestro.syntax import texts_of

CONFIG_NAMES = ("config.yaml", "config.yml")
_CHOOSING = ("flows", "includeTags", "excludeTags")
_OTHERS = ("executionOrder", "testOutputDir", "platform", "notifications", "baselineBranch", "disableRetries")
_WHY = {
    "executionOrder": "macros run in the order of their paths; name them in order to `tapdeck run`",
    "testOutputDir": "give `--out` to `tapdeck run`",
}
_WILDCARDS = {"**": ".*", "*": "[^/]*", "?": "[^/]", "{": "(?:", "}": ")", "[": "[", "[!": "[^", "]": "]"}


@dataclass(frozen=True)
class Workspace:
    included: Sequence[re.Pattern[str]]
    excluded: Sequence[re.Pattern[str]]
    tags: Collection[str]
    unwanted_tags: Collection[str]
    notes: list[Remark]

    def runs(self, path: PurePosixPath, tags: Collection[str]) -> bool:
        def is_among(patterns: Sequence[re.Pattern[str]]) -> bool:
            return any(pattern.fullmatch(str(path)) for pattern in patterns)

        is_wanted = not self.tags or any(tag in self.tags for tag in tags)
        is_unwanted = any(tag in self.unwanted_tags for tag in tags)
        return is_among(self.included) and not is_among(self.excluded) and is_wanted and not is_unwanted


def read_workspace(path: Path) -> Workspace | None:
    """None if the file is no workspace's config."""
    documents = [node for node in read_documents(read_file(path), str(path)) if node.value is not None]
    root = documents[0] if documents else Node({}, str(path), 1)
    has_its_keys = root.key_lines.keys() & {*_CHOOSING, *_OTHERS} and "appId" not in root.key_lines
    if len(documents) > 1 or not (path.name in CONFIG_NAMES or has_its_keys):
        return None
    keys = map_of(root, "A workspace's config")
    flows, tags, unwanted_tags = (texts_of(keys.get(key), key) for key in _CHOOSING)
    included = [_glob(pattern, root) for pattern in flows or ["*"] if not pattern.startswith("!")]
    if not included:
        raise root.error("`flows` only excludes; add a pattern to include, such as `*`.", "flows")
    excluded = [_glob(pattern[1:], root) for pattern in flows if pattern.startswith("!")]
    notes = [
        Remark(line, f"{code(key)} is left out: {_WHY.get(key, 'Tapdeck has no such setting')}.")
        for key, line in root.key_lines.items()
        if key not in _CHOOSING
    ]
    return Workspace(included, excluded, tags, unwanted_tags, notes)


def project_text(
    tests: Collection[PurePosixPath], others: Collection[PurePosixPath], notes: list[Remark]
) -> str:
    """Excludes whole folders where it can, so that a macro added later is treated like its neighbours."""
    with_tests = {folder for test in tests for folder in test.parents} | {PurePosixPath()}
    excluded = {next(p for p in (*reversed(path.parents), path) if p not in with_tests) for path in others}
    patterns = sorted(glob.escape(str(path)) for path in excluded)
    return document((note.reason for note in notes), {"version": VERSION, "exclude": patterns})


def _glob(pattern: str, root: Node) -> re.Pattern[str]:
    """Java's: `*` stays within a folder."""
    regex, depth = "", 0
    for piece in re.findall(r"\*\*|\[!|.", re.sub(r"\*{3,}", "**", pattern.removeprefix("./"))):
        depth += (piece == "{") - (piece == "}")
        regex += (
            "|"
            if piece == "," and depth
            else _WILDCARDS.get(piece, piece if piece == "-" else re.escape(piece))
        )
    try:
        return re.compile(regex)
    except (re.error, RecursionError):
        raise root.error(f"{code(pattern)} is not a valid pattern; check its brackets.", "flows") from None
