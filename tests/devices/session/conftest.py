from contextlib import ExitStack

import pytest

from devices.demo.app import App
from devices.session.session import Session
from tests.support.phones import phone


@pytest.fixture
def open_app(platform):
    """Shows a page function as the app in front, and gives the demo phone and a session on it."""
    with ExitStack() as stack:

        def open_app(first_page):
            demo, driver = stack.enter_context(phone(platform, [App("com.example.lab", "Lab", first_page)]))
            demo.launch("com.example.lab")
            return demo, stack.enter_context(Session(driver))

        yield open_app
