"""Split an image into classes of similar color, and print their areas."""

import argparse
from pathlib import Path

from lib.cli import editing, outputs
from lib.cli.common import (
    add_reading_arguments,
    add_scheduler_argument,
    count_argument,
    selection,
    tell_notes,
)
from lib.mapping.analysis import Analysis
from lib.model.picture import Picture, naming
from lib.model.settings import DEFAULT_CLUSTERS, DEFAULT_METHODS, Settings
from lib.reading.sources import open_source
from lib.runtime.compiled import preparing_kernels
from lib.runtime.progress import report
from lib.segmentation.methods import METHODS
from lib.workflow import edited_fit, needs_whole


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fewhue segment slide.tif -o classes.png --clusters 3"
    parser.add_argument("image", metavar="IMAGE", type=Path, help="the image to read")
    add_reading_arguments(parser)
    outputs.add_output_arguments(parser)
    editing.add_edit_arguments(parser)
    add_scheduler_argument(parser)
    add = parser.add_argument
    add(
        "--probabilities",
        type=Path,
        metavar="FILE",
        help="write each class's probability, from 0 to 1, as the bands of a .tif",
    )
    add("--clusters", type=count_argument, metavar="K", help=f"default: {DEFAULT_CLUSTERS}")
    add(
        "--method", choices=METHODS, default=DEFAULT_METHODS["segment"], help="default: %(default)s"
    )


def run(options: argparse.Namespace) -> int:
    if options.palette and options.clusters:
        raise ValueError("--palette sets the classes, so leave out --clusters.")
    settings = Settings("segment", options.clusters or "auto", options.method)
    settings = editing.with_shared_options(options, settings)
    outputs.check(options, settings.palette)
    path, asked = options.image, selection(options, settings.projection)
    whole = outputs.needing_whole(options) or needs_whole(settings, options.lock or options.refit)
    report(f"Reading {path.name}")
    with naming(path), preparing_kernels():
        source = open_source(path, settings.source_scale, asked, whole, any_level=True)
    if isinstance(source, Picture):
        tell_notes(path.name, source.notes)
        outputs.deliver(options, editing.reduce_picture(options, settings, source))
        return 0
    with naming(path):
        analysis = Analysis(source)
        fit = edited_fit(analysis, settings, editing.edits(options, settings, analysis))
        outputs.deliver_by_strips(options, analysis, fit)
    return 0
