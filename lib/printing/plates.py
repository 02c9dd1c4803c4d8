"""Separations: a 1-bit image for each ink, with the ink as black."""

import io
import os
import re
import unicodedata
from collections.abc import Iterable, Iterator
from pathlib import Path

from PIL.PngImagePlugin import PngImageFile

from lib.color.srgb import to_hex
from lib.model.result import Result
from lib.printing.paper import Paper, printed_entries, without_paper
from lib.printing.seal import name_tag, read_seal, sealed
from lib.writing.atomic import write_files
from lib.writing.folders import holding_folder
from lib.writing.names import safe_name
from lib.writing.save import area_pngs, png_bytes

_PLATE_NAME = re.compile(r"plate-\d{2,3}-[0-9a-f]{6}(?P<ink>-[\w-]+)?\.png")
_NAMES_SHOWN = 5


def plate_files(result: Result) -> Iterator[tuple[str, bytes]]:
    plates = dict(_unsealed_plates(result))
    return ((name, sealed(name, png, plates)) for name, png in plates.items())


def _unsealed_plates(result: Result) -> Iterator[tuple[str, bytes]]:
    if result.unclassified:
        raise ValueError("Plates must cover every pixel, but the distance limit leaves some out.")
    digits = max(len(str(len(result.palette))), 2)
    pngs = area_pngs(result, is_white=False)
    for index in printed_entries(result):
        color, name = result.palette[index], result.names[index]
        stem = f"plate-{index + 1:0{digits}}-{to_hex(color)[1:]}-{safe_name(name)}".rstrip("-")
        yield f"{stem}.png", pngs[index]


def is_untouched_plate(path: Path) -> bool:
    """Whether Fewhue wrote the file under this name, and nobody has changed it."""
    return not path.is_symlink() and read_seal(path.name, path.read_bytes()).is_intact


def save_plates(
    result: Result,
    folder: str | os.PathLike[str],
    *,
    paper: Paper | None = None,
    keep_enclosed: bool = False,
) -> None:
    """Write a 1-bit PNG for each ink, with the ink as black.

    Parameters
    ----------
    result : Result
    folder : path
        Plates of an earlier run are replaced, or they would be printed too. Other files stay,
        and so do copies of plates.
    paper, keep_enclosed
        The color that gets no plate, as in `save_films`.

    Raises
    ------
    FileExistsError
        If a plate in the folder has been changed. Nothing is written then.

    Examples
    --------
    >>> import numpy as np
    >>> from lib import quantize
    >>> save_plates(quantize(np.array([[0, 255]], np.uint8)), "plates")
    >>> sorted(path.name for path in Path("plates").glob("*.png"))
    ['plate-01-000000.png', 'plate-02-ffffff.png']
    """
    write_plates(without_paper(result, paper, keep_enclosed), Path(folder))


def write_plates(result: Result, folder: Path, others: Iterable[tuple[Path, bytes]] = ()) -> None:
    """Replace the folder's plates and write the `others`, all or nothing."""
    plates = dict(_unsealed_plates(result))
    files = [(folder / name, sealed(name, png, plates)) for name, png in plates.items()]
    with holding_folder(folder):
        earlier = [path for path in _named_like_plates(folder) if is_untouched_plate(path)]
        if names := [path.name for path in _in_the_way(folder, earlier, plates)]:
            more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
            raise FileExistsError(
                f"{folder} has plates that were changed, or that this version of Fewhue did not "
                f"write: {', '.join(names[:_NAMES_SHOWN])}{more}. Nothing was written. "
                "Move them away, or choose another folder."
            )
        write_files([*files, *others], remove=earlier)


def _in_the_way(folder: Path, earlier: list[Path], plates: dict[str, bytes]) -> Iterator[Path]:
    """Users' files that a new plate would overwrite, or that would pass for one of the set."""
    found = _named_like_plates(folder)
    listed = {tag for path in found for tag in read_seal(path.name, path.read_bytes()).name_tags}
    # With no seal to ask, names must do. One file with an ending is taken for a copy.
    is_unsealed_set = not listed and (len(found) > 1 or not all(found.values()))
    # Windows and macOS take names that differ only in case for one file.
    taken = {_folded(name) for name in plates}
    for path in sorted(set(folder.iterdir()) - set(earlier)):
        is_plate = path in found and (is_unsealed_set or name_tag(path.name) in listed)
        if (is_plate or _folded(path.name) in taken) and not _is_unsealed_twin(path, plates):
            yield path


def _is_unsealed_twin(path: Path, plates: dict[str, bytes]) -> bool:
    """Version 0.1.0 wrote no seal, but nothing is lost if its plate is written again."""
    if path.name not in plates or not path.is_file():
        return False
    plate = PngImageFile(io.BytesIO(plates[path.name]))
    return path.read_bytes() == png_bytes(plate, plate.info.get("dpi"))


def _named_like_plates(folder: Path) -> dict[Path, str | None]:
    """The files whose names Fewhue could have given, each with the ending for the ink's name."""
    return {
        path: match["ink"]
        for path in folder.glob("plate-*.png")
        if (match := _PLATE_NAME.fullmatch(unicodedata.normalize("NFC", path.name)))
        and path.is_file()
    }


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()
