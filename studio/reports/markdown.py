"""A bug's `report.md`, ready to paste into a tracker."""

import re

from devices.screen.text import one_line
from studio.reports.plain import counted, plain
from studio.reports.records import BugRecord

# Markup, and what trackers turn into links, mentions and formulas by themselves.
_ACTIVE = re.compile(r"[\\`*_\[\]<>#|~&$@!]|:(?=//)|(?<=www)\.|^[-+]", re.IGNORECASE)
_LIST_NUMBER = re.compile(r"^(\d+)([.)])")
LOG_LINES_SHOWN = 30


def bug_markdown(bug: BugRecord) -> str:
    facts = {
        "Glitch": bug.kind,
        "Severity": bug.severity,
        "Confidence": bug.confidence,
        "Seen": counted(bug.count, "time"),
    } | bug.facts
    blocks = [
        f"# {_text(bug.title)}",
        "| | |\n|---|---|\n" + "\n".join(f"| {name} | {_text(value)} |" for name, value in facts.items()),
        "## Steps",
        "\n".join(f"{number}. {_text(step)}" for number, step in enumerate(bug.steps, 1)),
        f"**Expected:** {_text(bug.expected)}",
        f"**Actual:** {_text(bug.actual)}",
        f"**Usual cause:** {_text(bug.usual_cause)}",
        "## Evidence",
        " ".join(f'<img src="{name}.jpg" alt="{name.capitalize()}" width="240">' for name in bug.pictures),
        "Trees: " + ", ".join(f"[{name}]({name})" for name in bug.trees) + ". `tapdeck tree` reads them.",
        *(f"Toast: {_text(toast)}" for toast in bug.toasts),
    ]
    if bug.log:
        blocks += ["The end of [log.txt](log.txt):", _fenced("\n".join(bug.log[-LOG_LINES_SHOWN:]), "text")]
    else:
        blocks.append("The phone gave no log lines.")
    blocks += [
        "## Reproduce",
        "Run [repro.yaml](repro.yaml) from this folder:",
        _fenced(bug.command, "sh"),
        _fenced(bug.repro, "yaml"),
    ]
    return plain("\n\n".join(filter(None, blocks))) + "\n"


def _text(text: str) -> str:
    return _LIST_NUMBER.sub(r"\1\\\2", _ACTIVE.sub(r"\\\g<0>", one_line(text)))


def _fenced(code: str, language: str) -> str:
    fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", code))])
    return f"{fence}{language}\n{code.rstrip()}\n{fence}"
