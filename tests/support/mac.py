"""A home folder with stand-ins for xcrun and xcodebuild."""

import json
import os
import sys
from pathlib import Path

import pytest

from devices.plugging.agent_runner import PROJECT_VARIABLE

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
            f"sys.path.append({str(Path(__file__).parents[2])!r})\n"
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


def pretend_mac(home, monkeypatch):
    for name in ("HOME", "PATH"):
        monkeypatch.setenv(name, str(home))
    for name in ("APPIUM_HOME", PROJECT_VARIABLE):
        monkeypatch.delenv(name, raising=False)
    return Mac(home)
