"""Compiling in the background gives way to a thread that needs its kernels now."""

import threading
import time

from numba.core.compiler_lock import global_compiler_lock

from lib.runtime import background


def test_the_background_does_not_slip_in_between_two_kernels_of_a_page(monkeypatch):
    monkeypatch.setattr(background, "_QUIET_SECONDS", 1.0)
    order, listening, asked = [], threading.Event(), threading.Event()

    def warm_up():
        with background.compiling_last():
            listening.set()
            asked.wait()
            with global_compiler_lock, global_compiler_lock:
                order.append("background")

    thread = threading.Thread(target=warm_up)
    thread.start()
    listening.wait()
    for name in "first", "second":
        with global_compiler_lock:
            asked.set()
            with global_compiler_lock:  # As for a kernel that calls another.
                time.sleep(0.05)
            order.append(name)
        time.sleep(0.05)
    thread.join()
    assert order == ["first", "second", "background"]
