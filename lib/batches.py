"""Measuring many images with the same classes, and the tables that they make."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import groupby
from pathlib import Path

from lib.learning.references import References
from lib.mapping.analysis import Analysis
from lib.measuring.areas import ROI, Row, one_table, with_names
from lib.measuring.drift import FLAG
from lib.measuring.measurement import Measurement
from lib.measuring.object_table import with_class_names
from lib.measuring.objects import ObjectOptions
from lib.model.arguments import Scale
from lib.model.palette import Palette
from lib.model.settings import Settings
from lib.reading.bands import WHOLE, Selection
from lib.reading.blocks import Source
from lib.reading.series import on_one_scale
from lib.reading.sources import decoded_bytes, has_blocks, open_source
from lib.runtime.batch import Failure
from lib.runtime.scheduling import schedule_files
from lib.workflow import measure_image, needs_whole
from lib.writing.tables import csv_bytes

NOT_MEASURED = "not measured"
_NO_NUMBERS: Row = dict.fromkeys(("class", "hex", "pixels", "percent", "regions"))


@dataclass(frozen=True)
class Measurer:
    """What is measured of each file. It can be pickled for a cluster, and it writes nothing."""

    palette: Palette
    objects: ObjectOptions | None = None
    draws: bool = False
    references: References | None = None
    asked: Selection = WHOLE

    def measure(self, path: Path) -> Measurement:
        return self._measure(path, self._open(path, self.palette.scale))

    def measure_all(self, paths: Sequence[Path]) -> Generator[Measurement | Failure, None, None]:
        """In order, on all cores, and on one scale."""
        run = partial(schedule_files, size=decoded_bytes, has_blocks=has_blocks)
        return on_one_scale(paths, self._open, self.palette.scale, self._measure, run)

    def _open(self, path: Path, scale: Scale | None) -> Source:
        whole = "--overlays" if self.draws else "--reference" if self.references else None
        whole = whole or needs_whole(Settings("segment", palette=self.palette))
        asked = replace(self.asked, projection=self.palette.projection)
        return open_source(path, scale, asked, whole)

    def _measure(self, path: Path, source: Source) -> Measurement:
        position = source.stated.georeference
        return measure_image(
            Analysis(source),
            self.palette,
            objects=self.objects,
            overlay_side=max(source.shape) if self.draws else None,
            reference=self.references.of(path, position) if self.references else None,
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
    _objects: bytearray = field(default_factory=bytearray)  # As rows, a million take a gigabyte.

    def add(self, name: str, found: Measurement) -> None:
        rows = with_names(found.areas(self.pixel_size, self.unit), self.palette)
        regions = groupby(rows, lambda row: row.get(ROI))
        own = [[{"file": name} | row for row in some] for _, some in regions]
        self.images += own
        self.first_rows.append(own[0][0])

    def add_objects(self, name: str, found: Measurement) -> None:
        names = [swatch.name for swatch in self.palette.swatches]
        if rows := with_class_names(found.sized_objects(self.pixel_size, self.unit), names):
            lines = csv_bytes([{"file": name} | row for row in rows])
            self._objects += lines.partition(b"\n")[2] if self._objects else lines

    def rows(self) -> list[Row]:
        return one_table([row for image in self.images for row in image])

    def flagged(self) -> list[Row]:
        """The first row of each image that has a flag."""
        return [row for row in self.first_rows if row[FLAG]]

    def areas_csv(self) -> bytes:
        """It ends with a row for each missing image, with the reason and no numbers."""
        missing = sorted(self.missing.items())
        more = [{"file": name, FLAG: NOT_MEASURED, "notes": why} for name, why in missing]
        return csv_bytes(one_table(self.rows() + [_NO_NUMBERS | row for row in more]))

    def objects_csv(self) -> bytes:
        return bytes(self._objects) or "\ufefffile,class,object\r\n".encode()
