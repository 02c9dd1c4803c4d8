"""The size of a pixel, where a microscope's or a scanner's TIFF states it."""

import re
from contextlib import suppress
from xml.etree import ElementTree

from tifffile import TiffPage

from lib.model.pixel_size import PixelSize
from lib.reading.stacks import OmeImage

_SCANNERS = re.compile(r"Hamamatsu|NDP\.|PerkinElmer-QPI|Leica SCN|Ventana|3DHISTECH|Huron", re.I)
_MICROMETERS_PER_UNIT = {2: 25400, 3: 10000}  # ResolutionUnit's inch and centimeter
_CENTIMETER = 3
_FINEST_PRINT = 1.5  # In µm. It is 17,000 dpi, which no platesetter reaches.


def stated_pixel_size(page: TiffPage, image: OmeImage | None = None) -> PixelSize | None:
    """In µm. None if the file states none, or nonsense."""
    for read in lambda _: _ome(image), _imagej, _aperio, _leica, _resolution:
        # The pixels may be sound although their description is not.
        with suppress(LookupError, TypeError, ValueError, ArithmeticError, ElementTree.ParseError):
            if size := read(page):
                return size
    return None


def _in_micrometers(width: float, unit: str, height: float, height_unit: str) -> PixelSize:
    across = PixelSize(width, width, unit).to("µm")
    down = PixelSize(height, height, height_unit).to("µm")
    return PixelSize(across.width, down.height, "µm")


def _ome(image: OmeImage | None) -> PixelSize | None:
    if image is None:
        return None
    stated = image.pixels.attrib
    width, unit = float(stated["PhysicalSizeX"]), stated.get("PhysicalSizeXUnit", "µm")
    if "PhysicalSizeY" not in stated:
        return _in_micrometers(width, unit, width, unit)
    height = float(stated["PhysicalSizeY"])
    return _in_micrometers(width, unit, height, stated.get("PhysicalSizeYUnit", "µm"))


def _imagej(page: TiffPage) -> PixelSize | None:
    """Inches are not taken, because ImageJ writes them for any picture that came with a dpi."""
    if not page.is_imagej:
        return None
    text = page.description.replace("\\u00B5", "µ").replace("\\u00b5", "µ")
    stated = dict(re.findall(r"^(\w+)=(.*)$", text, re.MULTILINE))
    across, down = page.tags["XResolution"].value, page.tags["YResolution"].value
    unit = stated["unit"]
    return _in_micrometers(
        across[1] / across[0], unit, down[1] / down[0], stated.get("yunit", unit)
    )


def _aperio(page: TiffPage) -> PixelSize | None:
    found = re.search(r"\|\s*MPP\s*=([^|;]+)", page.description)
    if not (found and page.description.startswith("Aperio")):
        return None
    side = float(found[1].replace(",", "."))
    return PixelSize(side, side, "µm")


def _leica(page: TiffPage) -> PixelSize | None:
    """Each image states its extent in nm. The scan is the finest of them."""
    if not page.is_scn:
        return None
    sizes = []
    for image in ElementTree.fromstring(page.description).findall(".//{*}image"):
        view, pixels = (image.findall("{*}" + name)[0].attrib for name in ("view", "pixels"))
        width, height = (float(view[side]) / float(pixels[side]) for side in ("sizeX", "sizeY"))
        sizes.append(_in_micrometers(width, "nm", height, "nm"))
    return min(sizes, key=lambda size: size.area)


def _resolution(page: TiffPage) -> PixelSize | None:
    """The tags for a printer's dpi, if a scanner filled them or no printer could have."""
    unit = page.tags["ResolutionUnit"].value
    pairs = page.tags["XResolution"].value, page.tags["YResolution"].value
    width, height = (_MICROMETERS_PER_UNIT[unit] * length / count for count, length in pairs)
    is_scanners = _SCANNERS.search(f"{page.tags.valueof('Make')} {page.software}")
    if (is_scanners and unit == _CENTIMETER) or max(width, height) < _FINEST_PRINT:
        return PixelSize(width, height, "µm")
    return None
