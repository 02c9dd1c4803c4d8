import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext
from dataclasses import replace

import numpy as np
import pytest

from benchmarks.server import serving
from benchmarks.session import Session
from lib import quantize
from lib.ui.server.costs import Cost
from lib.ui.server.store import Key, Store
from lib.ui.server.turns import SMALL, Turnstile
from lib.ui.source import SessionImage
from tests.support.files import claimed_png
from tests.support.helpers import encoded, photo


def test_the_store_is_bounded_and_private():
    def held():
        return sum(size for _, size in store._entries.values())

    store = Store(350_000)
    for what in range(10):
        store.get(Key("ann", "cat", what), lambda: np.zeros(100_000, np.uint8))
    assert 300_000 <= held() <= 350_000
    assert len(store.get(Key("ann", "cat", 9), pytest.fail)) == 100_000
    assert store.get(Key("bob", "cat", 9), lambda: "his own") == "his own"
    assert store.get(Key("bob", "dog", 0), held, working_bytes=200_000) < 150_000
    store.forget("ann")
    assert held() < 10_000


def test_the_image_at_hand_is_held_even_if_the_store_is_too_small():
    store = Store(10)
    with store.holding():
        store.get(Key("ann", "cat", 0), lambda: "first")
        assert store.get(Key("ann", "cat", 0), lambda: "again") == "first"
        store.get(Key("ann", "dog", 0), lambda: "other")
        assert store.get(Key("ann", "cat", 0), lambda: "again") == "again"


LARGE = Cost(6 * SMALL.bytes)


def elsewhere(function, *arguments):
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(function, *arguments).result(30)


def pass_through(turnstile, cost, waiting):
    with turnstile.turn(cost, waiting):
        return "done"


def must_not_wait(place):
    raise AssertionError(f"It had to wait in place {place}")


def test_a_large_job_holds_up_large_ones_alone_and_they_may_give_up():
    turnstile = Turnstile(LARGE.bytes)
    with turnstile.turn(LARGE):
        with pytest.raises(AssertionError, match="place 1"):
            elsewhere(pass_through, turnstile, Cost(SMALL.bytes + 1), must_not_wait)
        assert elsewhere(pass_through, turnstile, SMALL, must_not_wait) == "done"
        assert pass_through(turnstile, LARGE, must_not_wait) == "done"  # Part of the same turn.
    assert elsewhere(pass_through, turnstile, LARGE, must_not_wait) == "done"


def test_a_job_that_asked_earlier_goes_ahead():
    turnstile, order = Turnstile(LARGE.bytes), []

    def job(asked, is_in_line):
        with turnstile.turn(LARGE, lambda _: is_in_line.set(), asked):
            order.append(asked)

    with ThreadPoolExecutor(2) as users, turnstile.turn(LARGE):
        for asked in 2.0, 1.0:
            users.submit(job, asked, is_in_line := threading.Event())
            assert is_in_line.wait(30)
    assert order == [1.0, 2.0]


def test_slow_small_jobs_are_overtaken():
    turnstile, places = Turnstile(LARGE.bytes), []

    def second():
        with turnstile.turn(SMALL):
            return elsewhere(pass_through, turnstile, SMALL, places.append)

    with turnstile.turn(SMALL):
        assert elsewhere(second) == "done"
    assert set(places) <= {1}


def test_thirty_who_ask_at_once_share_one_computation_even_if_the_first_is_stopped():
    store, calls, arrived = Store(10**6), [], threading.Barrier(30)

    def turn():
        arrived.wait(30)
        return nullcontext()

    def compute():
        calls.append(None)
        time.sleep(0.05)
        return 1 / (len(calls) - 1)

    key = Key("everyone", "cat", 0)
    with ThreadPoolExecutor(30) as users:
        asked = [users.submit(store.get, key, compute, 0, turn) for _ in range(30)]
    assert [future.result() for future in asked if not future.exception()] == [1] * 29
    assert len(calls) == 2
    assert store.get(key, pytest.fail, turn=pytest.fail) == 1


def test_a_sample_is_shared_and_an_upload_of_the_same_file_is_not():
    calls = []

    def count(picture):
        calls.append(picture.size)
        return len(calls)

    sample = SessionImage.sample("coffee")
    assert [SessionImage.sample("coffee").run(count).value() for _ in range(2)] == [1, 1]
    uploads = [replace(sample, owner=name) for name in ("ann", "bob")]
    assert [upload.run(count).value() for upload in uploads] == [2, 3]


def test_users_of_a_bare_server_get_their_own_results_and_its_limit():
    def use(pixels):
        session = Session(server.url)
        session.visit("Quantization", "colors=5")
        session.upload("Quantization", "colors=5", "same name.png", encoded(pixels))
        session.upload("Quantization", "colors=5", "huge.png", claimed_png(6000, 5000))
        session.close()
        return session

    images = [np.roll(photo(), shift, axis=2)[shift:] for shift in range(6)]
    with serving(NUMBA_THREADING_LAYER="workqueue") as server, ThreadPoolExecutor(6) as users:
        sessions = list(users.map(use, images))
    for session, pixels in zip(sessions, images, strict=True):
        assert np.array_equal(session.shown_result(), quantize(pixels, 5, "kernel-fuzzy").to_rgb())
        alerts = " ".join(element.alert.body for element in session.of_kind("alert"))
        assert "25 megapixels" in alerts and "FEWHUE_MAX_MEGAPIXELS" in alerts.replace("\\", "")
