"""The self-contained HTML pages: one for the results, and one for each bug."""

import base64
from datetime import datetime
from functools import cache

from jinja2 import Environment, PackageLoader, StrictUndefined

from studio.reports.markdown import LOG_LINES_SHOWN
from studio.reports.plain import counted, plain
from studio.reports.records import BugRecord, RunRecord, overall


def results_html(runs: list[RunRecord], started: datetime) -> str:
    bugs = {glitch.folder: glitch for run in runs for glitch in run.glitches}
    counts = {
        folder: sum(glitch.count for run in runs for glitch in run.glitches if glitch.folder == folder)
        for folder in bugs
    }
    return _render("results.html", runs=runs, status=overall(runs), bugs=bugs, counts=counts, started=started)


def bug_html(bug: BugRecord) -> str:
    return _render("bug.html", bug=bug, log=bug.log[-LOG_LINES_SHOWN:])


def _render(template: str, **values: object) -> str:
    return plain(_environment().get_template(template).render(values))


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("studio.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters["counted"] = counted
    environment.filters["inline"] = lambda jpeg: "data:image/jpeg;base64," + base64.b64encode(jpeg).decode()
    return environment
