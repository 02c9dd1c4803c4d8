"""Finding and reading the images of a command that takes several."""

import glob
import os
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from lib.cli.console import tell
from lib.model.arguments import Scale
from lib.model.picture import Picture, as_picture
from lib.reading.bands import WHOLE, Selection
from lib.reading.decode import EXTENSIONS
from lib.reading.load import load_image
from lib.reading.series import distinct_names
from lib.reading.sources import decoded_bytes
from lib.runtime.progress import report


def read_in_series(path: Path, scale: Scale | None, asked: Selection = WHOLE) -> Picture:
    report(f"Reading {path.name}")
    return as_picture(load_image(path, scale=scale, **vars(asked)))


def expanded(places: list[Path]) -> list[Path]:
    """Windows leaves a pattern such as *.tif to the program. One that matches nothing stays."""
    found: list[Path] = []
    for place in places:
        pattern = str(place).replace("[", "[[]")  # Windows has no such classes of letters.
        matches = [] if os.path.exists(place) else sorted(glob.glob(pattern))
        found += [Path(match) for match in matches] or [place]
    return found


def find_images(places: list[Path], recursive: bool = False) -> dict[str, Path]:
    """By name, in name order. Files that share a name are called by their paths."""
    paths: list[Path] = []
    for place in expanded(places):
        if not place.is_dir():
            paths.append(place)
            continue
        files = list(files_in(place, recursive))
        if not (images := images_among(place, files)):
            raise ValueError(f"{place}: the folder has no images.")
        paths += images
    unique = {path.parent.resolve() / path.name: path for path in paths}.values()
    names = Counter(path.name for path in unique)
    ordered = sorted(unique, key=lambda path: (path.parent.parts * recursive, path.name, str(path)))
    shown = [path.name if names[path.name] == 1 else path.as_posix() for path in ordered]
    return dict(zip(distinct_names(shown), ordered, strict=True))


def files_in(folder: Path, recursive: bool, above: tuple[Path, ...] = ()) -> Iterator[Path]:
    """Nothing hidden. A link that leads back to a folder `above` is not followed."""
    above = (*above, folder.resolve())
    for path in folder.iterdir():
        if path.name[0] == ".":
            continue
        if not path.is_dir():
            yield path
        elif recursive and path.resolve() not in above:
            yield from files_in(path, recursive, above)


def folders_of(paths: list[Path], places: list[Path]) -> dict[Path, Path]:
    """Each file's folder, from the innermost one that holds all the places."""
    folders = [os.path.abspath(p if p.is_dir() else p.parent) for p in expanded(places)]
    root = os.path.commonpath(folders)
    return {path: Path(os.path.relpath(path.parent, root)) for path in paths}


def images_among(place: Path, files: list[Path]) -> list[Path]:
    """The other files of the folder are named in a note."""
    images = [path for path in files if is_image(path)]
    if skipped := sorted(path.name for path in set(files) - set(images)):
        count = f"{len(skipped)} file{'s' * (len(skipped) > 1)}"
        tell(f"note: {place}: skipped {count} of other kinds: {', '.join(skipped)}")
    return images


def is_image(path: Path) -> bool:
    """By its name, so that a broken image is reported; or else by its content."""
    return path.suffix[1:].lower() in EXTENSIONS or decoded_bytes(path) > 0
