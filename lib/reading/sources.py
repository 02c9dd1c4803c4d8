"""Opening a file as a source: whole if it is small, and by blocks if it is a large TIFF."""

from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from lib.model.arguments import Scale
from lib.model.picture import ImageError, as_picture
from lib.reading.bands import WHOLE, Selection
from lib.reading.blocks import Source
from lib.reading.decode import TIFF_SIGNATURES
from lib.reading.limits import pixel_limit
from lib.reading.load import count_pixels, load_image
from lib.reading.readers import Reader, open_reader
from lib.reading.slide import obstacle_in, open_slide
from lib.runtime.batch import BYTES_AT_ONCE


def open_source(
    path: Path,
    scale: Scale | None = None,
    asked: Selection = WHOLE,
    needs_whole: str | None = None,
    any_level: bool = False,
) -> Source:
    """`needs_whole` names what was asked that cannot be done by blocks.

    With that, a large TIFF is read whole if it is within the limits, and else refused by name.
    """
    if (image := _tiff(path, asked.plane)) and _is_large(image):
        if not (needs_whole := needs_whole or obstacle_in(path, asked)):
            return open_slide(path, scale, asked)
        if not image.fits(limit := pixel_limit()):
            height, width = image.shape
            size = f"over the limit of {limit / 1e6:g} megapixels"
            raise ImageError(
                f"The image has {width} × {height} pixels, "
                f"{size if height * width > limit else f'each of {image.pixel_bytes} bytes'}, "
                f"so it is read by tiles. That cannot be done with {needs_whole}."
            )
    return as_picture(load_image(path, scale=scale, any_level=any_level, **vars(asked)))


def has_blocks(path: Path) -> bool:
    return bool((image := _tiff(path)) and _is_large(image))


def decoded_bytes(path: Path) -> int:
    """From the header. It is 0 for a broken file, and for a pipe, which can be read only once."""
    if image := _tiff(path):
        return max(image.size, 2 * BYTES_AT_ONCE * _is_large(image))
    with suppress(ImageError):
        return 3 * count_pixels(path, pixel_limit()) if path.is_file() else 0
    return 0


def band_count(path: Path) -> int | None:
    """From the header and one pixel. A color image counts none, and a broken one gives None."""
    if _tiff(path) is None:
        return 0 if decoded_bytes(path) else None
    with suppress(ImageError), path.open("rb") as stream:
        raster = open_reader(stream).read((slice(0, 1), slice(0, 1)))[0]
        return raster.samples.shape[2] * (raster.model == "bands")
    return None


@dataclass(frozen=True)
class Plane:
    """One image of a file. A `number`, from 1, is given only where all of them are wanted."""

    path: Path
    number: int | None = None

    @classmethod
    def all_in(cls, path: Path) -> list["Plane"]:
        count = image.tags.planes if (image := _tiff(path)) else 1
        return [cls(path, number) for number in range(1, count + 1)]

    def cells(self) -> dict[str, str | int | None]:
        """For a table: its number, and the name of its image or well, its Z and its T if stated."""
        if self.number is None:
            return {}
        place = getattr(_tiff(self.path, self.number), "place", None)
        return {"plane": self.number} | {
            key: getattr(place, key, None) for key in ("image", "z", "t")
        }


def _is_large(image: Reader) -> bool:
    return image.size > BYTES_AT_ONCE or not image.fits(pixel_limit())


def _tiff(path: Path, plane: int | None = None) -> Reader | None:
    """Its header. None also for a file that cannot be read, which `load_image` explains."""
    with suppress(ImageError, OSError):
        if path.is_file():
            with path.open("rb") as stream:
                if stream.read(4).startswith(TIFF_SIGNATURES):
                    return open_reader(stream, plane)
    return None
