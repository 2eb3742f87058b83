"""`tapdeck import`: convert Maestro flows to macros."""

from argparse import Namespace
from dataclasses import asdict

from devices.errors import InvalidInput
from recordings.maestro.importer import Imported, Importer
from studio.cli.console import Console, Tone
from studio.reports.plain import counted
from studio.runs.exit_codes import ExitCode


def execute(arguments: Namespace, console: Console) -> ExitCode:
    results = Importer(arguments.paths, arguments.out, arguments.overwrite).run()
    imported = [result for result in results if isinstance(result, Imported)]
    refusals = [result for result in results if isinstance(result, InvalidInput)]
    for result in imported:
        if arguments.json and result.is_flow:
            paths = {"source": str(result.source), "macro": str(result.target)}
            remarks = {"unsupported": result.unsupported, "notes": result.notes}
            console.json(paths | {key: list(map(asdict, found)) for key, found in remarks.items()})
        else:
            _tell(result, console)
    for refusal in refusals:
        console.error(str(refusal))
    flows = [result for result in imported if result.is_flow]
    stopping = sum(bool(flow.unsupported) for flow in flows)
    if flows:
        console.say(
            f"{counted(len(flows), 'flow')} converted",
            f", {stopping} with a `fail` step to replace" if stopping else "",
            f"; {len(refusals)} refused" if refusals else "",
        )
    return ExitCode.INVALID if refusals else ExitCode.PASSED


def _tell(result: Imported, console: Console) -> None:
    sign: tuple[Tone, str] = ("warn", "!") if result.unsupported or not result.target else ("good", "✓")
    console.say(sign, f" {result.source}", f" → {result.target}" if result.target else "")
    for remark in result.unsupported:
        console.say(f"    line {remark.line}: ", ("warn", f"stops here: {remark.reason}"))
    for remark in result.notes:
        console.say(("dim", f"    line {remark.line}: {remark.reason}"))
