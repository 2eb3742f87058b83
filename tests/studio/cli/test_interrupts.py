import signal
import threading

from studio.cli.interrupts import stopping


def test_ctrl_c_cannot_deadlock_on_a_lock_that_the_main_thread_holds():
    lock, stopped = threading.Lock(), threading.Event()

    def stop():
        if lock.acquire(timeout=5):
            stopped.set()

    with stopping(stop):
        with lock:
            signal.raise_signal(signal.SIGINT)
        assert stopped.wait(5)
