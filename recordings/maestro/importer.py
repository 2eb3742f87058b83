"""Converting files and folders of flows, and writing the macros where they belong."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from devices.errors import InvalidInput
from devices.files import write_whole
from recordings.document import Node
from recordings.loading import DEEPEST_BLOCK, Loader
from recordings.maestro.context import Converted, Remark
from recordings.maestro.conversion import Conversion
from recordings.maestro.flow import read_flow
from recordings.maestro.syntax import scalar
from recordings.maestro.workspace import CONFIG_NAMES, Workspace, project_text, read_workspace
from recordings.project import FILE_NAME

OUTSIDE = "_outside"
"""Stands for `..` in the path of a file that lies above the flows that were given."""


@dataclass(frozen=True)
class Imported:
    source: Path
    target: Path | None
    unsupported: Sequence[Remark] = ()
    notes: Sequence[Remark] = ()
    is_flow: bool = True


class Importer:
    def __init__(self, paths: Sequence[Path], out: Path, overwrite: bool = False) -> None:
        self._paths, self._out, self._overwrite = [_tidy(path) for path in paths], out, overwrite
        present = [path.absolute() for path in self._paths if os.path.lexists(path)]
        folders = [_tidy(path if os.path.isdir(path) else path.parent) for path in present]  # noqa: PTH112
        try:
            self._root = Path(os.path.commonpath(folders or [Path.cwd()]))
        except ValueError:
            raise InvalidInput("These paths are on different drives; import them one at a time.") from None
        self._flows: dict[Path, Converted | InvalidInput] = {}
        """By where each goes."""
        self._sources: dict[Path, Path] = {}
        self._called: set[Path] = set()
        self._open: list[Path] = []
        self._assets: dict[Path, Path] = {}
        self._results: list[Imported | InvalidInput] = []

    def run(self) -> list[Imported | InvalidInput]:
        """Sub-flows come before the flows that run them. One file's refusal does not stop the others."""
        workspaces: dict[Path, tuple[Path, Workspace]] = {}
        for path in dict.fromkeys(file for given in self._paths for file in self._files(given)):
            try:
                workspace = read_workspace(path)
            except InvalidInput as refusal:
                self._refuse(refusal)
                continue
            if workspace is None:
                self._convert(path)
            elif path.name in CONFIG_NAMES:
                workspaces[self._target(path).parent] = path, workspace
            else:
                note = Remark(1, "This config is left out: only a workspace's `config.yaml` is converted.")
                self._results.append(Imported(path, None, notes=[note], is_flow=False))
        self._write_projects(workspaces)
        return self._results

    def sub_flow(self, flow: Path, node: Node) -> tuple[str, Converted]:
        path = _tidy(flow.parent / scalar(node, "file").replace("\\", "/"))
        if not os.path.isfile(path):  # noqa: PTH113 (never raises)
            raise node.error(f"There is no flow {path}; check the path.")
        if any(map(path.samefile, self._open)):
            circle = " → ".join(step.name for step in (*self._open, path))
            raise node.error(f"This flow would run itself for ever: {circle}.")
        if len(self._open) >= DEEPEST_BLOCK:
            raise node.error(f"Sub-flows are nested beyond the limit of {DEEPEST_BLOCK} levels.")
        if isinstance(converted := self._convert(path), InvalidInput):
            raise node.error(f"This runs {path}, which was refused; correct that first.")
        self._called.add(self._target(path))
        return self._link(flow, path), converted

    def asset(self, flow: Path, name: str) -> tuple[str, bool]:
        path = _tidy(flow.parent / name.replace("\\", "/"))
        if is_there := os.path.isfile(path):  # noqa: PTH113 (never raises)
            self._assets[self._target(path)] = path
        return self._link(flow, path), is_there

    def _files(self, given: Path) -> Iterator[Path]:
        if not os.path.isdir(given):  # noqa: PTH112 (never raises)
            yield given
            return
        found, out = False, os.path.realpath(self._out)
        for folder, folders, names in os.walk(given):
            kept = (name for name in folders if name == ".maestro" or name[0] != ".")
            folders[:] = sorted(name for name in kept if os.path.realpath(Path(folder, name)) != out)
            for name in sorted(names):
                if name.lower().endswith((".yaml", ".yml")) and name[0] != ".":
                    found = True
                    yield Path(folder, name)
        if not found:
            self._refuse(InvalidInput(f"{given}: This folder holds no .yaml or .yml files."))

    def _convert(self, path: Path) -> Converted | InvalidInput:
        target = self._target(path)
        if _tidy(self._sources.setdefault(target, path).absolute()) != _tidy(path.absolute()):
            return self._refuse(
                InvalidInput(f"{path}: {self._sources[target]} also goes to {target}; rename one.")
            )
        if target in self._flows:
            return self._flows[target]
        self._open.append(path)
        try:
            converted = self._flows[target] = Conversion(path, self).macro()
        except (InvalidInput, RecursionError) as error:
            too_deep = InvalidInput(f"{path}: Its commands and sub-flows are nested beyond the limit.")
            self._flows[target] = self._refuse(error if isinstance(error, InvalidInput) else too_deep)
            return self._flows[target]
        finally:
            self._open.pop()
        try:
            self._write_macro(path, target, converted)
            self._results.append(Imported(path, target, converted.unsupported, converted.notes))
        except InvalidInput as refusal:
            self._refuse(refusal)
        return converted

    def _write_macro(self, source: Path, target: Path, converted: Converted) -> None:
        data = converted.text.encode()
        with suppress(OSError):
            # A path to a sub-macro may lead through this folder.
            target.parent.mkdir(parents=True, exist_ok=True)
        try:
            Loader().macro(target, data)
        except InvalidInput as refusal:
            raise InvalidInput(f"{source}: As a macro this would be refused: {refusal}") from None
        self._write(target, data)
        while self._assets:
            copy, original = self._assets.popitem()
            try:
                self._write(copy, original.read_bytes())
            except OSError as error:
                raise InvalidInput(f"{original}: This cannot be read: {error.strerror}.") from None

    def _write_projects(self, workspaces: dict[Path, tuple[Path, Workspace]]) -> None:
        """With no config, only the sub-flows that lie in folders of their own are kept from being tests."""
        members: dict[Path, dict[PurePosixPath, bool]] = {folder: {} for folder in (self._out, *workspaces)}
        for target, flow in self._flows.items():
            if isinstance(flow, Converted):
                folder = next(parent for parent in target.parents if parent in members)
                path = PurePosixPath(target.relative_to(folder).as_posix())
                is_part = target in self._called and len(path.parts) > 1
                if folder in workspaces and OUTSIDE not in path.parts:
                    is_part = not workspaces[folder][1].runs(path, flow.tags)
                members[folder][path] = not is_part
        for folder, is_test in members.items():
            source, workspace = workspaces.get(folder, (None, None))
            tests = {path for path in is_test if is_test[path]}
            notes = workspace.notes if workspace else []
            if source is None and (len(tests) == len(is_test) or os.path.lexists(folder / FILE_NAME)):
                continue
            try:
                self._write(folder / FILE_NAME, project_text(tests, is_test.keys() - tests, notes).encode())
            except InvalidInput as refusal:
                self._refuse(refusal)
            else:
                self._results.append(Imported(source or self._root, folder / FILE_NAME, (), notes, False))

    def _write(self, target: Path, data: bytes) -> None:
        if os.path.lexists(target):
            with suppress(OSError):
                if target.read_bytes() == data:
                    return
            if _is_flow(target):
                raise InvalidInput(f"{target} is a Maestro flow; choose another folder for `--out`.")
            if not self._overwrite:
                raise InvalidInput(f"{target} exists and differs; give `--overwrite` to replace it.")
        write_whole(target, data)

    def _target(self, source: Path) -> Path:
        *folders, name = Path(os.path.relpath(source, self._root)).parts
        # A run passes over hidden folders, such as `.maestro`, and gives one name a meaning.
        folders = [OUTSIDE if folder == ".." else folder.lstrip(".") for folder in folders]
        return self._out.joinpath(*folders, "tapdeck-flow.yaml" if name == FILE_NAME else name)

    def _link(self, flow: Path, other: Path) -> str:
        return Path(os.path.relpath(self._target(other), self._target(flow).parent)).as_posix()

    def _refuse(self, refusal: InvalidInput) -> InvalidInput:
        if str(refusal) not in (str(known) for known in self._results if isinstance(known, InvalidInput)):
            self._results.append(refusal)
        return refusal


def _is_flow(path: Path) -> bool:
    try:
        read_flow(path)
    except InvalidInput:
        return False
    return True


def _tidy(path: Path) -> Path:
    return Path(os.path.normpath(path))
