"""Ma's Table 1, measured: every quantization method at one number of colors."""

from dataclasses import dataclass

import numpy as np
from PIL import Image

from lib.clustering.counts import ColorCounts
from lib.comparing.ciede2000 import mean_ciede2000
from lib.comparing.ssim import mean_ssim
from lib.comparing.warm_up import warm_up_quantize
from lib.mapping.analysis import Analysis
from lib.measuring.errors import Errors, measure_color_errors, measure_errors, solid_counts
from lib.model.picture import Picture
from lib.model.settings import Settings
from lib.quantization.methods import METHODS
from lib.runtime.progress import report
from lib.workflow import fit_image, reduce_image
from lib.writing.save import labeled_image

PAPER_METHODS = "octree", "fuzzy-c-means", "kernel-fuzzy"
CURVE_COUNTS = 2, 4, 8, 16, 32, 64, 128
CURVE_PIXELS = 20_000
CURVE_MEASURES = {"nbs": "NBS error", "squared": "Squared error"}  # Fields of `Errors`.
PREVIEW_SIDE = 800


@dataclass(frozen=True, eq=False)
class MaEntry:
    """One method's result. Only a small `preview` of its labels is kept, to save memory."""

    method: str
    palette: np.ndarray
    preview: np.ndarray
    preview_alpha: np.ndarray | None
    errors: Errors
    ciede2000: float
    ssim: float
    seconds: float

    def image(self) -> Image.Image:
        return labeled_image(self.preview, self.palette, self.preview_alpha)


def compare(
    analysis: Analysis, colors: int | str = "auto", methods: tuple[str, ...] = tuple(METHODS)
) -> list[MaEntry]:
    """As in the paper, the kernel method settles the count and every method gets the same."""
    if isinstance(colors, str):
        settings = Settings(colors=colors, method="kernel-fuzzy")
        colors = len(fit_image(analysis, settings).palette)
    solid = solid_counts(analysis)
    return [_measure(analysis, solid, colors, method) for method in methods]


def original_preview(picture: Picture) -> Image.Image:
    """The pixels that each entry's preview stands for."""
    part = picture.crop(picture.window(PREVIEW_SIDE))
    if part.alpha is None:
        return Image.fromarray(part.rgb)
    return Image.fromarray(np.dstack([part.rgb * (part.alpha > 0)[..., None], part.alpha]))


def error_curves(picture: Picture) -> dict[str, list[Errors]]:
    """Each method's errors at `CURVE_COUNTS`, fitted and measured on a sample of the pixels."""
    sample = Analysis(Picture(picture.flat()[0][picture.sample(CURVE_PIXELS)][None]))

    def errors(method: str, count: int) -> Errors:
        settings = Settings(colors=count, method=method, kind="photo")
        return measure_errors(sample.picture, reduce_image(sample, settings))

    return {method: [errors(method, count) for count in CURVE_COUNTS] for method in METHODS}


def _measure(analysis: Analysis, solid: ColorCounts, count: int, method: str) -> MaEntry:
    report(f"Running {METHODS[method].title}")
    warm_up_quantize(method)
    picture = analysis.picture
    settings = Settings(colors=count, method=method, kind="photo")
    # The app opens on Ma's method, so that result may be there already, with the time that it took.
    steps = analysis if method == "kernel-fuzzy" else analysis.afresh()
    result, color_labels = reduce_image(steps, settings), fit_image(steps, settings).color_labels
    assert color_labels is not None  # Every fit to a photo has them.
    window = picture.window(PREVIEW_SIDE)
    return MaEntry(
        method,
        result.palette,
        result.labels[window].copy(),
        None if picture.alpha is None else picture.alpha[window].copy(),
        measure_color_errors(solid, color_labels, result.palette),
        mean_ciede2000(solid, color_labels, result.palette),
        mean_ssim(picture, result.labels, result.palette),
        result.seconds,
    )
