"""The resolution that a file states."""

from typing import Any

from PIL import ExifTags, Image

_INCHES_PER_UNIT = {2: 1.0, 3: 1 / 2.54}  # TIFF's and EXIF's ResolutionUnit


def dots_per_inch(across: Any, down: Any, unit: Any = None) -> tuple[float, float] | None:
    """From the values of TIFF's three tags, any of which may be missing or nonsense."""
    try:
        inches = _INCHES_PER_UNIT[2 if unit is None else unit]
        dpi = float(across) / inches, float(across if down is None else down) / inches
    except (KeyError, TypeError, ValueError):
        return None
    # Programs that know no resolution write 0 or 1.
    return dpi if all(0 < value < 1e7 for value in dpi) and dpi != (1, 1) else None


def stated_dpi(image: Image.Image, exif: Image.Exif) -> tuple[float, float] | None:
    # Pillow makes up 1 dpi for a TIFF, and 72 for a JPEG whose own header has no unit.
    is_jpeg = image.format in ("JPEG", "MPO")
    made_up = image.format == "TIFF" or (is_jpeg and image.info.get("jfif_unit") not in (1, 2))
    if not made_up and image.info.get("dpi") and (dpi := dots_per_inch(*image.info["dpi"])):
        return dpi
    tag = ExifTags.Base
    return dots_per_inch(*map(exif.get, (tag.XResolution, tag.YResolution, tag.ResolutionUnit)))
