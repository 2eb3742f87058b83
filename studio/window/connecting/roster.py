"""The phones that can be chosen, kept current by the servers' own events."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from devices.connect import DEMO_PHONES
from devices.discovery import Listed
from devices.errors import InvalidInput
from devices.plugging.simulators import SIMULATOR
from devices.plugging.watcher import PhoneWatcher
from studio.window.connecting.addresses import Address, forget, load_addresses, remember
from studio.window.errands import Errands, in_background
from studio.window.voice import Voice
from widgets.phone.picker import PhoneChoice, PhonePicker

SYSTEMS = {"android": "Android", "ios": "iOS"}
_DEMOS = [
    PhoneChoice(device, f"Demo phone · {SYSTEMS[platform]}", platform == "android", is_demo=True)
    for device, platform in DEMO_PHONES.items()
]


class Roster:
    def __init__(self, picker: PhonePicker, errands: Errands, voice: Voice) -> None:
        self._picker, self._errands, self._voice = picker, errands, voice
        self.attached: list[Listed] = []
        self.addresses: list[Address] = []
        self.on_change: Callable[[list[Listed]], None] = lambda arrivals: None
        self._current: str | None = None
        self._changed = asyncio.Event()
        self._watcher: PhoneWatcher | None = None
        picker.clicked.connect(lambda: self._watcher and self._watcher.look_for_simulators())
        picker.forget_wanted.connect(lambda device: errands.start(self._forget(device)))
        self.show(None)

    async def watch(self) -> None:
        """Until it is cancelled."""
        try:
            self.addresses = await in_background(load_addresses)
        except InvalidInput as error:
            self._voice.complain(error)
        with PhoneWatcher(lambda phones: self._errands.post(self._heard, phones)) as self._watcher:
            self._take(self.addresses)
            await asyncio.Future()

    async def change(self, seconds: float) -> None:
        """Wait for the list to change, but no longer than this."""
        self._changed.clear()
        with suppress(TimeoutError):
            await asyncio.wait_for(self._changed.wait(), seconds)

    async def remember(self, address: Address) -> None:
        self._take(await in_background(remember, address))

    def listed(self, device: str) -> Listed | None:
        return next((phone for phone in self.attached if phone.serial == device), None)

    def show(self, current: str | None) -> None:
        self._current = current
        choices = [*map(choice_of, self.attached), *filter(None, map(self._absent, self.addresses))]
        if current is not None and current not in [choice.device for choice in choices + _DEMOS]:
            choices.append(PhoneChoice(current, current, not current.startswith("http")))
        self._picker.show_phones(choices + _DEMOS, current, [address.device for address in self.addresses])

    def _absent(self, address: Address) -> PhoneChoice | None:
        device = address.device
        if address.kind == "agent":
            return PhoneChoice(device, f"WebDriverAgent · {device}", is_android=False)
        if address.kind == "wifi":
            advice = "Not connected; choose it to connect."
            return (
                None if self.listed(device) else PhoneChoice(device, f"Wi-Fi · {device}", True, advice=advice)
            )
        if any(phone.serial.startswith(f"{device}/") for phone in self.attached):
            return None
        return PhoneChoice(device, device, True, advice="It lists no phone, or does not answer.")

    async def _forget(self, device: str) -> None:
        self._take(await in_background(forget, device))

    def _take(self, addresses: list[Address]) -> None:
        self.addresses = addresses
        if self._watcher is not None:
            self._watcher.follow_servers(
                [address.device for address in addresses if address.kind == "server"]
            )
        self.show(self._current)

    def _heard(self, phones: list[Listed]) -> None:
        arrivals = [phone for phone in phones if not self.listed(phone.serial)]
        self.attached = phones
        self._changed.set()
        self.on_change(arrivals)
        self.show(self._current)


def choice_of(phone: Listed) -> PhoneChoice:
    if phone.state == SIMULATOR:
        return PhoneChoice(
            phone.serial, f"{phone.model} · simulator", False, advice="Choosing it starts WebDriverAgent."
        )
    name = " · ".join(filter(None, (phone.model, phone.serial, phone.problem and phone.state)))
    return PhoneChoice(phone.serial, name, phone.platform == "android", advice=phone.problem or "")
