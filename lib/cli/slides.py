"""`segment` and `measure` for TIFFs that are too large to read whole."""

import argparse
from pathlib import Path

from lib.cli import editing, outputs
from lib.cli.common import selection
from lib.cli.console import tell
from lib.measuring.measurement import Measurement
from lib.measuring.objects import ObjectOptions
from lib.model.arguments import Scale
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.settings import Settings
from lib.palettes import losses, writer_for
from lib.reading.bands import Selection
from lib.reading.load import load_image
from lib.reading.series import covering_scale
from lib.runtime.batch import Failure
from lib.segmentation.methods import METHODS
from lib.slides.labeling import palette_obstacle
from lib.slides.measuring import measure_slide
from lib.slides.segmenting import analyze_slide, segment_slide
from lib.slides.slide import goes_by_tiles, open_slide

_WHOLE_ONLY = "plates", "films", "paper", "lock", "refit", "overlays", "reference"


def segment(options: argparse.Namespace, settings: Settings) -> bool:
    """False if the image is to be read whole after all."""
    path, saved = options.image, options.save_palette
    asked = selection(options, settings.projection)
    try:
        if not goes_by_tiles(path, asked, _segment_obstacle(options, settings)):
            return False
        slide = open_slide(path, settings.source_scale, asked)
        first = editing.reduce_analysis(options, settings, analyze_slide(slide, settings))
        others = [(saved, writer_for(saved.suffix)(first.model))] if saved else []
        result = segment_slide(slide, first, options.output, options.labels, others)
    except ImageError as error:
        raise ImageError(f"{path}: {error}") from error
    for note in result.picture.notes:
        tell(f"note: {path.name}: {note}")
    for loss in losses(result.model, saved.suffix) if saved else ():
        tell(f"note: {loss}")
    outputs.print_result(options, result.picture, result)
    return True


def measure(
    options: argparse.Namespace,
    large: list[Path],
    paths: list[Path],
    palette: Palette,
    objects: ObjectOptions | None,
) -> tuple[dict[Path, Measurement | Failure], Scale | None]:
    """The outcome for each `large` image that is not to be read whole, and the scale for all."""
    outcomes: dict[Path, Measurement | Failure] = {}
    slides, asked = [], selection(options, palette.projection)
    for path in large:
        try:
            if goes_by_tiles(path, asked, _obstacle(options, palette)):
                slides.append(path)
        except (ValueError, OSError) as error:
            outcomes[path] = error
    scale = palette.scale
    if slides and scale is None and len(paths) > 1:
        scale = _series_scale([path for path in paths if path not in outcomes], slides, asked)
    for path in slides:
        try:
            outcomes[path] = measure_slide(path, scale, palette, objects, asked)
        except (ValueError, OSError, MemoryError) as error:
            outcomes[path] = error.with_traceback(None)
    return outcomes, scale


def _series_scale(paths: list[Path], slides: list[Path], asked: Selection) -> Scale | None:
    """None if the slides have 8 bits, and so leave the scale to the other images."""

    def own_scale(path: Path) -> Scale | None:
        try:
            if path in slides:
                return open_slide(path, None, asked).corner.scale
            return load_image(path, **vars(asked)).scale
        except ImageError:  # It is reported when its turn comes.
            return None

    if not any(scales := [own_scale(path) for path in slides]):
        return None
    return covering_scale(scales + [own_scale(path) for path in paths if path not in slides])


def _obstacle(options: argparse.Namespace, palette: Palette | None) -> str | None:
    for name in _WHOLE_ONLY:
        if getattr(options, name, None):
            return f"--{name}"
    return palette_obstacle(palette) if palette else None


def _segment_obstacle(options: argparse.Namespace, settings: Settings) -> str | None:
    for option, path in ("-o", options.output), ("--labels", options.labels):
        if path and path.suffix.lower() not in (".tif", ".tiff"):
            return f"{option} as {path.suffix}. Write a .tif"
    if settings.palette is None and not METHODS[settings.method].samples:
        return f"--method {settings.method}"
    return _obstacle(options, settings.palette and settings.applied_to(settings.palette))
