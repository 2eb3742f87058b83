"""Adding a phone by address. It is remembered only once it has answered."""

import asyncio
from collections.abc import Callable, Coroutine
from typing import Any

from devices.discovery import android_phones
from devices.errors import InvalidInput, TapdeckError
from studio.window.connecting.addresses import Address, server_address
from studio.window.connecting.roster import Roster
from studio.window.errands import Errands, answer_of, in_background
from widgets.dialogs.add_phone import AddPhoneDialog
from widgets.main_window import MainWindow


async def add_phone(window: MainWindow, errands: Errands, roster: Roster) -> str | None:
    """Shows the dialog. Returns the phone to switch to, if exactly one was added."""
    dialog = AddPhoneDialog(window)
    attempts: list[asyncio.Task[None]] = []
    added: list[str] = []

    async def add() -> None:
        reach = {"wifi": _over_wifi, "server": _server, "agent": _agent}[dialog.kind]
        address, phones = await in_background(reach, dialog.address.text())
        await roster.remember(address)
        added.extend(phones)
        dialog.accept()

    async def pair() -> None:
        dialog.show_paired(await in_background(_pair, dialog.pairing_address.text(), dialog.code.text()))

    async def attempt(work: Callable[[], Coroutine[Any, Any, None]], doing: str) -> None:
        dialog.show_busy(doing)
        try:
            await work()
        except TapdeckError as error:
            dialog.show_verdict(str(error), "bad")

    dialog.confirm_button.clicked.connect(lambda: attempts.append(errands.start(attempt(add, "Connecting…"))))
    dialog.pair_button.clicked.connect(lambda: attempts.append(errands.start(attempt(pair, "Pairing…"))))
    try:
        await answer_of(dialog)
    finally:
        for task in attempts:
            task.cancel()
    return added[0] if len(added) == 1 else None


def _pair(address: str, code: str) -> str:
    from devices.plugging.wifi import pair

    return pair(address, code)


def _over_wifi(typed: str) -> tuple[Address, list[str]]:
    from devices.plugging.wifi import connect_over_wifi

    serial = connect_over_wifi(typed)
    return Address(kind="wifi", device=serial), [serial]


def _server(typed: str) -> tuple[Address, list[str]]:
    address = server_address(typed)
    return address, [phone.serial for phone in android_phones(address.device)]


def _agent(typed: str) -> tuple[Address, list[str]]:
    from devices.ios.agent import Agent

    if not (url := typed.strip()).isprintable() or not 0 < len(url) < 500:
        raise InvalidInput("That is not a URL; write it as in http://192.168.1.20:8100.")
    url = url if "://" in url else f"http://{url}"
    Agent(url, seconds=5).status()
    return Address(kind="agent", device=url), [url]
