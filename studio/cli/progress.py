"""A run as the terminal shows it, while it goes and once it has ended."""

from collections import Counter

from devices.screen.text import one_line
from devices.session.transition import Transition
from studio.cli import interrupts
from studio.cli.console import Console, Tone
from studio.reports.plain import counted
from studio.reports.records import RunStatus, overall
from studio.reports.result_json import result_json
from studio.runs.exit_codes import ExitCode
from studio.runs.results import Results
from studio.runs.run import notes_on

_MARKS: dict[str, tuple[Tone, str]] = {
    "passed": ("good", "✓"),
    "failed": ("bad", "✕"),
    "skipped": ("dim", "–"),
}
_ENDINGS: dict[RunStatus, tuple[Tone, str]] = {
    "passed": ("good", "passed"),
    "needs_review": ("warn", "to review"),
    "failed": ("bad", "failed"),
    "error": ("bad", "could not finish"),
}


def show_step(console: Console, step: str, status: str, seconds: float, seen: Transition | None) -> None:
    console.say("  ", _MARKS[status], f" {one_line(console.mask(step))}  ", ("dim", f"{seconds:.2f} s"))
    for note in notes_on(seen) if seen else ():
        console.say(("dim", f"      {note}"))


def conclude(console: Console, results: Results, as_json: bool) -> ExitCode:
    """Write the results, and say where they are."""
    with interrupts.ignored():
        code = results.write()
    records = results.records
    if as_json:
        console.json_text(result_json(records))
    # Where nothing ran, the sentence that said why is all there is to say.
    if overall(records) == "error" and not any(record.steps for record in records):
        return code
    statuses = Counter(record.status for record in records)
    tally = ", ".join(
        f"{statuses[name]} {words}" for name, (_, words) in _ENDINGS.items() if name in statuses
    )
    steps = counted(sum(len(record.steps) for record in records), "step")
    seconds = sum(record.seconds for record in records)
    console.say("\n", (_ENDINGS[overall(records)][0], tally), f" · {steps} · {seconds:.1f} s")
    for bug in results.bugs:
        times = f" ({bug.glitch.count} times)" if bug.glitch.count > 1 else ""
        console.say(("warn", bug.glitch.kind), f": {bug.glitch.title}{times}\n  {bug.markdown_path}")
    console.say(f"Report: {results.report_path}")
    return code
