import os

import numpy as np
import pytest

from lib.model.picture import ImageError
from lib.ui.server.spool import Spool

MB = 10**6


def on_disk(spool):
    return os.fstat(spool._file.fileno()).st_size


def test_files_come_back_whole_while_others_come_and_go():
    random, spool, kept = np.random.default_rng(0), Spool(5 * MB, 5 * MB), []
    for _ in range(200):
        data = random.bytes(random.choice([0, 1, 2**16, random.integers(400_000)]))
        kept.append((data, spool.keep("a", data)))
        if len(kept) > 8:
            del kept[random.integers(len(kept))]
        assert all(read() == data for data, read in kept) and on_disk(spool) <= 5 * MB
    kept.clear()
    spool.sweep()
    assert on_disk(spool) == 0


def test_one_owner_is_capped_until_it_removes_a_file():
    spool = Spool(3 * MB, 9 * MB)
    kept = [spool.keep("a", bytes(2 * MB)), spool.keep("b", bytes(2 * MB))]
    with pytest.raises(ImageError, match="One tab may keep 3 MB"):
        spool.keep("a", bytes(2 * MB))
    del kept[0]
    assert spool.keep("a", b"x" * 2 * MB)() == b"x" * 2 * MB


def test_a_full_disk_takes_only_from_idle_owners_and_a_day_empties_it():
    now = [0]
    spool = Spool(3 * MB, 5 * MB, lambda: now[0])
    for owner in "ab":
        spool.shelf(owner)["file"] = spool.keep(owner, bytes(2 * MB))
    with pytest.raises(ImageError, match="no room"):
        spool.keep("c", bytes(2 * MB))
    now[0] = 3600
    spool.shelf("a")
    spool.shelf("c")["file"] = spool.keep("c", bytes(2 * MB))
    spool.sweep()
    assert spool.shelf("a") and not spool.shelf("b")
    now[0] += 24 * 3600
    spool.sweep()
    assert on_disk(spool) == 0
