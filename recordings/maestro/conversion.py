"""One flow as one macro: its config, its blocks of commands and its comments."""

from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from devices.actions.catalogue import ACTIONS
from recordings.document import Node
from recordings.fields import cause_of, code, map_of
from recordings.loading import MOST_RUNS
from recordings.macro import VERSION
from recordings.maestro.commands import BRIEF_TIMEOUT, CONVERTERS, HEEDS_OPTIONAL, REFUSALS, TIMEOUT
from recordings.maestro.context import Context, Converted, Neighbours, Remark
from recordings.maestro.expressions import expression_of
from recordings.maestro.flow import read_flow
from recordings.maestro.layout import Draft, document, most_runs, step
from recordings.maestro.patterns import is_meant_as_regex
from recordings.maestro.selectors import sight_of
from recordings.maestro.syntax import Command, Unsupported, commands_of, options_of, scalar, texts_of
from recordings.maestro.variables import COPIED, MARKED, Variables, mark, template
from recordings.steps.repeat import MOST_TIMES

MOST_ROUNDS = 100
"""For a loop that Maestro would let run for ever."""

_MOST_RETRIES = 3
_HOOKS = {"before": "onFlowStart", "after": "onFlowComplete"}
_CONFIG_KEYS = ("appId", "url", "name", "tags", "env", *_HOOKS.values())


