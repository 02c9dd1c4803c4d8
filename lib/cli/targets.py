"""A folder with an output for each image."""

from collections import Counter
from pathlib import Path

from lib.cli.console import complain, explain
from lib.writing.atomic import write_files
from lib.writing.folders import making_folder
from lib.writing.names import folded


def name_targets(images: list[Path], folder: Path, extension: str) -> dict[Path, Path]:
    """Each image's output. Images that share a stem keep their own extensions, as in a.jpg.png."""
    stems = Counter(folded(path.stem) for path in images)
    owners: dict[str, Path] = {}
    targets = {}
    for path in images:
        name = (path.stem if stems[folded(path.stem)] == 1 else path.name) + extension
        if (owner := owners.setdefault(folded(name), path)) != path:
            raise ValueError(
                f"{owner} and {path} would both become {folder / name}. Rename one, or write "
                "them to different folders."
            )
        targets[path] = folder / name
    return targets


def write_target(path: Path, content: bytes) -> bool:
    try:
        with making_folder(path.parent):
            write_files([(path, content)])
    except OSError as error:
        complain(explain(error))
        return False
    return True
