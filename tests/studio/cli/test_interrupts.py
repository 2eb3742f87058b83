import signal
import threading
import time

import pytest

from devices.errors import Stopped
from studio.cli.interrupts import stopping
from studio.model.client import ModelClient
from studio.model.conversation import Prompt
from tests.support.scripted_model import Hang, ScriptedModel, in_turn


def test_ctrl_c_cannot_deadlock_on_a_lock_that_the_main_thread_holds():
    lock, stopped = threading.Lock(), threading.Event()

    def stop():
        if lock.acquire(timeout=5):
            stopped.set()

    with stopping(stop):
        with lock:
            signal.raise_signal(signal.SIGINT)
        assert stopped.wait(5)


@pytest.mark.skipif(not hasattr(signal, "pthread_kill"), reason="needs POSIX signals")
def test_a_slow_signal_handler_does_not_hang_the_wait_for_the_model():
    handled = []

    def pause(_):
        if handled:
            raise Stopped

    def interrupt():
        model.hanging.wait(60)
        signal.pthread_kill(threading.main_thread().ident, signal.SIGUSR1)

    earlier = signal.signal(signal.SIGUSR1, lambda *_: handled.append(time.sleep(0.1)))
    try:
        with ScriptedModel(in_turn(Hang())) as model, ModelClient(model.endpoint("chat"), pause) as client:
            threading.Thread(target=interrupt, daemon=True).start()
            with pytest.raises(Stopped):
                client.ask_once(Prompt("Wait.", [], "Go"))
    finally:
        signal.signal(signal.SIGUSR1, earlier)