class Conversion:
    def __init__(self, path: Path, neighbours: Neighbours) -> None:
        self._flow = read_flow(path)
        self._variables = Variables(path.stem)
        self._context = Context(path, neighbours, self._variables)
        self._comments = deque(self._flow.comments.items())
        self._unsupported: list[Remark] = []

    def macro(self) -> Converted:
        context, variables, flow = self._context, self._variables, self._flow
        config = options_of(flow.config)
        header = self._comments_to(_last_line(flow.config))
        context.leave_out(
            config, [key for key in config if key not in _CONFIG_KEYS], "a macro has no such key"
        )
        header += (note.reason for note in context.notes)
        stops: list[Draft] = []
        env = map_of(config["env"], "`env`") if "env" in config else {}
        for name, node in env.items():
            with self._stopping(node, stops):
                variables.define(name, node, env)
        hooks = {key: config[name] for key, name in _HOOKS.items() if name in config}
        before = self._block(hooks["before"]) if "before" in hooks else []
        steps = [*self._block(flow.commands), Draft({}, self._comments_to(len(flow.lines)))]
        with self._nested():
            after = self._block(hooks["after"]) if "after" in hooks else []
        app = self._app(config, stops)
        (before or steps)[:0] = stops
        tags = texts_of(config.get("tags"), "tags")
        keys = {
            "version": VERSION,
            "name": scalar(config["name"], "name") if "name" in config else None,
            "app": app,
            "tags": tags,
            "params": {name: value and template(value) for name, value in variables.params.items()},
            "timeout": TIMEOUT,
            "before": before,
            "steps": steps,
            "after": after,
        }
        unsupported = sorted(set(self._unsupported))
        return Converted(
            document(header, keys),
            tags,
            variables,
            context.copies,
            most_runs([*before, *steps, *after]),
            unsupported,
            sorted(context.notes),
        )

    def _app(self, config: dict[str, Node], stops: list[Draft]) -> str | None:
        node = config.get("url") or config["appId"]
        with self._stopping(node, stops):
            if "url" in config or "://" in scalar(node, "appId"):
                raise Unsupported("This is a flow for a web browser.")
            # A sub-flow must name an app, though it may never use it.
            if self._context.uses_app or "${" not in scalar(node, "appId"):
                return template(self._variables.text(node, "appId"))
        # The steps still need an app, to be checked before the run reaches its stop.
        return "unknown" if self._context.uses_app else None

    def _block(self, node: Node) -> list[Draft]:
        return [draft for command in commands_of(node) for draft in self._command(command)]

    def _command(self, command: Command) -> list[Draft]:
        context, node = self._context, command.node
        last = node.line if "commands" in command.options else _last_line(node)
        comments, noted = self._comments_to(last), len(context.notes)
        if "label" in command.options:
            comments.append(scalar(command.options["label"], "label"))
        if command.name in ("runFlow", "retry", "repeat"):
            drafts = self._container(command)
        else:
            drafts = self._simple(command)
            comments += (note.reason for note in context.notes[noted:])
        return [Draft({}, comments), *drafts] if comments else drafts

    def _simple(self, command: Command) -> list[Draft]:
        drafts: list[Draft] = []
        condition = self._condition(command, "when", drafts)
        with self._stopping(command.node, drafts):
            if command.name in REFUSALS:
                raise Unsupported(f"{code(command.name)} {REFUSALS[command.name]}.")
            converted = CONVERTERS[command.name](self._context, command)
            if command.is_optional and not HEEDS_OPTIONAL.fullmatch(command.name):
                self._context.note(command.node, "`optional` is left out: if this fails, so does the run.")
            for draft in converted:
                self._check(command, draft)
            drafts += converted
        return _guarded(condition, drafts)

    def _container(self, command: Command) -> list[Draft]:
        context, options, stops = self._context, command.options, list[Draft]()
        if ("file" in options) == ("commands" in options):
            raise command.node.error(f"{code(command.name)} needs either `file` or `commands`.")
        noted = len(context.notes)
        condition = self._condition(command, "while" if command.name == "repeat" else "when", stops)
        notes = [Draft({}, [note.reason]) for note in context.notes[noted:]]
        env: dict[str, str] = {}
        with self._stopping(command.node, stops):
            env = self._variables.given(options.get("env"))
            command.refuse_optional()
            if "commands" in options and any(mark(COPIED) in value for value in env.values()):
                raise Unsupported("`env` keeps copied text for later, and a macro cannot set a variable.")
        is_plain = command.name == "runFlow" and not condition
        with (
            self._variables.within(env),
            self._nested(not is_plain, condition.get("platform")),
        ):
            steps = self._block(options["commands"]) if "commands" in options else self._run(command)
        if command.name == "runFlow":
            return [*notes, *_guarded(condition, [*stops, *steps])]
        with self._stopping(command.node, stops):
            if command.name == "retry":
                return [*stops, *self._retry(command, steps)]
            return [*notes, *self._repeat(command, condition, [*stops, *steps])]
        return [*stops, *steps]

    def _run(self, command: Command) -> list[Draft]:
        context, variables, drafts = self._context, self._variables, list[Draft]()
        file, callee = context.neighbours.sub_flow(context.path, command.options["file"])
        theirs, given = callee.variables, {}
        for name, default in theirs.params.items():
            if name in theirs.own:
                continue
            # The run must pass its checks, to get as far as any stop.
            given[name] = "unknown"
            with self._stopping(command.node, drafts):
                value = variables.value(name, default)
                if name in theirs.in_patterns:
                    if is_meant_as_regex(variables.known(value)):
                        raise Unsupported(
                            f"{code(name)} is a regular expression, and a parameter stands for itself."
                        )
                    variables.in_patterns.update(MARKED.findall(value))
                given[name] = template(value)
        env = command.options.get("env")
        unused = [name for name in (env.key_lines if env else ()) if name not in given]
        if unused:
            sentence = f"{', '.join(map(code, unused))} is left out: {file} takes no value for it."
            drafts.append(self._noted(command.node, sentence))
        if callee.copies:
            variables.copied, context.copies = None, True
        return [
            *drafts,
            Draft({"run": {"macro": file, "with": given} if given else file}, runs=1 + callee.most_runs),
        ]

    def _retry(self, command: Command, steps: list[Draft]) -> list[Draft]:
        given = command.options.get("maxRetries")
        times = min(int(self._context.number(given, "maxRetries")) if given else 1, _MOST_RETRIES)
        # Maestro tries again whatever was done.
        return (
            [step("retry", {"times": times, "after_risky": True}, 1 + times, steps=steps)]
            if times > 0
            else steps
        )

    def _repeat(self, command: Command, condition: dict[str, Any], steps: list[Draft]) -> list[Draft]:
        # Maestro waits for `visible` before each round, where `while` only looks.
        sight = condition.get("see")
        wait = [step("see", sight, optional=True, timeout=BRIEF_TIMEOUT)] if sight else []
        if "times" not in command.options:
            if "while" not in command.options:
                raise Unsupported("This `repeat` never ends, and a macro's loops must.")
            # It leaves room, within the limit on a macro's steps, for a loop around it.
            times = max(2, min(MOST_ROUNDS, MOST_RUNS // 4 // (1 + most_runs(steps))))
            note = self._noted(command.node, f"This loop fails if it has not ended after {times} rounds.")
            loop = {"while": _brief(condition or {"that": "true"}), "times": times}
            return [note, *wait, step("repeat", loop, times, steps=[*steps, *wait])]
        times = int(self._context.number(command.options["times"], "times"))
        if times > MOST_TIMES:
            raise Unsupported(f"`repeat` runs at most {MOST_TIMES:,} times.")
        if times < 1:
            return _guarded({"that": "false"}, steps)
        rounds = [step("if", _brief(condition), then=[*steps, *wait])] if condition else steps
        return [*wait, step("repeat", times, times, steps=rounds)]

    def _condition(self, command: Command, key: str, stops: list[Draft]) -> dict[str, Any]:
        """The parts that carry over. The macro stops for another only if these hold."""
        context, condition = self._context, dict[str, Any]()
        parts = options_of(command.options[key]) if key in command.options else {}
        context.leave_out(parts, ("label", "optional"), "a condition has none")
        for name, node in parts.items():
            with self._stopping(node, stops):
                if name == "true":
                    condition.setdefault("that", expression_of(node, name, self._variables))
                elif name in ("visible", "notVisible"):
                    condition["see" if name == "visible" else "not_see"] = sight_of(context, options_of(node))
                elif name == "platform":
                    platform = scalar(node, name).lower()
                    if platform not in ("android", "ios", "web"):
                        raise node.error("`platform` must be Android, iOS or Web.")
                    condition |= {"that": "false"} if platform == "web" else {"platform": platform}
        return condition

    @contextmanager
    def _nested(self, is_unsure: bool = True, platform: str | None = None) -> Iterator[None]:
        context = self._context
        outer = context.depth, context.platform
        context.depth, context.platform = context.depth + is_unsure, platform or context.platform
        yield
        context.depth, context.platform = outer

    @contextmanager
    def _stopping(self, node: Node, drafts: list[Draft]) -> Iterator[None]:
        """If the work inside cannot carry over, add a step that stops the macro, under what the flow said."""
        try:
            yield
        except Unsupported as reason:
            last = node.line if _holds_commands(node) else _last_line(node)
            lines = self._flow.lines[node.line - 1 : last]
            indent = len(lines[0]) - len(lines[0].lstrip())
            self._unsupported.append(Remark(node.line, str(reason)))
            drafts.append(Draft({"fail": template(str(reason))}, [line[indent:][:200] for line in lines]))

    def _check(self, command: Command, draft: Draft) -> None:
        """What Maestro allows may be over one of Tapdeck's limits."""
        verb, value = next(iter(draft.keys.items()))
        if verb == "fail":
            self._unsupported.append(Remark(command.node.line, value))
        for key in ("then", "else", "steps"):
            for inner in draft.keys.get(key, ()):
                self._check(command, inner)
        if verb == "repeat" and value > MOST_TIMES:
            raise Unsupported(f"`repeat` runs at most {MOST_TIMES:,} times.")
        if action := ACTIONS.get(verb):
            try:
                action.model_validate(action.expand(value))
            except ValidationError as failure:
                error = failure.errors()[0]
                raise Unsupported(f"In a macro, {cause_of(error, str((verb, *error['loc'])[-1]))}") from None

    def _noted(self, node: Node, sentence: str) -> Draft:
        self._context.note(node, sentence)
        return Draft({}, [sentence])

    def _comments_to(self, line: int) -> list[str]:
        taken = []
        while self._comments and self._comments[0][0] <= line:
            taken.append(self._comments.popleft()[1])
        return taken


def _guarded(condition: dict[str, Any], steps: list[Draft]) -> list[Draft]:
    timeout = BRIEF_TIMEOUT if condition.keys() & {"see", "not_see"} else None
    return [step("if", _brief(condition), timeout=timeout, then=steps)] if condition else steps


def _brief(condition: dict[str, Any]) -> object:
    return condition["that"] if list(condition) == ["that"] else condition


def _children(node: Node) -> list[Node]:
    value = node.value
    return list(value.values()) if isinstance(value, dict) else value if isinstance(value, list) else []


def _holds_commands(node: Node) -> bool:
    return any("commands" in child.key_lines for child in _children(node))


def _last_line(node: Node) -> int:
    return max([node.line, *map(_last_line, _children(node))])
