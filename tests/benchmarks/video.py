"""The video path without Qt: `python -m tests.benchmarks.video [SECONDS]`."""

import statistics
import sys
import threading
import time
from contextlib import closing

import psutil

from devices.connect import connect
from devices.screen.geometry import Point
from devices.video.control import Control
from devices.video.feed import Feed
from devices.video.h264 import Decoder
from tests.benchmarks.video_source import RATE, SIZE, clip, video_source
from tests.support.phones import eventually

ROOMS = {"a 900-pixel mirror": (900, 900), "a HiDPI mirror, 1800 pixels": (1800, 1800)}
RECONNECTS = 50
CLICKS = 200


def spread(seconds):
    median, p95 = statistics.median(seconds), statistics.quantiles(seconds, n=20)[-1]
    return f"median {median * 1e3:.1f} ms, p95 {p95 * 1e3:.1f} ms"


def held():
    process = psutil.Process()
    return f"{process.memory_info().rss / 2**20:.0f} MiB, {process.num_threads()} threads"


def share_of_a_core(seconds):
    began = time.process_time()
    time.sleep(seconds)
    return f"{(time.process_time() - began) / seconds:.1%} of a core"


def decoding_alone():
    decoder, seconds = Decoder(), []
    for each in clip():
        began = time.monotonic()
        decoder.frame(each.config + each.frame)
        seconds.append(time.monotonic() - began)
    return spread(seconds)


def playing(source, feed, ready, seconds):
    for name, room in ROOMS.items():
        feed.fit(room)
        source.ask("play")
        time.sleep(1)
        ready.clear()
        cost = share_of_a_core(seconds)
        frames, sent = list(ready), source.ask("sent")
        dropped = frames[-1][0] - frames[0][0] + 1 - len(frames)
        rate = (len(frames) - 1) / (frames[-1][1] - frames[0][1])
        print(f"For {name}: {rate:.1f} frames a second, {dropped} dropped, {cost}")
        print(f"  sent to frame ready: {spread([at - sent[number - 1] for number, at in frames])}")


def clicking(source, feed):
    clicked, done = [], threading.Semaphore(0)
    with closing(Control(feed, lambda _: done.release(), print)) as control:
        for _ in range(CLICKS):
            clicked.append(time.monotonic())
            control.down(Point(500, 500), SIZE)
            time.sleep(0.011)
            control.up(Point(500, 500))
            done.acquire(timeout=5)
            time.sleep(0.011)
    downs = source.ask("touches")[::2]
    delays = [read - click for click, read in zip(clicked, downs, strict=True)]
    print(f"Click to read by the phone, video playing: {spread(delays)}")


def reconnecting(source, feed):
    seconds = []
    for _ in range(RECONNECTS):
        old, began = feed.hands, time.monotonic()
        source.ask("cut")
        while feed.hands is old or not getattr(feed.hands, "sizes", None):
            assert time.monotonic() - began < 10, feed.status
            time.sleep(0.002)
        seconds.append(time.monotonic() - began)
        time.sleep(0.15)
    print(f"After {RECONNECTS} cuts: {held()}; cut to a decoded frame: {spread(seconds)}")


def main(seconds):
    ready = []

    def take():
        ready.append((feed.slot.take().number, time.monotonic()))

    print(f"Load {psutil.getloadavg()[0]:.1f} on {psutil.cpu_count()} cores")
    with video_source() as source, closing(connect(source.serial)) as driver:
        print(f"{SIZE[0]}x{SIZE[1]} at {RATE} frames a second, {source.ask('megabits'):.1f} Mbit/s")
        with closing(feed := Feed(driver, take, lambda status: print(f"Feed: {status.name}"))):
            eventually(lambda: ready)
            playing(source, feed, ready, min(seconds, 10))
            clicking(source, feed)
            print(f"Before the long run: {held()}")
            for quarter in range(1, 5):
                time.sleep(seconds / 4)
                ready.clear()
                print(f"After {seconds * quarter / 4:g} s: {held()}")
            reconnecting(source, feed)
            source.ask("still")
            time.sleep(0.5)
            print(f"A still screen: {share_of_a_core(5)}")
    print(f"Floor, decoding alone: {decoding_alone()}")


if __name__ == "__main__":
    main(float(sys.argv[1]) if sys.argv[1:] else 10)
