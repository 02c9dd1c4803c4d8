"""A project as a ZIP. Its names only look up members, and nothing is unpacked to a folder."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Callable
from dataclasses import asdict, replace
from functools import partial
from pathlib import PurePosixPath
from typing import Any, BinaryIO

from lib.color.srgb import to_hex
from lib.learning.strokes import (
    ERASER,
    MAX_CLASSES,
    Mask,
    PaintedClass,
    Painting,
    Stroke,
    marks_png,
    numbered_marks,
)
from lib.model.arguments import check_whole
from lib.model.palette_json import from_record, to_record
from lib.model.picture import ImageError
from lib.projects.project import Learning, Project, ProjectImage
from lib.reading.bands import Selection
from lib.reading.load import count_pixels
from lib.writing.names import safe_name

FORMAT, VERSION = "fewhue-project", 1
MOST_IMAGES = 2000
LOCAL_BYTES = 4 * 10**9
_INDEX, _PALETTE = "project.json", "palette.json"
_MOST_JSON_BYTES = 8 * 10**6  # A million points of strokes.
_FARTHEST = 2**20  # Of a stroke's points, which may lie off the image.
_WIDEST = 2**14
_MALFORMED = (
    zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, LookupError, TypeError, ValueError,
    AttributeError, OverflowError,
)  # fmt: skip


class ProjectError(ImageError):
    """The file is no project that can be opened."""


def is_zip(data: bytes) -> bool:
    return data.startswith((b"PK\x03\x04", b"PK\x05\x06"))


def project_zip(project: Project, shape_of: Callable[[ProjectImage], tuple[int, int]]) -> bytes:
    """`shape_of` gives a marked image's height and width."""
    painting, stream, entries = project.painting, io.BytesIO(), []
    marked = project.marked_images
    with zipfile.ZipFile(stream, "w") as archive:

        def add(name: str, data: bytes | str) -> str:
            member = zipfile.ZipInfo(name)  # It has no date, so the same work gives the same file.
            member.external_attr = 0o644 << 16
            archive.writestr(member, data, zipfile.ZIP_DEFLATED, 1)
            return name

        for number, image in enumerate(project.images, 1):
            path = PurePosixPath(image.name)
            stem = f"{number}-{safe_name(path.stem)}"
            file = f"{stem}.{safe_name(path.suffix)}".rstrip(".")
            entry: dict[str, Any] = {
                "name": image.name,
                "file": add(f"{'batch' if image.is_in_batch else 'images'}/{file}", image.read()),
                "pixels": image.pixels,
                "bands": image.selection.bands,
                "plane": image.selection.plane,
                "batch": image.is_in_batch,
            }
            if image in marked:
                strokes, mask = painting.on(image.digest)
                marks = numbered_marks(shape_of(image), painting.marks, strokes, mask)
                entry["marks"] = add(f"marks/{stem}.png", marks_png(marks))
                if mask and mask.read:
                    file = add(f"masks/{stem}.png", mask.read())
                    entry["mask"] = {"file": file, "marks": mask.marks}
            entries.append(entry)
        places = {image.digest: project.images.index(image) for image in marked}
        index = {
            "format": FORMAT,
            "version": VERSION,
            "images": entries,
            "classes": [
                asdict(entry) | {"color": entry.color and to_hex(entry.color)}
                for entry in painting.classes
            ],
            "masked": [places[mask.image] for mask in painting.masks if mask.image in places],
            "strokes": [
                vars(stroke) | {"image": places[stroke.image]}
                for stroke in painting.strokes
                if stroke.image in places
            ],
            "learning": asdict(project.learning),
            "workspace": project.workspace,
        }
        add(_INDEX, json.dumps(index, ensure_ascii=False))
        if project.palette:
            add(_PALETTE, json.dumps(to_record(project.palette), indent=2, ensure_ascii=False))
    return stream.getvalue()


def read_project(file: str | os.PathLike[str] | BinaryIO, most_bytes: int = LOCAL_BYTES) -> Project:
    """`most_bytes` limits the unpacked size. Images are unpacked when they are read."""
    try:
        with zipfile.ZipFile(file) as archive:
            members = {member.filename: member for member in archive.infolist()}
            _check_size(sum(member.file_size for member in archive.infolist()), most_bytes)
        return _parsed(file, members, most_bytes)
    except ProjectError:
        raise
    except OSError as error:
        raise ProjectError(f"The project cannot be opened: {error.strerror}.") from error
    except _MALFORMED as error:
        raise ProjectError(f"The project is damaged: {error}") from error


