"""`tapdeck run` over many macros and phones. The command runs in this process, to save time."""

import json
import shutil
import signal
import subprocess
import sys
import threading
import zipfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from lxml import etree

from devices.actions.apps import Launch
from devices.actions.touch import Tap
from devices.demo.app import App
from devices.demo.views import Button, Page, Text
from devices.session.session import Session
from recordings.recorder import Recorder
from recordings.saving import save_recording
from studio.cli.console import Console
from studio.cli.main import main
from tests.support.command import Finished
from tests.support.pages import done
from tests.support.phones import closed_port, demo_phone, driver_for, eventually

APP = "com.example.lab"


def lab(ui):
    def count(name):
        ui.state[name] = ui.state.get(name, 0) + 1
        ui.go(done if ui.state[name] > 1 else lambda _: Page("Sorry", [Text("Try later")]))

    buttons = [Button(name, lambda name=name: count(name)) for name in ui.state["others"]]
    proceed = Button(ui.state["button"], lambda: ui.go(done), id="proceed")
    return Page("Your profile", [Text("Tell us about yourself"), *buttons, proceed])


@pytest.fixture
def start():
    with ExitStack() as stack:
        yield lambda platform="android": stack.enter_context(
            demo_phone(
                platform, [App(APP, "Lab", lab, {"button": "Continue", "others": ["Load", "Pay now"]})]
            )
        )


def name_of(demo):
    return f"adb://{demo.host}:{demo.port}/{demo.serial}" if demo.platform == "android" else demo.url


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    former = signal.getsignal(signal.SIGTERM)

    def run(*arguments, on=()):
        devices = [f"--device={phone if isinstance(phone, str) else name_of(phone)}" for phone in on]
        code = main(["run", *arguments, *devices, "--json", "--out", "out"])
        return Finished(code, *capsys.readouterr())

    yield run
    signal.signal(signal.SIGTERM, former)


def write(name, steps="see: Load", launch="launch"):
    Path(name).write_text(f"app: {APP}\nsteps: [{launch}, {steps}]\n")


def by_macro(finished, key):
    return {run["macro"]: run[key] for run in finished.json["runs"]}


def failures():
    return etree.parse("out/junit.xml").getroot().get("failures")


def once(condition, action):
    threading.Thread(target=lambda: (eventually(condition, 60), action()), daemon=True).start()


def test_each_macro_runs_once_on_a_phone_that_can_do_it(run, start):
    android, ios = start(), start("ios")
    for name in "ab":
        write(f"{name}.yaml")
    for name in "cd":
        write(f"{name}.yaml", launch="launch: {reset: true}")
    finished = run(".", on=[ios, android, android])
    where = by_macro(finished, "device")
    assert (finished.code, len(finished.json["runs"])) == (0, 4)
    assert (where["a.yaml"], where["c.yaml"], where["d.yaml"]) == (ios.url, *[name_of(android)] * 2)
    assert sum(entry.kind == "launch" for demo in (android, ios) for entry in demo.inputs) == 4
    # A macro's steps stay together in the log, under its own heading.
    lines = finished.err.splitlines()
    heading = next(n for n, line in enumerate(lines) if line.startswith(f"[{ios.url}] a: passed"))
    assert [line.split()[1] for line in lines[heading + 1 : heading + 3]] == ["launch", "see:"]

    ios.inputs.clear()
    refused = run(".", on=[ios])
    assert (refused.code, ios.inputs) == (2, []) and "c.yaml:2" in refused.err and "d.yaml:2" in refused.err


def test_demo_twice_is_two_phones_and_all_is_those_attached(run, start, monkeypatch):
    for name in "ab":
        write(f"{name}.yaml", "see: Roll d6", "launch: com.tapdeck.dice")
    assert set(by_macro(run(".", on=["demo", "demo"]), "device").values()) == {"demo", "demo#2"}
    assert run(".", on=["all"]).code == 3
    demo = start()
    assert set(by_macro(run("a.yaml", on=[f"adb://{demo.host}:{demo.port}"]), "device").values()) == {
        name_of(demo)
    }
    assert run(".", on=["adb://host/serial"]).code == 2
    monkeypatch.setenv("ANDROID_ADB_SERVER_PORT", str(demo.port))
    assert by_macro(run("a.yaml", on=["all"]), "device") == {"a.yaml": demo.serial}


