from contextlib import ExitStack

import pytest

from devices.actions.catalogue import ACTIONS
from devices.demo.app import App
from devices.session.options import Options
from devices.session.session import Session
from tests.support.phones import phone


class Lab:
    """A demo phone that shows one page, and a way to do written actions on it."""

    def __init__(self, demo, session):
        self.demo, self.session = demo, session

    def do(self, verb, written=None, **options):
        action = ACTIONS[verb].model_validate(ACTIONS[verb].expand(written))
        return self.session.perform(action, Options(**options))

    @property
    def state(self):
        return self.demo.state("com.example.lab")

    def inputs(self, kind):
        return [entry for entry in self.demo.inputs if entry.kind == kind]


@pytest.fixture
def lab(platform):
    with ExitStack() as stack:

        def lab(page, **state):
            demo, driver = stack.enter_context(phone(platform, [App("com.example.lab", "Lab", page, state)]))
            demo.launch("com.example.lab")
            return Lab(demo, stack.enter_context(Session(driver)))

        yield lab
