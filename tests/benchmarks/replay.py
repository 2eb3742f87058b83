"""Times the replay of a recorded 20-step tour, beside a bare uiautomator2 script that checks nothing.

The app answers 150 ms after the finger lifts and then slides for 250 ms. The phone, served from another
process, needs 60 ms for a tree and 80 ms for a screenshot, each sampled when it is asked for.

Run: uv run python -m tests.benchmarks.replay [SECONDS_TO_ANSWER]
"""

import multiprocessing
import statistics
import sys
import tempfile
import time
from pathlib import Path

from devices.actions.apps import Launch
from devices.actions.touch import Tap
from devices.android.adb import AdbServer
from devices.android.driver import AndroidDriver
from devices.demo.app import App
from devices.demo.server import DemoPhone
from devices.demo.views import Button, Gap, Page, Text
from devices.session.session import Session
from recordings.loading import load_macro
from recordings.recorder import Recorder
from recordings.saving import save_recording
from recordings.side_file import side_path
from studio.runs.replay import replay
from studio.runs.results import Results

APP = "com.example.tour"
ANSWER, SLIDE = float(sys.argv[1]) if sys.argv[1:] else 0.15, 0.25
LATENCY = {"tree": 0.06, "picture": 0.08}
CITIES = """Oslo Lima Cairo Tokyo Paris Quito Accra Delhi Rome Perth Sofia Hanoi Dakar Kyiv Bern Doha Riga
Suva Lagos Seoul Porto""".split()  # noqa: SIM905
ROUNDS = 3


def city(ui, number=0):
    onward = CITIES[(number + 1) % len(CITIES)]
    button = Button(f"Go to {onward}", lambda: ui.after(ANSWER, lambda: ui.go(city, number + 1)))
    return Page(CITIES[number], [Text("A stop on the tour."), Gap(40 * (number % 5) + 1), button])


def serve(pipe):
    with DemoPhone("android", [App(APP, "Tour", city)]) as demo:
        apply = demo.faults.apply

        def sampled_when_asked(call, *rest):
            due = time.monotonic() + LATENCY.get(call, 0)
            result = apply(call, *rest)
            time.sleep(max(0, due - time.monotonic()))
            return result

        demo.faults.apply = sampled_when_asked
        pipe.send((demo.host, demo.port, demo.serial))
        while pipe.recv():
            pipe.send([entry.label for entry in demo.inputs if entry.kind == "tap"])
            demo.inputs.clear()


def main():
    ours, theirs = multiprocessing.Pipe()
    server = multiprocessing.get_context("spawn").Process(target=serve, args=(theirs,), daemon=True)
    server.start()
    host, port, serial = ours.recv()
    labels = [f"Go to {name}" for name in CITIES[1:]]

    driver = AndroidDriver(AdbServer(host, port), serial)

    def checked(seconds):
        ours.send(True)
        assert ours.recv() == labels, "each button must be tapped once"
        return seconds / len(labels)

    with (
        tempfile.TemporaryDirectory() as folder,
        Session(driver) as session,
    ):
        recorder, recorded, bare = Recorder(), Path(folder, "tour.yaml"), Path(folder, "bare.yaml")
        recorder.observe(session.perform(Launch(app=APP)))
        steps = [session.perform(Tap(target=label)) for label in labels]
        for step in steps:
            recorder.observe(step)
        checked(0)
        for path in (recorded, bare):
            save_recording(path, recorder.recording("Tour"))
        side_path(bare).unlink()

        def tapdeck(path):
            # Each run starts as a new process would, knowing nothing of the phone's rhythm.
            session = Session(driver)
            ends, results = [], Results(Path(folder, "out"))
            run = replay(session, load_macro(path), results, on_step=lambda _: ends.append(time.monotonic()))
            results.close()
            assert run.status == "passed" and all(step.before and step.after for step in run.record.steps[1:])
            return checked(ends[-1] - ends[0])

        def script():
            import adbutils
            import uiautomator2

            phone = uiautomator2.connect(adbutils.AdbClient(host, port).device(serial))
            session.perform(Launch(app=APP))
            began = time.monotonic()
            for step in steps:
                due = time.monotonic() + 0.1 + ANSWER + SLIDE
                phone.click(*step.point)
                time.sleep(max(0, due + 0.01 - time.monotonic()))
            return checked(time.monotonic() - began)

        ways = {
            "Tapdeck, recorded macro": lambda: tapdeck(recorded),
            "Tapdeck, no side file": lambda: tapdeck(bare),
            "uiautomator2, click and sleep": script,
        }
        times = {name: statistics.median(way() for _ in range(ROUNDS)) for name, way in ways.items()}
    for name, seconds in times.items():
        print(f"{name:32}{seconds:.3f} s a step, {seconds / (ANSWER + SLIDE):.2f} of the app's own time")


if __name__ == "__main__":
    main()
