"""Where `shrink` reads and writes: folders with their subfolders, in place, or through pipes."""

import os
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from lib.cli.common import check_folder, check_outputs
from lib.cli.inputs import images_among
from lib.reading.clips import check_is_no_frame
from lib.reading.decode import EXTENSIONS
from lib.reading.video import is_video
from lib.shrinking.files import FORMATS, OWN_FORMAT, VIDEO_FORMAT
from lib.writing.names import folded

PIPE = Path("-")


@dataclass(frozen=True)
class Job:
    """`format` is what `shrink_bytes` is asked for. If it is open, so is the target's extension."""

    source: Path
    target: Path
    format: str | None

    def target_for(self, is_default_format: bool) -> Path:
        if self.format or self.target == PIPE or not is_default_format:
            return self.target
        return self.target.with_suffix(f".{FORMATS[0]}")


def plan(
    places: list[Path], output: str | None, format: str | None, force: bool, has_fps: bool = False
) -> list[Job]:
    """A job for each image. What would lose a file is refused here, before any work."""
    # With a rate, a folder that is written to one file holds the frames of one clip.
    is_single = len(places) == 1 and (has_fps or places[0] == PIPE or not places[0].is_dir())
    if output == "-" or (output is None and places == [PIPE]):
        if not is_single:
            raise ValueError("Standard output takes one image. Give a folder with -o.")
        return [Job(places[0], PIPE, format)]
    if output is None:
        if not force or format:
            raise ValueError(
                "Say where to write with -o, or shrink the files in place, each in its own "
                "format, with --force."
            )
        jobs = [Job(path, path, OWN_FORMAT) for path, _ in _images(places, None)]
        return list({job.source.resolve(): job for job in jobs}.values())

    target = Path(output)
    suffix = target.suffix[1:].lower()
    if target.is_dir() or output.endswith(("/", os.sep)) or not (suffix and is_single):
        if suffix in EXTENSIONS and not target.is_dir():
            raise ValueError(
                f"{target}: -o must name a folder here. --format chooses the format, "
                "and --fps makes one animation of a folder."
            )
        check_folder(target)
        jobs = _into_folder(list(_images(places, target)), target, format)
        _check_targets(jobs, force)
        return jobs
    if format not in (None, suffix):
        raise ValueError(f"{target} is not a name for --format {format}.")
    check_outputs([target], places, force)
    if places[0].is_dir():
        check_is_no_frame(target, places[0])
    is_in_place = target.resolve() == places[0].resolve()
    return [Job(places[0], target, OWN_FORMAT if is_in_place else suffix)]


def _images(places: list[Path], output: Path | None) -> Iterator[tuple[Path, Path]]:
    """Each image, and its path below the folder that was named."""
    for place in dict.fromkeys(places):
        if place == PIPE:
            raise ValueError("Standard input takes no other images, and a file's name for -o.")
        if not place.is_dir():
            yield place, Path(place.name)
            continue
        if not (found := list(_walk(place, output and output.resolve()))):
            raise ValueError(f"{place}: the folder has no images.")
        yield from ((path, path.relative_to(place)) for path in found)


def _walk(folder: Path, output: Path | None) -> Iterator[Path]:
    """It enters no link, which may loop, and not the output folder, which holds earlier results."""
    entries = sorted(path for path in folder.iterdir() if path.name[0] != ".")
    folders = [path for path in entries if path.is_dir() and not path.is_symlink()]
    yield from images_among(folder, sorted(set(entries) - set(folders)))
    for path in folders:
        if path.resolve() != output:
            yield from _walk(path, output)


def _into_folder(images: list[tuple[Path, Path]], folder: Path, format: str | None) -> list[Job]:
    stems = Counter(folded(str(name.with_suffix(""))) for _, name in images)
    jobs = []
    for path, name in images:
        target, is_shared = folder / name, stems[folded(str(name.with_suffix("")))] > 1
        own = format or (VIDEO_FORMAT if is_video(path) else None)
        if own is None:
            # Pages refer to these files by name, and a.gif must not take the name of a.png.
            is_fixed = is_shared or target.resolve() == path.resolve()
            jobs.append(Job(path, target, OWN_FORMAT if is_fixed else None))
        else:
            is_named = name.suffix.lower() == f".{own}"
            stem = name.name if is_shared and not is_named else name.stem
            jobs.append(Job(path, target.with_name(f"{stem}.{own}"), own))
    return jobs


def _check_targets(jobs: list[Job], force: bool) -> None:
    sources = {job.source.resolve() for job in jobs}
    owners: dict[str, Job] = {}
    for job in jobs:
        for target in (job.target, job.target_for(is_default_format=True)):
            if (owner := owners.setdefault(folded(str(target)), job)) != job:
                raise ValueError(
                    f"{owner.source} and {job.source} would both become {target}. Rename one, "
                    "or write them to different folders."
                )
            if target.resolve() not in sources:
                continue
            if target.resolve() != job.source.resolve():
                raise ValueError(f"{target} is another input. Choose another folder.")
            if not force:
                raise ValueError(
                    f"{target} is an input. Choose another folder, or replace it with --force."
                )