def _check_size(size: int, most_bytes: int) -> None:
    if size > most_bytes:
        raise ProjectError(
            f"It unpacks to {size / 1e6:,.1f} MB, and the limit is {most_bytes / 1e6:,.0f} MB."
        )


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    # Only these methods, and only a read of a given size, stop at the size that the ZIP states.
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ProjectError("The ZIP is packed by another method than Deflate.")
    with archive.open(member.filename) as stream:
        return stream.read(member.file_size)


def _read(file: str | os.PathLike[str] | BinaryIO, member: zipfile.ZipInfo) -> bytes:
    with zipfile.ZipFile(file) as archive:
        return _unpack(archive, member)


def _parsed(
    file: str | os.PathLike[str] | BinaryIO, members: dict[str, zipfile.ZipInfo], most_bytes: int
) -> Project:
    # A project that was unpacked and packed again usually lies in a folder.
    indexes = [name for name in members if name.rpartition("/")[2] == _INDEX]
    if not indexes:
        raise ProjectError(f"The ZIP is not a Fewhue project: it has no {_INDEX}.")
    folder = min(indexes, key=len).removesuffix(_INDEX)

    def member(name: str) -> Callable[[], bytes]:
        if folder + name not in members:
            raise ProjectError(f"The project lacks its file {name!r}.")
        return partial(_read, file, members[folder + name])

    def record(name: str) -> Any:
        _check_size(members[folder + name].file_size, _MOST_JSON_BYTES)
        return json.loads(member(name)())

    index = record(_INDEX)
    if index.get("format") != FORMAT:
        raise ProjectError("The ZIP is not a Fewhue project.")
    if check_whole("version", index["version"], 1, 10**6) > VERSION:
        raise ProjectError("A newer version of Fewhue saved this project. Upgrade to open it.")
    entries = index["images"]
    check_whole("The number of images", len(entries), 1, MOST_IMAGES)
    # One member may be named many times, and counts each time.
    names = [part["file"] for entry in entries for part in (entry, entry.get("mask")) if part]
    sizes = (members[folder + name].file_size for name in names if folder + name in members)
    _check_size(sum(sizes), most_bytes)
    images = tuple(_image(entry, member(entry["file"])) for entry in entries)

    classes = tuple(PaintedClass(**fields) for fields in index["classes"])
    marks = [check_whole("A mark", entry.mark, 1, MAX_CLASSES) for entry in classes]
    if len(set(marks)) < len(marks):
        raise ValueError("Two classes have one mark.")
    masks = []
    for place in index["masked"][: len(images)]:
        if fields := entries[place].get("mask"):
            read, image = member(fields["file"]), images[place]
            count_pixels(read(), image.pixels)
            masks.append(Mask(image.digest, _digest(read), fields["marks"], read))
    strokes = [_stroke(Stroke(**fields), images) for fields in index["strokes"]]
    used = {stroke.mark for stroke in strokes}.union(*(mask.marks for mask in masks))
    if not used <= {ERASER, *marks} or not all(type(mark) is int for mark in used):
        raise ValueError("A mark belongs to no class.")
    return Project(
        images,
        Painting(classes, tuple(strokes), tuple(masks)),
        Learning(**index["learning"]),
        from_record(record(_PALETTE)) if folder + _PALETTE in members else None,
        dict(index.get("workspace", {})),
    )


def _digest(read: Callable[[], bytes]) -> str:
    return hashlib.sha256(read()).hexdigest()


def _image(entry: dict[str, Any], read: Callable[[], bytes]) -> ProjectImage:
    return ProjectImage(
        str(entry["name"])[:255],
        read,
        _digest(read),
        check_whole("pixels", entry["pixels"], 1, 2**40),
        Selection(entry["bands"], entry["plane"]),
        bool(entry["batch"]),
    )


def _stroke(stroke: Stroke, images: tuple[ProjectImage, ...]) -> Stroke:
    check_whole("A stroke's width", stroke.width, 1, _WIDEST)
    if not stroke.path or len(stroke.path) % 2:
        raise ValueError("A stroke's path is not pairs of numbers.")
    for number in stroke.path:
        check_whole("A stroke's coordinate", number, -_FARTHEST, _FARTHEST)
    place = check_whole("A stroke's image", stroke.image, 0, len(images) - 1)
    return replace(stroke, image=images[place].digest)
