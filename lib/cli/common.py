"""The arguments and checks that the commands share."""

import argparse
import os
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TypeVar

from lib.cli.console import tell
from lib.model.arguments import Scale
from lib.model.palette import MAX_COLORS
from lib.model.picture import Picture, as_picture, naming
from lib.model.projection import Projection, parse_bands
from lib.model.settings import COUNT_RULES
from lib.reading.bands import WHOLE, Selection
from lib.reading.load import load_image
from lib.runtime.compiled import preparing_kernels
from lib.runtime.progress import report
from lib.writing.atomic import check_replaceable

Value = TypeVar("Value")


def add_reading_arguments(
    parser: argparse.ArgumentParser, with_scale: bool = True, all_planes: bool = False
) -> None:
    add = parser.add_argument
    if with_scale:
        meaning = "the values of a 16-bit or float image that become black and white"
        add("--scale", nargs=2, type=float, metavar=("LOW", "HIGH"), help=meaning)
    meaning = "the bands or channels to use, from 1 (default: all, or the palette's)"
    add("--bands", type=argument_type(parse_bands), metavar="4,3,2", help=meaning)
    meaning = f"the plane of a stack, from 1{', or all' * all_planes} (default: the first)"
    add("--plane", type=_planes_argument if all_planes else int, metavar="N", help=meaning)
    add("--json", action="store_true", help="print the result as JSON")


def argument_type(parse: Callable[[str], Value]) -> Callable[[str], Value]:
    """argparse would replace the message of a ValueError with one of its own."""

    def parsed(text: str) -> Value:
        try:
            return parse(text)
        except ValueError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return parsed


def _planes_argument(text: str) -> int | str:
    if text != "all" and not text.lstrip("-").isdecimal():
        raise argparse.ArgumentTypeError(f"expected a number or all, not {text!r}")
    return text if text == "all" else int(text)


def selection(options: argparse.Namespace, projection: Projection | None = None) -> Selection:
    return Selection(options.bands, None if options.plane == "all" else options.plane, projection)


def add_scheduler_argument(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--scheduler",
        metavar="ADDRESS",
        help="work on a Dask cluster that sees the same files (default: this machine's cores)",
    )


def count_argument(text: str) -> int:
    if not (text.isdecimal() and 1 <= int(text) <= MAX_COLORS):
        raise argparse.ArgumentTypeError(f"expected a number from 1 to {MAX_COLORS}, not {text!r}")
    return int(text)


def colors_argument(text: str) -> int | str:
    if text not in COUNT_RULES and not text.lstrip("-").isdecimal():
        raise argparse.ArgumentTypeError(f"expected auto, paper or 1 to {MAX_COLORS}, not {text!r}")
    return text if text in COUNT_RULES else count_argument(text)


def tell_notes(name: str, notes: Iterable[str]) -> None:
    for note in notes:
        tell(f"note: {name}: {note}")


def read_picture(path: Path, scale: Scale | None, asked: Selection = WHOLE) -> Picture:
    report(f"Reading {path.name}")
    with naming(path), preparing_kernels():
        picture = as_picture(load_image(path, scale=scale, **vars(asked)))
    tell_notes(path.name, picture.notes)
    return picture


def check_outputs(
    outputs: Sequence[Path],
    inputs: Sequence[Path],
    force: bool | None = None,
    new_folder: Path | None = None,
) -> None:
    """Refuse before the work, rather than after it.

    `force` is None if there is no such option. The `new_folder` will be made if it is missing.
    """
    hint = "" if force is None else ", or replace it with --force"
    if len({path.resolve() for path in outputs}) < len(outputs):
        raise ValueError("Two outputs have the same name.")
    sources = {_identity(source) for source in inputs if os.path.exists(source)}
    for path in outputs:
        folder = path.resolve().parent
        if not folder.is_dir():
            if new_folder and folder == new_folder.resolve():
                continue
            raise ValueError(f"{path}: its folder does not exist.")
        if not os.access(folder, os.W_OK):
            raise ValueError(f"{path}: its folder is not writable.")
        if not path.exists():
            continue
        check_replaceable(path)
        if not force and _identity(path) in sources:
            raise ValueError(f"{path} is an input. Choose another name{hint}.")


def check_folder(folder: Path) -> None:
    """The folder must be writable, or else possible to make."""
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not (nearest.is_dir() and os.access(nearest, os.W_OK)):
        raise ValueError(f"{nearest} is not a writable folder.")


def _identity(path: Path) -> tuple[int, int]:
    """What `samefile` compares."""
    status = path.stat()
    return status.st_dev, status.st_ino
