"""What makes a TIFF a map, and the tags that make it a map of classes."""

# ruff: noqa: PLC0415 (rasterio and tifffile are slow to import.)

import io
import os
from functools import lru_cache
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from lib.model.georeference import Georeference
from lib.reading.failures import decoding

ExtraTag = tuple[Any, Any, Any, Any, bool]  # As tifffile's `extratags` takes them.

_POSITION_TAGS = 33550, 33922, 34264, 34735, 34736, 34737
_GDAL_TAGS = 42112, 42113  # Its metadata, and its no-data value
_NO_DATA_IS_ZERO: ExtraTag = 42113, "s", 0, "0", True
_SIDECARS = ".tfw", ".tifw", ".tiffw", ".wld", ".aux.xml", ".msk"


def is_map(stream: BinaryIO) -> bool:
    """Whether a TIFF has a position, or anything else that GDAL writes in it or beside it."""
    from tifffile import TiffFile

    with decoding():
        stream.seek(0)
        file = TiffFile(stream, _multifile=False)
        if not (pages := [page.aspage() for page in file.pages[:2]]):
            return False
        if any(code in pages[0].tags for code in _POSITION_TAGS + _GDAL_TAGS) or pages[-1].is_mask:
            return True
        # A GIS leaves statistics beside any file that it shows, also a microscope's.
        if pages[0].flags & {"ome", "imagej", "svs", "qpi", "scn", "ndpi", "bif", "philips"}:
            return False
    path = path_of(stream)
    return bool(path and sidecars(path, *_SIDECARS))


def path_of(stream: BinaryIO) -> Path | None:
    """None for bytes and uploads, whose name is no place."""
    is_file = isinstance(stream, io.BufferedReader) and isinstance(stream.name, str)
    return Path(stream.name).absolute() if is_file else None


def sidecars(path: Path, *endings: str) -> list[Path]:
    """A world file's ending replaces the image's, and the others follow it."""
    names = (
        (path.stem if ending[-1] in "wd" else path.name) + spelled
        for ending in endings
        for spelled in (ending, ending.upper())
    )
    return [path.with_name(name) for name in names if os.path.isfile(path.with_name(name))]


@lru_cache(maxsize=4)
def geo_tags(georeference: Georeference | None) -> tuple[ExtraTag, ...]:
    """As GDAL writes them, in a file of one pixel."""
    if georeference is None:
        return ()
    from rasterio import Affine, MemoryFile
    from rasterio.control import GroundControlPoint
    from rasterio.crs import CRS
    from tifffile import TiffFile

    place: dict[str, Any] = {"gcps": [GroundControlPoint(*p) for p in georeference.control_points]}
    if georeference.transform:
        place = {"transform": Affine(*georeference.transform)}
    system = CRS.from_wkt(georeference.system) if georeference.system else CRS()
    with MemoryFile() as memory:
        memory.open("GTiff", 1, 1, 1, system, dtype="uint8", **place).close()
        with TiffFile(io.BytesIO(memory.read())) as file:
            tags = [tag for tag in file.pages.first.tags if tag.code in _POSITION_TAGS]
            return tuple(tag.astuple() for tag in tags)


def palette_options(colors: np.ndarray) -> dict[str, Any]:
    """tifffile's options for bytes that are indices into (K, 3) uint8 colors."""
    # White is 65535 in a color map. Pillow writes 255 * 256, which others read as 254.
    colormap = np.zeros((3, 256), np.uint16)
    colormap[:, : len(colors)] = colors.T.astype(np.uint16) * 257
    return {"photometric": "palette", "colormap": colormap}


def label_options(colors: np.ndarray, georeference: Georeference | None) -> dict[str, Any]:
    """tifffile's options for class numbers from 1, with 0 as no data.

    256 classes need 16 bits. They get no color table, with which Pillow could not open the file.
    """
    tags = {"extratags": [*geo_tags(georeference), _NO_DATA_IS_ZERO]}
    if len(colors) > 255:
        return tags | {"photometric": "minisblack"}
    return tags | palette_options(np.pad(colors, ((1, 0), (0, 0))))
