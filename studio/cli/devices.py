"""`tapdeck devices`: the attached phones."""

from argparse import Namespace
from dataclasses import asdict

from devices.discovery import list_phones
from devices.plugging.simulators import booted_simulators
from studio.cli.console import Console
from studio.runs.exit_codes import ExitCode


def execute(arguments: Namespace, console: Console) -> ExitCode:
    if any(flag is not None for flag in (arguments.pair, arguments.connect, arguments.disconnect)):
        _use_wifi(arguments, console)
    phones = list_phones() + booted_simulators()
    if arguments.json:
        console.json([asdict(phone) for phone in phones])
        return ExitCode.PASSED
    rows = [(p.serial, p.platform, p.model or "-", p.state if p.problem else "ready") for p in phones]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for phone, row in zip(phones, rows, strict=True):
        console.out("  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip())
        if phone.problem:
            console.out(f"  {phone.problem}")
    if not phones:
        console.say("No phone is attached; plug one in with USB debugging on.")
    console.say(("dim", "The demo phones need no set-up: `--device demo` (Android) and `--device demo-ios`."))
    return ExitCode.PASSED


def _use_wifi(arguments: Namespace, console: Console) -> None:
    from devices.plugging import wifi

    if arguments.disconnect is not None:
        wifi.disconnect(arguments.disconnect)
        console.say("Disconnected.")
    if arguments.pair is not None:
        console.say(wifi.pair(*arguments.pair))
    if arguments.connect is not None:
        console.say(f"Connected to {wifi.connect_over_wifi(arguments.connect)}.")