@pytest.mark.parametrize("retries", [0, 1])
def test_a_lost_phones_work_goes_to_the_other_but_its_macro_only_if_asked(run, start, retries):
    doomed, sound = start(), start()
    doomed.state(APP)["button"] = "Gone"
    for name in "abc":
        write(f"{name}.yaml", "{see: Continue, timeout: 60}")
    once(lambda: any(entry.kind == "launch" for entry in doomed.inputs), doomed.faults.unplug)
    finished = run(".", f"--retries={retries}", on=[doomed, sound])
    statuses = sorted(by_macro(finished, "status").values())
    assert (finished.code, statuses[0]) == ((4, "needs_review") if retries else (3, "error"))
    assert statuses[1:] == ["passed"] * 2 and list(finished.json["lost_phones"]) == [name_of(doomed)]
    assert sum(entry.kind == "launch" for entry in sound.inputs) == 2 + retries


def test_an_absent_phone_is_named_and_what_needed_it_does_not_pass(run, start):
    write("a.yaml")
    write("b.yaml", launch="launch: {reset: true}")
    with closed_port() as port:
        finished = run(".", on=[absent := f"adb://127.0.0.1:{port}/pixel", start("ios")])
    assert (finished.code, by_macro(finished, "status")) == (3, {"a.yaml": "passed", "b.yaml": "error"})
    assert f"[{absent}] is left out" in finished.err


def test_a_retry_keeps_every_attempt_and_is_flaky(run, start):
    demo = start()
    write("a.yaml", "tap: Load, {see: All done, timeout: 0.2}")
    finished = run("a.yaml", "--retries", "3", on=[demo])
    [record] = finished.json["runs"]
    [attempt] = record["attempts"]
    assert (finished.code, record["status"], attempt["status"], failures()) == (
        4,
        "needs_review",
        "failed",
        "1",
    )
    assert (
        "attempt 2" in record["flaky"][0] and Path("out", attempt["steps"][-1]["files"]["picture"]).exists()
    )
    assert "Attempt 1" in Path("out/report.html").read_text(encoding="utf-8")
    demo.state(APP)["Load"] = 0
    assert (run("a.yaml", "--retries=1", "--allow=flaky", on=[demo]).code, failures()) == (0, "0")
    demo.state(APP)["Load"] = -9
    hopeless = run("a.yaml", "--retries=1", "--allow=flaky", on=[demo])
    assert (hopeless.code, demo.state(APP)["Load"], by_macro(hopeless, "flaky")) == (1, -7, {"a.yaml": []})


@pytest.mark.parametrize(("flags", "code", "payments"), [([], 1, 1), (["--retry-risky"], 4, 2)])
def test_no_retry_follows_a_risky_step_unless_allowed(run, start, flags, code, payments):
    demo = start()
    write("a.yaml", "tap: Pay now, {see: All done, timeout: 0.2}")
    finished = run("a.yaml", "--retries=2", *flags, on=[demo])
    assert (finished.code, demo.taps_on("Pay now")) == (code, payments)
    assert ("--retry-risky" in finished.err) == (not flags)


def test_no_retry_follows_an_interruption_that_paid(run, start):
    demo = start()
    write("a.yaml", "{retry: 1, steps: [launch, {see: Never, timeout: 0.3}]}", "press: home")
    with Path("a.yaml").open("a") as macro:
        macro.write("interruptions: [{when: Your profile, tap: Pay now}]")
    assert (run(".", "--retries", "1", on=[demo]).code, demo.taps_on("Pay now")) == (1, 1)


