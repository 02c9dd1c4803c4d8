"""`--scheduler`, on a cluster that the tests start on loopback."""

import operator
import os
import signal
import socket
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
import rasterio
import tifffile
from distributed import Client, LocalCluster
from PIL import Image

from lib import apply_palette, probabilities, save_palette
from lib.reading import slide, sources
from lib.runtime import cluster as connection
from lib.runtime.scheduling import schedule_blocks, using_cluster
from tests.support.helpers import run
from tests.support.networks import IMAGE, random_classes

pytestmark = pytest.mark.slow
MEASURE = "measure images --palette classes.txt"


@pytest.fixture(scope="module")
def cluster():
    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
    ) as started:
        yield started


@pytest.fixture
def images(tmp_path, monkeypatch):
    """In a working folder that is not the workers'."""
    monkeypatch.chdir(tmp_path)
    Path("images").mkdir()
    Path("classes.txt").write_text("#202020\n#e0e0e0\n")
    for seed in range(12):
        pixels = np.random.default_rng(seed).integers(256, size=(60, 80, 3), dtype=np.uint8)
        Image.fromarray(pixels).save(f"images/{seed}.png")


def kill_a_busy_worker(cluster):
    with Client(cluster, set_as_default=False) as client:
        pids = {nanny.worker_address: nanny.pid for nanny in cluster.workers.values()}
        for _ in range(6000):
            for address, tasks in client.processing().items():
                if tasks:
                    os.kill(pids[address], signal.SIGTERM)
                    return address
            time.sleep(0.01)
    return None


def test_the_table_is_the_same_although_a_worker_is_lost(cluster, images):
    assert run(f"{MEASURE} -o here.csv") == 0
    with ThreadPoolExecutor(1) as pool:
        killed = pool.submit(kill_a_busy_worker, cluster)
        assert run(f"{MEASURE} -o there.csv --scheduler {cluster.scheduler_address}") == 0
    assert killed.result() and killed.result() not in cluster.scheduler.workers
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()


def test_tiles_run_on_the_workers_and_keep_their_order(cluster):
    with using_cluster(cluster.scheduler_address):
        assert list(schedule_blocks(abs, range(0, -40, -1))) == list(range(40))
        (worked_in,) = schedule_blocks(operator.call, [os.getpid])
    assert worked_in != os.getpid()


def test_a_scene_in_tiles_gives_the_same_files(cluster, images, monkeypatch):
    pixels = np.random.default_rng(0).integers(256, size=(3, 60, 80), dtype=np.uint8)
    place = {"crs": "EPSG:32633", "transform": rasterio.Affine(30, 0, 5e5, 0, -30, 4e6)}
    with rasterio.open(
        "a.tif", "w", "GTiff", 800, 600, 3, dtype="uint8", tiled=True, **place
    ) as file:
        file.write(pixels.repeat(10, 1).repeat(10, 2))
    for name in "here", "there":
        given = "a.tif --palette classes.txt"
        if name == "there":
            monkeypatch.setenv("FEWHUE_MAX_MEGAPIXELS", "0.1")
            given += f" --scheduler {cluster.scheduler_address}"
        for line in f"measure {given} -o {name}.csv", f"segment {given} --labels {name}.tif":
            before = cluster.scheduler.n_tasks
            assert run(line) == 0
            assert (cluster.scheduler.n_tasks > before) == (name == "there")
    assert Path("there.csv").read_bytes() == Path("here.csv").read_bytes()
    with rasterio.open("here.tif") as here, rasterio.open("there.tif") as there:
        assert np.array_equal(there.read(), here.read())
        assert (there.crs, there.transform, there.nodata) == (*place.values(), 0)
        assert there.colormap(1) == here.colormap(1)


def test_a_broken_image_is_named_and_the_rest_are_measured(cluster, images, capsys):
    Path("images/broken.png").write_bytes(b"\x89PNG")
    assert run(f"{MEASURE} -o areas.csv --scheduler {cluster.scheduler_address}") == 1
    assert "broken.png: The image is truncated" in capsys.readouterr().err
    assert len(Path("areas.csv").read_bytes().splitlines()) == 1 + 12 * 2 + 1


def test_an_address_where_nothing_answers(images, capsys, monkeypatch):
    monkeypatch.setattr(connection, "_CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        assert run(f"{MEASURE} --scheduler 127.0.0.1:{silent.getsockname()[1]}") == 1
    assert "No Dask scheduler answers at 127.0.0.1" in capsys.readouterr().err


def test_a_missing_extra_is_named(cluster, images, capsys, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(sys.modules, "distributed", None)
        assert run(f"{MEASURE} --scheduler {cluster.scheduler_address}") == 1
    assert ".[cluster]" in capsys.readouterr().err


def test_classes_that_see_context_are_the_same_on_a_cluster(cluster, images, monkeypatch):
    monkeypatch.setattr(slide, "BLOCK_BYTES", 3 * 2**17)
    monkeypatch.setattr(sources, "BYTES_AT_ONCE", 100)
    tifffile.imwrite("a.tif", IMAGE, tile=(64, 64))
    save_palette(palette := random_classes(), "p.json")
    asked = "segment a.tif --palette p.json --labels l.tif --probabilities c.tif"
    assert run(f"{asked} --scheduler {cluster.scheduler_address}") == 0
    assert np.array_equal(tifffile.imread("l.tif"), apply_palette(IMAGE, palette).labels + 1)
    assert np.allclose(tifffile.imread("c.tif"), probabilities(IMAGE, palette), atol=1e-5)
