"""Measuring many images with the same classes, and the tables that they make."""

import csv
import io
from codecs import BOM_UTF8
from collections.abc import Generator, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import groupby
from pathlib import Path

from lib.learning.references import References
from lib.mapping.analysis import Analysis
from lib.measuring.areas import MEAN_OF, ROI, SUM_OF, Row, one_table, with_names
from lib.measuring.drift import FLAG
from lib.measuring.measurement import Measurement
from lib.measuring.object_table import with_class_names
from lib.measuring.objects import ObjectOptions
from lib.measuring.rois import Rois, as_rois
from lib.model.arguments import Scale
from lib.model.palette import Palette
from lib.model.picture import ImageError
from lib.model.settings import Settings
from lib.reading.bands import WHOLE, Selection
from lib.reading.blocks import Source
from lib.reading.channels import Channels
from lib.reading.series import on_one_scale
from lib.reading.sources import Plane, decoded_bytes, has_blocks, open_source
from lib.runtime.batch import Failure
from lib.runtime.scheduling import schedule_files
from lib.workflow import measure_image, needs_whole
from lib.writing.tables import csv_bytes

NOT_MEASURED = "not measured"
_NO_NUMBERS: Row = dict.fromkeys(("class", "hex", "pixels", "percent", "regions"))


@dataclass(frozen=True)
class Measurer:
    """What is measured of each file. It can be pickled for a cluster, and it writes nothing.

    `rois` serve all images, or are the file of each. The rest is as in `measure_image`.
    """

    palette: Palette
    objects: ObjectOptions | None = None
    draws: bool = False
    references: References | None = None
    asked: Selection = WHOLE
    rois: Rois | Mapping[Path, Path] | None = None
    percent_of: tuple[int, ...] = ()
    channels: bool = False
    outlines: bool = False

    def measure(self, path: Path) -> Measurement:
        return self._measure(Plane(path), self._open(Plane(path), self.palette.scale))

    def measure_all(self, planes: Sequence[Plane]) -> Generator[Measurement | Failure, None, None]:
        """In order, on all cores, and on one scale."""
        size, by_blocks = cache(decoded_bytes), cache(has_blocks)
        run = partial(
            schedule_files,
            size=lambda plane: size(plane.path),
            has_blocks=lambda plane: by_blocks(plane.path),
        )
        return on_one_scale(planes, self._open, self.palette.scale, self._measure, run)

    def _open(self, plane: Plane, scale: Scale | None) -> Source:
        whole = "--overlays" if self.draws else "--reference" if self.references else None
        whole = whole or needs_whole(Settings("segment", palette=self.palette))
        number = plane.number or self.asked.plane
        asked = replace(self.asked, plane=number, projection=self.palette.projection)
        return open_source(plane.path, scale, asked, whole)

    def _rois_of(self, path: Path) -> Rois | None:
        if not isinstance(self.rois, Mapping):
            return self.rois
        if path not in self.rois:
            raise ImageError("No file of regions is named after it.")
        return as_rois(self.rois[path])

    def _measure(self, plane: Plane, source: Source) -> Measurement:
        path, analysis = plane.path, Analysis(source)
        return measure_image(
            analysis,
            self.palette,
            objects=self.objects,
            draws=self.draws,
            reference=self.references.of(path, analysis.picture) if self.references else None,
            regions=self._rois_of(path),
            percent_of=self.percent_of,
            channels=Channels(path, plane.number or self.asked.plane) if self.channels else None,
            outlines=self.outlines,
        )


@dataclass
class BatchTable:
    """The tables of areas and of objects, to which each image is added under its name.

    Attributes
    ----------
    palette : it names the classes
    pixel_size, unit : the user's, as `measure` takes them
    images : the rows of each image that was measured, or of each of its regions of interest
    first_rows : one for each image
    missing : why each of the others was not
    """

    palette: Palette
    pixel_size: float | None = None
    unit: str | None = None
    images: list[list[Row]] = field(default_factory=list)
    missing: dict[str, str] = field(default_factory=dict)
    first_rows: list[Row] = field(default_factory=list)
    _failures: list[Row] = field(default_factory=list)
    # Lines of CSV under each header in turn. As rows, a million objects take a gigabyte.
    _objects: list[tuple[list[str], bytearray]] = field(default_factory=list)

    def add(self, name: str, found: Measurement, place: Row | None = None) -> None:
        """`place` has the cells that say where the image is, such as its folder and plane."""
        rows = with_names(found.areas(self.pixel_size, self.unit), self.palette)
        regions = groupby(rows, lambda row: row.get(ROI))
        own = [[{"file": name} | row | (place or {}) for row in some] for _, some in regions]
        self.images += own
        self.first_rows.append(own[0][0])

    def add_failure(self, name: str, why: str, place: Row | None = None) -> None:
        self._failures.append(_failure(name, why) | (place or {}))

    def object_rows(self, name: str, found: Measurement, place: Row | None = None) -> list[Row]:
        rows = with_class_names(found.sized_objects(self.pixel_size, self.unit), self.palette.names)
        rows = [{"file": name} | row | (place or {}) for row in rows]
        if place and rows and (columns := _channels_last(rows[0])) != list(rows[0]):
            return [{column: row[column] for column in columns} for row in rows]
        return rows

    def add_objects(self, name: str, found: Measurement, place: Row | None = None) -> None:
        if rows := self.object_rows(name, found, place):
            if not self._objects or self._objects[-1][0] != list(rows[0]):
                self._objects.append((list(rows[0]), bytearray()))
            header = BOM_UTF8 + _lines([rows[0]])
            self._objects[-1][1].extend(csv_bytes(rows).removeprefix(header))

    def rows(self) -> list[Row]:
        return one_table([row for image in self.images for row in image])

    def flagged(self) -> list[Row]:
        """The first row of each image that has a flag."""
        return [row for row in self.first_rows if row[FLAG]]

    def areas_csv(self) -> bytes:
        """It ends with a row for each missing image, with the reason and no numbers."""
        missing = [_failure(name, why) for name, why in sorted(self.missing.items())]
        return csv_bytes(one_table(self.rows() + missing + self._failures))

    def objects_csv(self) -> bytes:
        """Images that name their channels differently leave each other's columns empty."""
        every = list(dict.fromkeys(column for columns, _ in self._objects for column in columns))
        parts = [BOM_UTF8 + _lines([every or ["file", "class", "object"]])]
        for columns, lines in self._objects:
            if columns == every:
                parts.append(bytes(lines))
                continue
            rows = csv.DictReader(io.StringIO(lines.decode(), newline=""), columns)
            parts.append(_lines([row.get(column, "") for column in every] for row in rows))
        return b"".join(parts)


def _failure(name: str, why: str) -> Row:
    return _NO_NUMBERS | {"file": name, FLAG: NOT_MEASURED, "notes": why}


def _channels_last(row: Row) -> list[str]:
    return sorted(row, key=lambda column: column.startswith((MEAN_OF, SUM_OF)))


def _lines(rows: Iterable[Iterable[str]]) -> bytes:
    text = io.StringIO()
    csv.writer(text).writerows(rows)
    return text.getvalue().encode(errors="replace")