def test_shards_are_stable_disjoint_and_complete(run):
    names = [f"{letter}.yaml" for letter in "abcde"]
    for name in names:
        write(name)

    # With no phone attached, each macro of the shard is listed as never started.
    def shard(paths, share):
        return sorted(by_macro(run(*paths, "--shard", share), "status"))

    shards = [shard(["."], f"{number}/3") for number in (1, 2, 3)]
    assert sorted(name for own in shards for name in own) == names and list(map(len, shards)) == [2, 2, 1]
    assert shard(names[::-1], "2/3") == shards[1]
    empty = run(".", "--shard", "6/6")
    assert (empty.code, empty.json["status"], empty.json["runs"], failures()) == (0, "passed", [], "0")
    assert [run(".", "--shard", bad).code for bad in ("0/2", "3/2", "2")] == [2, 2, 2]


def test_only_what_failed_runs_again_and_with_the_chosen_env(run, start):
    demo = start()
    Path("tapdeck.yaml").write_text("params: {word: Absent}\nenv: {staging: {word: Load}}\n")
    write("a.yaml")
    write("b.yaml", '{see: "${word}", timeout: 0.2}')
    assert run(".", on=[demo]).code == 1
    assert run("a.yaml", "--rerun-failed", "out", on=[demo]).code == 2
    again = run("--rerun-failed", "out/result.json", "--env", "staging", on=[demo])
    assert (again.code, by_macro(again, "status")) == (0, {"b.yaml": "passed"})
    assert run(".", "--rerun-failed", "out").json["runs"] == []
    Path("moved.json").write_text(json.dumps({"runs": [{"macro": "x/b.yaml", "status": "failed"}]}))
    for result, cause in (
        ("a.yaml", "not a result.json"),
        ("no.json", "cannot be read"),
        ("moved.json", "not here"),
    ):
        refused = run(".", "--rerun-failed", result)
        assert refused.code == 2 and cause in refused.sentence


def test_a_build_is_installed_first_on_the_phones_of_its_platform(run, start):
    android, ios = start(), start("ios")
    write("a.yaml")
    with zipfile.ZipFile("lab.apk", "w") as apk:
        apk.writestr("AndroidManifest.xml", "")
    assert run("a.yaml", "--install", "lab.apk", on=[ios]).code == 2
    Path("text.apk").write_text("not a build")
    assert [
        run("a.yaml", "--install", bad, on=[android]).code for bad in ("no.apk", "a.yaml", "text.apk")
    ] == [2] * 3
    assert android.inputs == ios.inputs == []
    assert run("a.yaml", "--install", "lab.apk", on=[android, ios]).code == 0
    assert android.inputs[0].kind == "install"


@pytest.fixture
def reworded(run, start):
    """A phone whose app has changed since a.yaml was recorded."""
    demo, recorder = start(), Recorder()
    demo.state(APP)["others"] = ["Load"]
    with Session(driver_for(demo)) as session:
        for action in (Launch(app=APP), Tap(target="Continue")):
            recorder.observe(session.perform(action))
    save_recording(path := Path("a.yaml"), recorder.recording("Flow"))
    path.write_text(
        f"# Mine\ntimeout: 1\n{path.read_text()}".replace("tap: Continue", "tap: Continue  # Why")
    )
    demo.state(APP)["button"] = "Next"
    demo.inputs.clear()
    return demo


def test_a_repair_is_said_offered_and_written_only_when_accepted(run, reworded):
    path = Path("a.yaml")
    text = path.read_text()
    mended = text.replace("tap: Continue", "tap: Next")
    assert run("a.yaml", "--strict", on=[reworded]).code == 1
    offered = run("a.yaml", on=[reworded])
    step = offered.json["runs"][0]["steps"][-1]
    assert (offered.code, step["status"], step["repair"]) == (
        4,
        "repaired",
        {"old": "Continue", "new": "Next"},
    )
    for shown in (offered.err, Path("out/report.html").read_text(encoding="utf-8")):
        assert "“Next” was used" in shown and "+  - tap: Next  # Why" in shown
    assert path.read_text() == text
    if shutil.which("git"):
        subprocess.run(["git", "apply", "-p0", "--ignore-whitespace", "out/repairs.patch"], check=True)
        assert path.read_text() == mended
        path.write_text(text)
    assert run("a.yaml", "--accept-repairs", "--allow", "repairs", on=[reworded]).code == 0
    assert path.read_text() == mended
    assert run("a.yaml", on=[reworded]).code == 0 and not Path("out/repairs.patch").exists()
    reworded.state(APP)["button"] = "Continue"
    assert run("a.yaml", on=[reworded]).code == 4


