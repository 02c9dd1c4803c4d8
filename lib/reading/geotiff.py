"""The tags that place a TIFF on a map, and those that make it a map of classes."""

from typing import TYPE_CHECKING, Any

import numpy as np

from lib.model.georeference import Georeference

if TYPE_CHECKING:
    from tifffile import TiffPage

ExtraTag = tuple[int, str, int, Any, bool]  # As tifffile's `extratags` takes them.

# Each field's tag, its type, and the size of the groups that its values come in.
_TAGS = {
    "keys": (34735, "H", 4),
    "numbers": (34736, "d", 1),
    "text": (34737, "s", 1),
    "pixel_scale": (33550, "d", 3),
    "tie_points": (33922, "d", 6),
    "matrix": (34264, "d", 16),
}
_NO_DATA_IS_ZERO: ExtraTag = 42113, "s", 0, "0", True  # GDAL_NODATA


def stated_georeference(page: "TiffPage") -> Georeference | None:
    """None if the page has no position, or a damaged one. A camera's GPS tags are not read."""
    fields: dict[str, Any] = {}
    try:
        for name, (code, kind, group) in _TAGS.items():
            if (tag := page.tags.get(code)) is None:
                continue
            if kind == "s":  # The keys point into the text by bytes, so it stays undecoded.
                fields[name] = bytes(tag.astuple()[3])
            else:
                values = np.array(tag.value).astype(kind).reshape(-1, group)
                fields[name] = tuple(values.ravel().tolist())
    except (TypeError, ValueError):
        return None
    found = Georeference(**fields)
    return found if found.tie_points or found.matrix else None


def geo_tags(georeference: Georeference | None) -> list[ExtraTag]:
    return [
        (code, kind, len(values), values, True)
        for name, (code, kind, _) in _TAGS.items()
        if (values := getattr(georeference, name, None))
    ]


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
