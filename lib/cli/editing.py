"""The options that give or edit a palette, for `quantize`, `segment` and `measure`."""

import argparse
import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from lib.cli.common import count_argument
from lib.cli.console import tell
from lib.mapping.analysis import Analysis
from lib.model.arguments import choose
from lib.model.palette import Palette, PaletteError
from lib.model.picture import Picture
from lib.model.result import Result
from lib.model.settings import Edit, Settings
from lib.palettes import load_palette, parse_palette
from lib.workflow import edited_fit, fit_image, reduce_image


def add_palette_arguments(parser: Any, *, required: bool = False) -> None:
    parser.add_argument(
        "--palette",
        metavar="FILE",
        required=required,
        help="the colors to use: our JSON, .ase, .aco, .act, .gpl, .pal, CSV, CSS, a PNG of "
        "swatches, a file of hex codes, or the codes themselves, as in '#14305c,#fff'",
    )
    parser.add_argument(
        "--despeckle", type=int, metavar="PIXELS", help="remove regions smaller than this"
    )
    parser.add_argument(
        "--max-distance",
        type=float,
        metavar="D",
        help="leave colors farther than this from every class unclassified; in RGB levels for "
        "classes from `segment`, NBS for kernel-fuzzy, half a step of L* for perceptual, "
        "and about CIEDE2000 for a list of colors",
    )
    parser.add_argument(
        "--background-class",
        metavar="NAME|N|none",
        help="the class that has no objects and no tint (default: the palette's)",
    )


def add_edit_arguments(parser: argparse.ArgumentParser) -> None:
    group = parser.add_argument_group("palette editing")
    add_palette_arguments(group)
    add = group.add_argument
    add(
        "--merge",
        type=count_argument,
        nargs=2,
        metavar=("I", "J"),
        action="append",
        default=[],
        help="give the pixels of color J to color I, as numbered without this option",
    )
    add(
        "--lock",
        metavar="HEX",
        action="append",
        default=[],
        help="put this exact color in place of the nearest, and fit the others again",
    )
    add("--refit", action="store_true", help="fit the unlocked colors of --palette to the image")
    add("--names", metavar="A,B,...", help="name the colors, in order")


def given_palette(options: argparse.Namespace) -> Palette | None:
    text = options.palette
    if text is None:
        return None
    try:
        is_codes = ("#" in text or "," in text) and not os.path.exists(text) and "." not in text
        palette = parse_palette(text) if is_codes else load_palette(text)
    except PaletteError as error:
        raise PaletteError(f"{text[:200]}: {error}") from error
    for note in palette.notes:
        tell(f"note: {note}")
    return palette


def background_edits(options: argparse.Namespace, palette: Palette) -> list[Edit]:
    if (asked := options.background_class) is None:
        return []
    places: dict[str, int | None] = {str(k + 1): k for k in range(len(palette))} | {"none": None}
    places |= {swatch.name: k for k, swatch in enumerate(palette.swatches) if swatch.name}
    return [Edit("set_background", (choose("--background-class", asked, places),))]


def with_shared_options(options: argparse.Namespace, settings: Settings) -> Settings:
    """Add the options that `quantize` and `segment` share."""
    return replace(
        settings,
        palette=given_palette(options),
        scale=options.scale,
        despeckle=options.despeckle,
        max_distance=options.max_distance,
    )


def reduce_picture(options: argparse.Namespace, settings: Settings, picture: Picture) -> Result:
    analysis = Analysis(picture)
    return reduce_image(analysis, settings, edits(options, settings, analysis))


def edits(options: argparse.Namespace, settings: Settings, analysis: Analysis) -> list[Edit]:
    found = list(_color_edits(options, settings, analysis))
    if options.background_class:
        found += background_edits(options, edited_fit(analysis, settings, found).palette)
    return found


def _color_edits(
    options: argparse.Namespace, settings: Settings, analysis: Analysis
) -> Iterator[Edit]:
    """`--merge` numbers the colors from 1, as they were before any merge."""
    palette = fit_image(analysis, settings).palette
    numbers = list(range(1, len(palette) + 1))
    for pair in options.merge:
        if missing := set(pair) - set(numbers):
            raise PaletteError(f"--merge: there is no color {max(missing)} to merge.")
        yield Edit("merge", tuple(map(numbers.index, pair)))
        numbers.remove(pair[1])
    for color in options.lock:
        yield Edit("pin", (color,))
    if options.lock or options.refit:
        yield Edit("refit")
    if options.names is not None:
        yield Edit("rename_all", tuple(options.names.split(",")))
