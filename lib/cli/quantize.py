"""Redraw images with a few colors, and print the palette."""

import argparse
from pathlib import Path

from lib.cli import animated, editing, outputs, printing, several
from lib.cli.common import add_reading_arguments, colors_argument, read_picture, selection
from lib.cli.inputs import expanded
from lib.model.dithers import DITHERS
from lib.model.palette import KINDS
from lib.model.picture import naming
from lib.model.settings import DEFAULT_METHODS, Settings
from lib.quantization.methods import METHODS
from lib.writing.save import IMAGE_FORMATS


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.epilog = "example: fewhue quantize photo.jpg -o poster.png --colors 8"
    parser.add_argument(
        "images", metavar="IMAGE_OR_FOLDER", type=Path, nargs="+", help="subfolders are not entered"
    )
    add_reading_arguments(parser)
    group = parser.add_argument_group("several images", "-o then names a folder to write them to.")
    group.add_argument("--one-palette", action="store_true", help="fit one palette to them all")
    formats = [extension[1:] for extension in IMAGE_FORMATS]
    group.add_argument("--format", choices=formats, help="of the files (default: png)")
    outputs.add_output_arguments(parser)
    editing.add_edit_arguments(parser)
    add = parser.add_argument
    add(
        "--colors",
        type=colors_argument,
        default="auto",
        metavar="N|auto|paper",
        help="1 to 256; auto (the default) finds a logo's inks, or enough colors for a photo; "
        "paper is Ma's rule",
    )
    add(
        "--method",
        choices=METHODS,
        default=DEFAULT_METHODS["quantize"],
        help="default: %(default)s",
    )
    add("--kind", choices=KINDS, help="default: artwork for an SVG, a PDF or films, and else auto")
    add(
        "--tolerance",
        type=float,
        default=Settings.tolerance,
        metavar="NBS",
        help="the error that 99%% of a photo's pixels stay within, in National Bureau of "
        "Standards units of color difference (default: %(default)g)",
    )
    add(
        "--dither",
        choices=DITHERS,
        help="smooth gradients with dots (default: as --palette says, or none)",
    )
    add("--strength", type=float, help="of the dithering, from 0 to 1 (default: 1)")
    add("--fuzziness", type=float, default=Settings.fuzziness, metavar="M", help="Ma's m")
    add(
        "--epsilon",
        type=float,
        default=Settings.epsilon,
        metavar="NBS",
        help="Ma's stopping distance",
    )


def run(options: argparse.Namespace) -> int:
    if options.palette and options.colors != "auto":
        raise ValueError("--palette sets the colors, so leave out --colors.")
    settings = Settings(
        "quantize",
        options.colors,
        options.method,
        options.tolerance,
        options.fuzziness,
        options.epsilon,
        kind=options.kind,
        dither=options.dither,
        strength=options.strength,
    )
    options.image, *others = expanded(options.images)
    if others or options.image.is_dir() or options.into_folder or options.format:
        return several.run(options, settings)
    settings = editing.with_shared_options(options, settings)
    outputs.check(options, settings.palette)
    if printing.asks_for_inks(options, outputs.extension_of(options)):
        settings = settings.for_inks()
    with naming(options.image):
        if clip := animated.kept_clip(options, options.image, outputs.extension_of(options)):
            extension = options.output.suffix
            redrawn, palette, summary = animated.reduce_clip(options, settings, clip, extension)
            outputs.deliver_file(options, redrawn.content, palette, summary)
            return 0
    asked = selection(options, settings.projection)
    picture = read_picture(options.image, settings.source_scale, asked)
    with naming(options.image):
        animated.check_frames_survive(picture, options.image, [options.output, options.labels])
    outputs.deliver(options, editing.reduce_picture(options, settings, picture))
    return 0
