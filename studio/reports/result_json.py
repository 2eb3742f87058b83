"""`result.json`."""

import json
from typing import Any

from studio.reports.records import RunRecord, StepRecord, overall


def result_json(runs: list[RunRecord]) -> str:
    """All in ASCII, so that it reads the same in any encoding."""
    return json.dumps({"version": 1, "status": overall(runs), "runs": list(map(_run, runs))}, indent=2) + "\n"


def _run(run: RunRecord) -> dict[str, Any]:
    return {
        "macro": run.macro,
        "name": run.name,
        "device": run.device,
        "status": run.status,
        "seconds": round(run.seconds, 2),
        "error": run.error,
        "answer": run.answer,
        "tokens": run.tokens,
        "values": run.values,
        "steps": list(map(_step, run.steps)),
        "glitches": [
            {
                "kind": glitch.kind,
                "title": glitch.title,
                "confidence": glitch.confidence,
                "count": glitch.count,
                "report": glitch.report,
            }
            for glitch in run.glitches
        ],
    }


def _step(step: StepRecord) -> dict[str, Any]:
    always = {"line": step.line, "step": step.step, "status": step.status, "seconds": round(step.seconds, 2)}
    sometimes = {"source": step.source, "error": step.error, "notes": step.notes, "files": step.files}
    return always | {key: value for key, value in sometimes.items() if value}
