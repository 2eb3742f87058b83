import json
import os
import queue
import sys
from contextlib import closing
from pathlib import Path

import pytest

from devices.connect import connect
from devices.errors import PhoneUnreachable, Stopped
from devices.plugging.agent_runner import PROJECT_VARIABLE, AgentRunner, find_project
from devices.plugging.simulators import booted_simulators
from devices.plugging.watcher import PhoneWatcher

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="the stand-in programs are scripts")

BOOTED = "0A1B2C3D-0000-4000-8000-00000000000A"
RUNTIME = "com.apple.CoreSimulator.SimRuntime."
LISTING = {
    f"{RUNTIME}iOS-18-2": [
        {"udid": BOOTED, "name": "iPhone 16", "state": "Booted"},
        {"udid": "off", "name": "iPad", "state": "Shutdown"},
    ],
    f"{RUNTIME}watchOS-11-2": [{"udid": "watch", "name": "Apple Watch", "state": "Booted"}],
}
SERVES = """
from devices.demo.server import DemoPhone
print("CompileC a.o\\nCompileC b.o\\n** TEST BUILD SUCCEEDED **\\nTest Suite 'All tests' started at noon")
with DemoPhone("ios", port=int(os.environ["USE_PORT"])) as demo:
    print(f"Runner[1:2] ServerURLHere->http://{os.environ['USE_IP']}:{demo.port}<-ServerURLHere")
    print("chatter\\n" * 50_000)
    time.sleep(100)
"""


class Mac:
    def __init__(self, home):
        self.home = home
        self.project = home / ".appium/node_modules/appium-webdriveragent/WebDriverAgent.xcodeproj"
        for folder in (self.project, home / "Library/Developer/CoreSimulator"):
            folder.mkdir(parents=True)
        self.program("xcrun", f"print({json.dumps({'devices': LISTING})!r})")

    def program(self, name, code):
        (path := self.home / name).write_text(
            f"#!{sys.executable} -u\nimport json, os, signal, sys, time\n"
            f"sys.path.append({str(Path(__file__).parents[3])!r})\n"
            "with open(sys.argv[0] + '.calls', 'a') as calls:\n"
            "    call = [os.getpid(), os.environ.get('MJPEG_SERVER_PORT'), *sys.argv[1:]]\n"
            "    print(json.dumps(call), file=calls)\n" + code
        )
        path.chmod(0o755)

    def last_call(self, name):
        return json.loads((self.home / f"{name}.calls").read_text().splitlines()[-1])

    def assert_stopped(self):
        with pytest.raises(ProcessLookupError):
            os.kill(self.last_call("xcodebuild")[0], 0)


@pytest.fixture
def mac(tmp_path, monkeypatch):
    for name in ("HOME", "PATH"):
        monkeypatch.setenv(name, str(tmp_path))
    for name in ("APPIUM_HOME", PROJECT_VARIABLE):
        monkeypatch.delenv(name, raising=False)
    return Mac(tmp_path)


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
