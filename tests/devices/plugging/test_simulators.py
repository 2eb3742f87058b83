import queue
import sys
from contextlib import closing

import pytest

from devices.connect import connect
from devices.errors import PhoneUnreachable, Stopped
from devices.plugging.agent_runner import PROJECT_VARIABLE, AgentRunner, find_project
from devices.plugging.simulators import booted_simulators
from devices.plugging.watcher import PhoneWatcher
from tests.support.mac import BOOTED, SERVES, pretend_mac

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in programs are scripts")


@pytest.fixture
def mac(tmp_path, monkeypatch):
    return pretend_mac(tmp_path, monkeypatch)


def test_only_booted_ios_simulators_are_listed(mac):
    assert [(s.serial, s.model, s.state) for s in booted_simulators()] == [(BOOTED, "iPhone 16", "simulator")]


@pytest.mark.parametrize("code", ["sys.exit(72)", "print('nonsense')", "print('{\"devices\": [1]}')"])
def test_a_broken_xcrun_lists_none(mac, code):
    mac.program("xcrun", code)
    assert booted_simulators() == []


def test_xcrun_is_not_run_on_a_mac_that_never_had_xcode(mac):
    (mac.home / "Library/Developer/CoreSimulator").rmdir()
    assert booted_simulators() == []
    assert not (mac.home / "xcrun.calls").exists()


def test_the_watcher_looks_again_when_asked(mac):
    with PhoneWatcher((heard := queue.SimpleQueue()).put) as watcher:
        assert (heard.get(timeout=20) or heard.get(timeout=20))[0].serial == BOOTED
        mac.program("xcrun", "print('{\"devices\": {}}')")
        watcher.look_for_simulators()
        assert heard.get(timeout=20) == []


def test_it_starts_serves_and_stops(mac):
    mac.program("xcodebuild", SERVES)
    progress = []
    with closing(AgentRunner(BOOTED)) as runner:
        url = runner.start(progress.append)
        with closing(connect(url)) as driver:
            assert driver.screen().labelled("Reminders")
    _, video_port, *arguments = mac.last_call("xcodebuild")
    assert url.startswith("http://127.0.0.1:") and url.endswith(f"?mjpeg={video_port}")
    assert arguments[2:] == [
        *("-project", str(mac.project), "-scheme", "WebDriverAgentRunner", "-destination", f"id={BOOTED}")
    ]
    assert [sentence.split()[0] for sentence in progress] == [
        "Building",
        "Compiling",
        "Installing",
        "Starting",
    ]
    mac.assert_stopped()
    assert mac.last_call("xcrun")[2:5] == ["simctl", "terminate", BOOTED]


def test_a_build_is_cancelled_even_if_it_ignores_the_request(mac, monkeypatch):
    monkeypatch.setattr("devices.plugging.agent_runner._EXIT_SECONDS", 0.1)
    mac.program(
        "xcodebuild", "signal.signal(signal.SIGTERM, signal.SIG_IGN); print('CompileC'); time.sleep(100)"
    )
    runner = AgentRunner(BOOTED)
    with pytest.raises(Stopped):
        runner.start(lambda sentence: sentence.startswith("Compiling") and runner.close())
    mac.assert_stopped()


@pytest.mark.parametrize(
    ("code", "timeout", "advice"),
    [
        ("sys.exit('a.m:1: error: no such type')", 60, "no such type.*update WebDriverAgent"),
        ("sys.exit('xcode-select: error: tool requires Xcode')", 60, "xcode-select --switch"),
        ("time.sleep(100)", 0.2, "did not start in 0.2 s"),
        (None, 60, "install Xcode"),
    ],
)
def test_a_failed_start_names_its_fix(mac, code, timeout, advice):
    if code:
        mac.program("xcodebuild", code)
    with pytest.raises(PhoneUnreachable, match=advice):
        AgentRunner(BOOTED, timeout).start()


def test_a_simulator_that_is_off_is_not_built_for(mac):
    with pytest.raises(PhoneUnreachable, match="not booted"):
        AgentRunner("off").start()


def test_the_variable_wins_and_is_never_passed_over(mac, monkeypatch):
    (own := mac.home / "my agent/WebDriverAgent.xcodeproj").mkdir(parents=True)
    for value in (own, own.parent, "~/my agent"):
        monkeypatch.setenv(PROJECT_VARIABLE, str(value))
        assert find_project() == own
    monkeypatch.setenv(PROJECT_VARIABLE, str(mac.home))
    with pytest.raises(PhoneUnreachable, match=PROJECT_VARIABLE):
        find_project()
