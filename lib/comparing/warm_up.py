"""Compile the methods before they are timed, or waited for."""

import gc
import threading
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module

import numpy as np

from lib.api import apply_palette, despeckle, quantize, segment
from lib.clustering.counts import count_colors
from lib.comparing.ciede2000 import mean_ciede2000
from lib.comparing.ssim import mean_ssim
from lib.learning.classes import learn
from lib.model.picture import as_picture
from lib.quantization.methods import METHODS as QUANTIZERS
from lib.runtime.background import compiling_last
from lib.runtime.compiled import free_pass_managers
from lib.segmentation.methods import METHODS as SEGMENTERS

# More colors than the coarsest binning takes, so that every kernel of a method runs.
_NOISE = np.random.default_rng(0).integers(96, size=(192, 192, 3), dtype=np.uint8)
_BLOCKS = np.kron(_NOISE[:2, :2] * 2, np.ones((48, 48, 1), np.uint8))  # Flat artwork.

_locks: dict[tuple[Callable[..., object], str], threading.Lock] = {}


def warm_up_quantize(method: str) -> None:
    _warm_up(quantize, method)


def warm_up_segment(method: str) -> None:
    _warm_up(segment, method)


@cache
def warm_up_in_background() -> None:
    """Start on every method, in the order in which a visitor is likely to need them.

    It takes no method's lock, so a page never waits for it while it gives way to other pages.
    """
    free_pass_managers()
    steps: list[Callable[[], object]] = [
        partial(_run_once, quantize, "kernel-fuzzy"),
        partial(quantize, _NOISE, "auto", "kernel-fuzzy"),
        *(partial(_run_once, segment, method) for method in SEGMENTERS),
        *(partial(_run_once, quantize, method) for method in QUANTIZERS),
        _warm_up_measures,
        partial(import_module, "scipy.optimize"),  # For Dong's table.
        partial(quantize, _BLOCKS),
        lambda: despeckle(quantize(_NOISE, 3), 2),
    ]

    def work() -> None:
        with compiling_last():
            for step in steps:
                if threading.main_thread().is_alive():
                    step()
                    gc.collect()  # The compiler leaves cycles, which would pile up for a long time.

    # Not a daemon: ending one inside the compiler can crash the process on its way out.
    threading.Thread(target=work, name="fewhue-warm-up", daemon=False).start()


@cache
def warm_up_painting_in_background() -> None:
    """Only once somebody has a brush, since compiling these kernels keeps tens of megabytes."""
    threading.Thread(target=_warm_up_painting, name="fewhue-warm-up", daemon=False).start()


def _warm_up_measures() -> None:
    picture, result = as_picture(_NOISE), quantize(_NOISE, 3, "octree")
    counts = count_colors(picture)
    mean_ssim(picture, result.labels, result.palette)
    mean_ciede2000(counts, np.zeros(len(counts), np.uint8), result.palette)


def _warm_up_painting() -> None:
    marks = np.zeros(_NOISE.shape[:2], np.uint8)
    marks[:4], marks[-4:] = 1, 2
    for context in "no", "yes":
        apply_palette(_NOISE, learn([(as_picture(_NOISE), marks)], context=context).palette)


def _warm_up(function: Callable[..., object], method: str) -> None:
    with _locks.setdefault((function, method), threading.Lock()):  # A class asks all at once.
        _run_once(function, method)


@cache
def _run_once(function: Callable[..., object], method: str) -> None:
    function(_NOISE, 3, method)
