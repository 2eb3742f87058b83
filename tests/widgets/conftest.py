import pytest

from tests.support.offscreen import OFFSCREEN_LIMITS


@pytest.fixture
def shown(qtbot):
    def show(widget, size=(400, 600)):
        qtbot.addWidget(widget)
        widget.resize(*size)
        with qtbot.waitActive(widget):
            widget.show()
            widget.activateWindow()
        return widget

    return show


def pytest_itemcollected(item):
    item.add_marker(OFFSCREEN_LIMITS)
