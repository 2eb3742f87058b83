"""What the protocol servers share: one phone, its inputs, its camera and its faults."""

from dataclasses import dataclass

from devices.demo.faults import Faults
from devices.demo.inputs import Inputs
from devices.demo.phone import Phone
from devices.demo.picture.camera import Camera
from devices.demo.ui.node import Window


@dataclass(frozen=True)
class Device:
    serial: str
    phone: Phone
    inputs: Inputs
    camera: Camera
    faults: Faults

    def windows(self) -> list[Window]:
        with self.phone.awake():
            return self.phone.windows()
