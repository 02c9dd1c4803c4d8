"""Separations: a 1-bit image for each ink, with the ink as black."""

import os
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path

from lib.color.srgb import to_hex
from lib.model.result import Result
from lib.printing.seal import name_tag, read_seal, sealed
from lib.writing.atomic import write_files
from lib.writing.folders import holding_folder
from lib.writing.names import folded, safe_name
from lib.writing.paper import Paper, printed_entries, without_paper
from lib.writing.save import area_pngs

_PLATE_NAME = re.compile(r"plate-\d{2,3}-[0-9a-f]{6}(-[\w-]+)?\.png")
_NAMES_SHOWN = 5


def why_no_plates(result: Result) -> str:
    reason = "Plates must cover every pixel, but the distance limit leaves some out."
    return reason if result.unclassified else ""


def plate_files(result: Result) -> list[tuple[str, bytes]]:
    if why := why_no_plates(result):
        raise ValueError(why)
    digits = max(len(str(len(result.palette))), 2)
    pngs, plates = area_pngs(result, is_white=False), {}
    for index in printed_entries(result):
        color, name = result.palette[index], result.names[index]
        stem = f"plate-{index + 1:0{digits}}-{to_hex(color)[1:]}-{safe_name(name)}".rstrip("-")
        plates[f"{stem}.png"] = pngs[index]
    return [(name, sealed(name, png, plates)) for name, png in plates.items()]


def is_untouched_plate(path: Path) -> bool:
    """Whether Fewhue wrote the file under this name, and nobody has changed it."""
    return not path.is_symlink() and read_seal(path.name, path.read_bytes()).is_intact


def save_plates(
    result: Result,
    folder: str | os.PathLike[str],
    *,
    paper: Paper | None = None,
    keep_enclosed: bool | None = None,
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
    write_plates(without_paper(result, paper, keep_enclosed=keep_enclosed), Path(folder))


def write_plates(result: Result, folder: Path, others: Iterable[tuple[Path, bytes]] = ()) -> None:
    """Replace the folder's plates and write the `others`, all or nothing."""
    files = [(folder / name, png) for name, png in plate_files(result)]
    with holding_folder(folder):
        found = _named_like_plates(folder)
        earlier = [path for path in found if is_untouched_plate(path)]
        # An editor may drop a plate's seal, but the seals of the others still list it.
        listed = {
            tag for path in found for tag in read_seal(path.name, path.read_bytes()).name_tags
        }
        taken = {folded(path.name) for path, _ in files}
        if names := [
            path.name
            for path in sorted(set(folder.iterdir()) - set(earlier))
            if folded(path.name) in taken or (path in found and name_tag(path.name) in listed)
        ]:
            more = f" and {len(names) - _NAMES_SHOWN} more" * (len(names) > _NAMES_SHOWN)
            raise FileExistsError(
                f"{folder} has plates that were changed, or files under the new plates' "
                f"names: {', '.join(names[:_NAMES_SHOWN])}{more}. Nothing was written. "
                "Move them away, or choose another folder."
            )
        write_files([*files, *others], remove=earlier)


def _named_like_plates(folder: Path) -> list[Path]:
    """The files whose names Fewhue could have given."""
    return [
        path
        for path in folder.glob("plate-*.png")
        if _PLATE_NAME.fullmatch(unicodedata.normalize("NFC", path.name)) and path.is_file()
    ]
