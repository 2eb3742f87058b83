import json
import os
import signal

import pytest
from lxml import etree

from devices.demo.app import App
from tests.support.command import finished, phone_env, started, tapdeck
from tests.support.pages import stubborn_button
from tests.support.phones import demo_phone, eventually

APP = "com.example.flaw"
GO = "{tap: Go, expect: All done, timeout: 1.5}"


@pytest.fixture
def demo():
    with demo_phone("android", [App(APP, "Flaw", stubborn_button())]) as running:
        yield running


@pytest.fixture
def write(tmp_path):
    def macro(name, steps, top=""):
        (tmp_path / name).write_text(f"app: {APP}\n{top}\nsteps: [launch, {steps}]\n")

    return macro


@pytest.fixture
def run(demo, tmp_path):
    return lambda *arguments: tapdeck("run", *arguments, cwd=tmp_path, env=phone_env(demo))


def result_in(folder):
    return json.loads((folder / "result.json").read_text())


def failures_in(folder):
    return etree.parse(folder / "junit.xml").getroot().get("failures")


def test_a_glitch_exits_4_unless_allowed_and_leaves_nothing_stale(run, write, tmp_path):
    out = tmp_path / "out"
    write("go.yaml", GO)
    done = run("go.yaml", "--out", "out", "--json")
    assert (done.code, done.json["status"], failures_in(out)) == (4, "needs_review", "1")
    assert done.json == result_in(out) and "\x1b" not in done.err
    [record] = done.json["runs"]
    assert [(step["line"], step["step"]) for step in record["steps"]] == [(3, "launch"), (3, "tap: Go")]
    assert record["glitches"][0]["report"] == "bugs/second-tap-go/report.md"

    allowed = run("out/bugs/second-tap-go/repro.yaml", "--out", "out", "--allow", "glitches")
    assert (allowed.code, allowed.out, failures_in(out)) == (0, "", "0")
    assert (out / "bugs/second-tap-go/report.md").exists()

    write("calm.yaml", "see: Start")
    assert run("calm.yaml", "--out", "out").code == 0
    assert not (out / "bugs").exists()


def test_a_failed_macro_does_not_stop_the_next(run, write, demo, tmp_path):
    write("a.yaml", GO, "tags: [smoke]")
    write("b.yaml", 'see: "${title}"', "tags: [smoke]")
    write("c.yaml", "see: Start", "tags: [smoke, slow]")
    write("d.yaml", "see: Start")
    done = run(".", "--strict", "--tag", "smoke", "--exclude-tag", "slow", "--set", "title=Start", "--json")
    assert [(r["macro"], r["status"]) for r in done.json["runs"]] == [
        ("a.yaml", "failed"),
        ("b.yaml", "passed"),
    ]
    assert (done.code, demo.taps_on("Go")) == (1, 1)
    assert "a.yaml:3: " in done.err and done.err.count(done.json["runs"][0]["error"]) == 1
    [folder] = (tmp_path / "tapdeck-runs").iterdir()
    assert (folder / done.json["runs"][0]["steps"][1]["files"]["picture"]).stat().st_size


@pytest.mark.parametrize(
    ("steps", "flags", "cause"),
    [
        ("tapp: Go", [], "b.yaml:3"),
        ('type: "${secret.NONE}"', [], "TAPDECK_SECRET_NONE"),
        ("see: Go", ["--set", "typo=1"], "typo"),
        ("see: Go", ["--tag", "none"], "no macro to run"),
        ("see: Go", ["--out", "a.yaml/out"], "cannot be written"),
    ],
)
def test_what_is_invalid_touches_no_phone(run, write, demo, steps, flags, cause):
    write("a.yaml", "see: Go")
    write("b.yaml", steps)
    done = run("a.yaml", "b.yaml", *flags)
    assert (done.code, demo.inputs) == (2, []) and cause in done.sentence


def test_no_phone_and_an_unauthorised_one(run, write, demo, tmp_path):
    write("a.yaml", "see: Go")
    absent = tapdeck("run", "a.yaml", "--json", cwd=tmp_path)
    assert (absent.code, absent.json["status"]) == (3, "error") and "No phone" in absent.sentence
    demo.faults.adb_state = "unauthorized"
    locked = run("a.yaml")
    assert locked.code == 3 and "USB debugging" in locked.sentence


@pytest.mark.skipif(os.name != "posix", reason="It sends a signal.")
@pytest.mark.parametrize(("cut", "code"), [("unplug", 3), ("SIGINT", 1), ("SIGTERM", 1)])
def test_a_run_that_is_cut_short_keeps_its_steps(write, demo, tmp_path, cut, code):
    write("a.yaml", "{see: Never, timeout: 60}", "after: [press: home]")
    write("b.yaml", "see: Go")
    with started("run", ".", "--out", "out", cwd=tmp_path, env=phone_env(demo)) as process:
        eventually(lambda: "launch" in process.stderr.readline(), 60)
        demo.faults.unplug() if cut == "unplug" else process.send_signal(getattr(signal, cut))
        assert finished(process).code == code
    first, second = result_in(tmp_path / "out")["runs"]
    assert first["steps"][0]["status"] == "passed" and first["error"]
    assert first["steps"][-1]["status"] == ("skipped" if cut == "unplug" else "passed")
    assert (second["status"], second["steps"]) == ("error", [])


def test_check_reports_every_broken_file(write, tmp_path):
    write("a.yaml", "tapp: Go")
    write("b.yaml", "type: 02142")
    write("c.yaml", "tap: {idd: x}")
    done = tapdeck("check", ".", "gone.yaml", "--json", cwd=tmp_path)
    assert done.code == 2 and all(name in done.err for name in ("a.yaml:3", "c.yaml:3", "gone.yaml"))
    assert done.json["source"] == "b.yaml" and '"02142"' in done.out
    assert tapdeck("check", "b.yaml", cwd=tmp_path).code == 0
