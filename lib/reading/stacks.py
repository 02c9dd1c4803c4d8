"""What a microscope's TIFF says of its images, planes and channels."""

import math
import re
from contextlib import suppress
from dataclasses import dataclass
from xml.etree import ElementTree

import numpy as np
from tifffile import TiffFile, TiffPage, TiffPageSeries

from lib.model.picture import ImageError

# Bio-Formats copies a scanner's photos of the glass into an OME file, under these names.
_PHOTO_OF_GLASS = re.compile(r"(label|macro|overview|thumbnail)( image)?", re.IGNORECASE)


@dataclass(frozen=True)
class Place:
    """Where a plane lies in its file. Z and T count from 1, and are None if there is only one."""

    image: str | None = None
    z: int | None = None
    t: int | None = None

    def __str__(self) -> str:
        parts = self.image and f'image "{self.image}"', self.z and f"Z {self.z}"
        return ", ".join(part for part in (*parts, self.t and f"T {self.t}") if part)


@dataclass(frozen=True)
class OmeImage:
    series: TiffPageSeries
    name: str
    pixels: ElementTree.Element


def ome_images(file: TiffFile) -> list[OmeImage]:
    """Those whose pixels are in this file, in its order. Empty for a TIFF of another kind."""
    if not file.is_ome or file.series[0].kind != "ome" or file.pages.first.imagedepth > 1:
        return []
    described = enumerate(ElementTree.fromstring(file.ome_metadata or "").findall("{*}Image"), 1)
    images = []
    for series in file.series:  # tifffile leaves out the images that are in other files.
        for number, image in described:
            pixels = image.find("{*}Pixels")
            if pixels is not None and image.get("Name", "") == series.name:
                images.append(OmeImage(series, series.name or str(number), pixels))
                break
    return [image for image in images if not _PHOTO_OF_GLASS.fullmatch(image.name)] or images


def plane_axes(series: TiffPageSeries) -> dict[str, int]:
    """The length of each axis that planes are counted along, the slowest first."""
    within = "YXS" if "S" in series.axes else "YXC"
    return {a: n for a, n in zip(series.axes, series.shape, strict=True) if a not in within}


def count_planes(series: TiffPageSeries) -> int:
    return math.prod(plane_axes(series).values())


def find_image(images: list[OmeImage], plane: int) -> tuple[OmeImage, int]:
    """Planes are numbered through all the images. This gives one's index within its image."""
    index = plane - 1
    for image in images:
        if index < (count := count_planes(image.series)):
            return image, index
        index -= count
    raise ImageError(f"There is no plane {plane}: the image has {plane - 1 - index}.")


def place_in(series: TiffPageSeries, index: int) -> Place:
    axes = plane_axes(series)
    steps = np.unravel_index(index, tuple(axes.values())) if axes else ()
    at = {axis: int(step) + 1 for axis, step in zip(axes, steps, strict=True)}
    return Place(None, at.get("Z"), at.get("T"))


def channel_names(
    full: TiffPage, image: OmeImage | None, count: int, index: int
) -> tuple[str, ...]:
    """Of the plane at `index`. Empty unless each of its channels has a name."""
    file, names = full.parent, []
    with suppress(ElementTree.ParseError, IndexError):  # The pixels may still be sound.
        if image:
            names = [channel.get("Name") for channel in image.pixels.findall("{*}Channel")]
        elif full.is_qpi:
            texts = (file.pages[at].aspage().description for at in range(count))
            names = [ElementTree.fromstring(text).findtext("Name") for text in texts]
        elif file.is_imagej:
            names = _imagej_names((file.imagej_metadata or {}).get("Labels", []), count, index)
    found = tuple(name.strip() for name in names if name and name.strip())
    return found if len(found) == len(names) == count else ()


def _imagej_names(labels: list[str] | str, count: int, index: int) -> list[str | None]:
    """ImageJ labels each slice. Bio-Formats's labels, such as "c:1/3 - a.czi", name no channel."""
    own = ([labels] if isinstance(labels, str) else labels)[index * count : (index + 1) * count]
    return [None if re.match(r"c:\d+/\d+", label) else label.partition("\n")[0] for label in own]
