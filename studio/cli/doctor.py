"""`tapdeck doctor`: what works, and the fix for what does not."""

from argparse import Namespace
from dataclasses import asdict

from studio.cli.console import Console
from studio.doctor.checks import run_checks
from studio.runs.exit_codes import ExitCode

_MARKS = {"passed": "✓", "warning": "!", "failed": "✕", "skipped": "–"}


def execute(arguments: Namespace, console: Console) -> ExitCode:
    if not arguments.json:
        console.say(("dim", "Checking…"))
    checks = run_checks(arguments.device)
    failures = sum(check.status == "failed" for check in checks)
    code = ExitCode.UNREACHABLE if failures else ExitCode.PASSED
    if arguments.json:
        console.json({"status": "failed" if failures else "passed", "checks": list(map(asdict, checks))})
        return code
    width, phone = max(len(check.name) for check in checks), None
    for check in checks:
        if check.phone != phone:
            phone = check.phone
            console.out(f"\n{phone}" if phone else "")
        console.out(f"{_MARKS[check.status]} {check.name:{width}}  {check.detail}")
        if check.fix:
            console.out(f"  {'':{width}}  Fix: {check.fix}")
    console.say(("bad", f"{failures} of {len(checks)} checks failed.") if failures else ("good", "Ready."))
    return code
