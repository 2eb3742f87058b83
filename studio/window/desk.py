"""The parts that every feature of the window shares."""

from collections.abc import Callable

from studio.window.bugs import Bugs
from studio.window.cards import Cards
from studio.window.errands import Errands
from studio.window.inspection import Inspection
from studio.window.phones import Phones
from studio.window.steps import Steps
from studio.window.voice import Voice
from studio.window.work import Work
from widgets.main_window import MainWindow


class Desk:
    def __init__(self, window: MainWindow, on_change: Callable[[], None]) -> None:
        """`on_change` is called when the phone comes or goes, and when work starts or ends."""
        self.window = window
        self.voice = Voice(window)
        self.errands = Errands(self.voice.complain)
        self.work = Work(self.errands, on_change)
        self.inspection = Inspection(window, self.errands)
        self.phones = Phones(window, self.errands, self.work, self.inspection, self.voice)
        self.cards = Cards(window, self.errands, self.work, self.inspection)
        self.steps = Steps(window, self.errands, self.inspection, self.voice, self.work)
        self.bugs = Bugs(window, self.errands, self.voice)
        self.phones.on_session.append(lambda session: session.observers.append(self.steps.observe))
