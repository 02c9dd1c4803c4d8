"""`quantize` for several images or a folder."""

import argparse
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any

from lib.animations import visible_pictures
from lib.cli import animated, editing, outputs, printing
from lib.cli.common import check_folder, check_outputs, selection, tell_notes
from lib.cli.console import complain, explain, print_json, print_table, tell
from lib.cli.inputs import find_images, read_in_series
from lib.cli.targets import name_targets, write_target
from lib.model.notes import Note
from lib.model.palette import Palette
from lib.model.picture import ImageError, Picture
from lib.model.settings import Settings
from lib.palettes import losses, writer_for
from lib.quantization.fit import fit_shared_colors
from lib.reading.clips import has_more_frames
from lib.reading.decode import EXTENSIONS
from lib.reading.load import load_image
from lib.reading.series import odd_bands, on_one_scale
from lib.reading.sources import band_count, decoded_bytes
from lib.runtime.batch import map_images
from lib.writing.atomic import write_files
from lib.writing.save import IMAGE_FORMATS, image_notes, result_bytes


@dataclass(frozen=True)
class _Finished:
    """What is kept of an image until it is written: no pixels."""

    content: bytes
    palette: Palette
    notes: list[Note]
    summary: dict[str, Any]


def run(options: argparse.Namespace, settings: Settings) -> int:
    _check_options(options)
    images = find_images(options.images)
    extension = f".{options.format or 'png'}"
    targets = (
        name_targets(list(images.values()), options.output, extension) if options.output else {}
    )
    _check_files(options, list(images.values()), list(targets.values()))
    settings = editing.with_shared_options(options, settings)
    printing.check(options, extension, settings.palette)
    if printing.asks_for_inks(options, extension):
        settings = settings.for_inks()
    count = len(images)
    if options.one_palette and settings.palette is None:
        palette = fit_shared_colors(_readable(options, images, settings, extension), settings)
        settings = replace(settings, palette=palette)

    rows: list[dict[str, Any]] = []
    finish = partial(_finish, options, settings, extension, targets)
    try:
        with closing(map_images(finish, list(images.values()), decoded_bytes)) as outcomes:
            for (name, path), outcome in zip(images.items(), outcomes, strict=True):
                if isinstance(outcome, Exception):
                    complain(f"{path}: {explain(outcome)}")
                    continue
                tell_notes(name, outcome.notes)
                if path in targets and not write_target(targets[path], outcome.content):
                    continue
                output = {"output": str(targets[path])} if targets else {}
                rows.append({"image": str(path)} | output | outcome.summary)
                palette = outcome.palette
    except KeyboardInterrupt:
        tell(f"Stopped after {len(rows)} of {count} images.")
        raise
    if rows and (file := options.save_palette):
        write_files([(file, writer_for(file.suffix)(palette))])
        for loss in losses(palette, file.suffix):
            tell(f"note: {loss}")
    if len(rows) < count:
        complain(f"{count - len(rows)} of {count} images failed.")
    if options.json:
        print_json(rows)
    elif rows:
        print_table(rows)
    return int(len(rows) < count)


def _check_options(options: argparse.Namespace) -> None:
    if options.plates or options.labels or options.films:
        raise ValueError("--films, --plates and --labels take one image, with no folder for -o.")
    is_refitted = options.lock or options.refit
    if is_refitted and (options.one_palette or options.save_palette):
        raise ValueError(
            "--lock and --refit fit each image by itself, so there would be no one palette. "
            "Edit a saved palette, and give it with --palette."
        )
    needs_one = options.save_palette or options.merge or options.names is not None
    if needs_one and not (options.one_palette or options.palette):
        raise ValueError(
            "Each image gets its own palette, so --save-palette, --merge and --names need "
            "--one-palette or --palette."
        )
    if options.format and not options.output:
        raise ValueError("--format needs a folder to write to. Give it with -o.")


def _check_files(options: argparse.Namespace, images: list[Path], targets: list[Path]) -> None:
    paths, folder = list(targets), options.output
    if options.save_palette:
        writer_for(options.save_palette.suffix)
        paths.append(options.save_palette)
    if folder:
        suffix = folder.suffix.lower()
        if (suffix[1:] in EXTENSIONS or suffix in IMAGE_FORMATS) and not folder.is_dir():
            raise ValueError(f"{folder}: -o must name a folder here. --format chooses the format.")
        check_folder(folder)
    inputs = [*images, *(Path(path) for path in (options.palette, options.match) if path)]
    check_outputs(paths, inputs, options.force, folder)


def _readable(
    options: argparse.Namespace, images: dict[str, Path], settings: Settings, extension: str
) -> Iterator[Picture]:
    """The pictures on one scale. A broken file is named, and taken out of `images`."""
    odd = odd_bands([band_count(path) for path in images.values()])
    for place, name in enumerate(list(images)):
        if place in odd:
            complain(f"{images.pop(name)}: {odd[place]}")
    pictures = on_one_scale(
        list(images.values()), partial(read_in_series, asked=selection(options)), settings.scale
    )
    for name in list(images):
        picture = next(pictures)
        if isinstance(picture, Exception):
            complain(f"{images.pop(name)}: {picture}")
        else:
            try:
                is_kept = options.output and has_more_frames(picture)
                clip = animated.kept_clip(options, images[name], extension) if is_kept else None
                yield from visible_pictures(clip) if clip else [picture]
            except ImageError as error:
                complain(f"{images.pop(name)}: {error}")
        del picture  # Otherwise it would stay while the next one is decoded.


def _finish(
    options: argparse.Namespace,
    settings: Settings,
    extension: str,
    targets: dict[Path, Path],
    path: Path,
) -> _Finished:
    if targets and (clip := animated.kept_clip(options, path, extension)):
        redrawn, palette, told = animated.reduce_clip(options, settings, clip, extension)
        told = told if options.json else {"colors": len(palette)}
        return _Finished(redrawn.content, palette, list(redrawn.notes), told)
    asked = selection(options, settings.projection)
    picture = load_image(path, scale=settings.source_scale, **vars(asked))
    animated.check_frames_survive(picture, path, [targets.get(path)])
    result = editing.reduce_picture(options, settings, picture)
    job = printing.Job.of(options, result, extension)
    result, content = job.result, b""
    notes = [*picture.notes, *(Note(each.code, each.text) for each in job.problems or ())]
    if options.output:
        content = result_bytes(job.printed, extension, options.exact_alpha)
        notes += image_notes(result, extension)
    summary: dict[str, Any] = {"colors": len(result.palette)}
    if options.json:
        summary = job.added_to(outputs.summary_of(result))
    elif job.differences:
        summary["largest_difference"] = max(each or 0.0 for each in job.differences)
    return _Finished(content, result.model, notes, summary)