@pytest.mark.skipif(not shutil.which("git"), reason="It applies the patch with git.")
def test_the_patch_does_all_that_accepting_does(run, reworded):
    files = {path: path.read_bytes() for path in Path().glob("*.*") if path.is_file()}
    run(".", "--accept-repairs", on=[reworded])
    accepted = {path: path.read_text("utf-8") for path in files}
    for path, data in files.items():
        path.write_bytes(data)
    subprocess.run(["git", "apply", "-p0", "--ignore-whitespace", "out/repairs.patch"], check=True)
    assert {path: path.read_text("utf-8") for path in files} == accepted
    assert sum(path.read_bytes() != data for path, data in files.items()) == 2


def test_a_repair_is_not_written_over_an_edit_nor_from_a_failed_run(run, reworded):
    path = Path("a.yaml")
    edited = path.read_text() + "  - {see: Never, timeout: 0.1}\n"
    once(lambda: reworded.inputs, lambda: path.write_text(edited))
    late = run("a.yaml", "--accept-repairs", on=[reworded])
    assert late.code == 2 and "changed by something else" in late.err
    failed = run("a.yaml", "--accept-repairs", on=[reworded])
    assert failed.code == 1 and "did not pass" in failed.err and path.read_text() == edited


def test_on_a_terminal_the_phones_lines_stay_below_what_is_said(capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("NO_COLOR", "1")
    console = Console()
    console.show_status(["one", "t\nwo"])
    console.say("said")
    console.show_status([])
    status, erase = "\x1b[?7lone\nt wo\n\x1b[?7h", "\x1b[2F\x1b[J"
    assert capsys.readouterr().err == f"{status}{erase}said\n{status}{erase}"


def test_a_rerun_refuses_a_value_that_no_macro_takes(run, start):
    demo = start()
    write("a.yaml", "fail: Broken")
    Path("b.yaml").write_text("params: {size: M}\nsteps: [press: home]")
    assert run(".", on=[demo]).code == 1
    refused = run("--rerun-failed", "out", "--set", "sise=L", on=[demo])
    assert refused.code == 2 and "sise" in refused.sentence
    assert run("--rerun-failed", "out", "--set", "size=L", on=[demo]).code == 1


def test_a_tag_leaves_a_macro_out_in_any_case(run, start):
    write("a.yaml")
    Path("b.yaml").write_text("tags: [Destructive]\nsteps: [fail: It ran]")
    assert by_macro(run(".", "--exclude-tag", "destructive", on=[start()]), "status") == {"a.yaml": "passed"}


def test_the_projects_after_runs_although_the_macros_own_has_failed(run, start):
    Path("tapdeck.yaml").write_text("after: [press: home]")
    Path("a.yaml").write_text("steps: [wait: 0.01]\nafter: [fail: Broken, press: back]")
    finished = run(".", on=[start()])
    statuses = [step["status"] for step in by_macro(finished, "steps")["a.yaml"]]
    assert (finished.code, statuses) == (1, ["passed", "failed", "skipped", "passed"])


@pytest.mark.parametrize("in_sub_macro", [False, True])
def test_a_first_ctrl_c_lets_after_steps_finish(run, start, in_sub_macro):
    demo = start()
    Path("a.yaml").write_text(f"app: {APP}\nsteps: [launch]\nafter: [tap: Load, wait: 1.5, press: home]")
    write("b.yaml", "fail: It ran", "run: a.yaml" if in_sub_macro else "launch")
    once(lambda: demo.taps_on("Load"), lambda: signal.raise_signal(signal.SIGINT))
    finished = run("b.yaml" if in_sub_macro else ".", on=[demo])
    statuses = [step["status"] for played in finished.json["runs"] for step in played["steps"]]
    assert statuses == ["passed"] * 4 + ["skipped"] * in_sub_macro
    assert (finished.code, by_macro(finished, "status")["b.yaml"]) == (1, "error")
