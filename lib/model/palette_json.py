"""Fewhue's own palette file. Every later release must open what this one writes."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

from lib.color.notation import munsell_notation
from lib.model.arguments import check_scale
from lib.model.network import Network
from lib.model.palette import Palette, PaletteError, Swatch, as_color
from lib.model.pixel_size import PixelSize
from lib.model.press import Press
from lib.model.projection import Projection

FORMAT = "fewhue-palette"
VERSION = 3
_NUMBER = int | float
# The palette's settings, in the file's order, and the JSON type of each.
_FIELDS: dict[str, Any] = {"space": str, "kind": str, "scale": list, "max_distance": _NUMBER}
_FIELDS |= {"despeckle": int, "dither": str, "strength": _NUMBER, "adjustment": str}
_FIELDS |= {"pixel_size": _NUMBER, "unit": str, "spread": _NUMBER, "gamut": list}
_FIELDS |= {"projection": dict, "reach": list}
_PRESS_FIELDS = dict.fromkeys(("width", "trap", "choke"), str) | dict.fromkeys(
    ("keep_enclosed", "mirror", "underbase"), bool
)


def write(palette: Palette) -> bytes:
    record = to_record(palette, munsell_notation(palette.colors))
    return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode()


def to_record(palette: Palette, notations: Sequence[str] = ()) -> dict[str, Any]:
    """The Munsell `notations` are for people, and are never read back."""
    head: dict[str, Any] = {"format": FORMAT, "version": VERSION}
    head |= {name: getattr(palette, name) for name in _FIELDS}
    head["projection"] = palette.projection and asdict(palette.projection)
    if palette.press != Press():
        head["print"] = asdict(palette.press)
    colors = [
        {
            "name": swatch.name,
            "hex": swatch.hex,
            "munsell": notation,
            "locked": swatch.locked,
            "centers": swatch.centers,
        }
        | ({"lab": swatch.lab} if swatch.lab else {})
        | ({"background": True} if swatch.is_background else {})
        | ({"paper": True} if swatch.is_paper else {})
        | ({"tint": swatch.tint} if swatch.tint else {})
        | ({"outputs": swatch.outputs} if swatch.outputs else {})
        for swatch, notation in zip_longest(palette.swatches, notations)
    ]
    head["colors"] = colors
    if palette.network is not None:
        head["context"] = {
            "pixel_size": palette.taught_size and asdict(palette.taught_size),
            "downsample": palette.taught_downsample,
            "network": palette.network.to_record(),
        }
    return head


def read(text: str) -> Palette:
    try:
        record = json.loads(text)
    except json.JSONDecodeError as error:
        raise PaletteError(f"Line {error.lineno} is not valid JSON: {error.msg}.") from error
    except (RecursionError, ValueError) as error:
        raise PaletteError("This JSON is not a Fewhue palette.") from error
    return from_record(record)


def from_record(record: dict[str, Any]) -> Palette:
    version = record.get("version")
    if record.get("format") != FORMAT or type(version) is not int or version < 1:
        raise PaletteError(
            f'This JSON is not a Fewhue palette: it needs "format": "{FORMAT}" and a "version".'
        )
    if version > VERSION:
        raise PaletteError(
            f"This palette is version {version}, from a newer Fewhue. This one reads up to version "
            f"{VERSION}; upgrade Fewhue to open it."
        )
    stated = {name: _field(record, name, kind, None) for name, kind in _FIELDS.items()}
    try:
        stated["scale"] = None if stated["scale"] is None else check_scale(stated["scale"])
    except ValueError as error:
        raise PaletteError('"scale" must be two numbers, the lower first.') from error
    stated["projection"] = _projection(stated["projection"])
    stated["press"] = _press(_field(record, "print", dict, {}))
    stated |= _context(_field(record, "context", dict, None))
    entries = enumerate(_field(record, "colors", list, []), 1)
    swatches = tuple(_swatch(number, entry) for number, entry in entries)
    return Palette(swatches, **{name: value for name, value in stated.items() if value is not None})


def _context(entry: dict[str, Any] | None) -> dict[str, Any]:
    if entry is None:
        return {}
    try:
        size = _field(entry, "pixel_size", dict, None)
        return {
            "network": Network.from_record(_field(entry, "network", dict, {})),
            "taught_size": PixelSize(size["width"], size["height"], str(size["unit"]))
            if size
            else None,
            "taught_downsample": _field(entry, "downsample", _NUMBER, None),
        }
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise PaletteError(f'"context" is damaged: {error}') from error


def _press(entry: dict[str, Any]) -> Press:
    try:
        stated = {name: _field(entry, name, kind, None) for name, kind in _PRESS_FIELDS.items()}
        return Press().updated(**stated)
    except ValueError as error:
        raise PaletteError(f'"print": {error}') from error


def _projection(entry: dict[str, Any] | None) -> Projection | None:
    if entry is None:
        return None
    try:
        rest = (entry.get(name) or () for name in ("weights", "offsets", "names", "calibration"))
        return Projection(entry["count"], entry["bands"], *rest)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise PaletteError(
            '"projection" must have a "count" and "bands" among them, and for more than three '
            'bands three rows of "weights" and three "offsets". Any "names" and "calibration" '
            "have an entry for each band."
        ) from error


def _swatch(number: int, entry: Any) -> Swatch:
    try:
        return Swatch(
            as_color(_field(entry, "hex", str, "")),
            _field(entry, "name", str, ""),
            _field(entry, "centers", list, ()),
            _field(entry, "locked", bool, False),
            _field(entry, "lab", list, None),
            _field(entry, "background", bool, False),
            _field(entry, "tint", int, None),
            _field(entry, "paper", bool, False),
            _field(entry, "outputs", list, ()),
        )
    except PaletteError as error:
        raise PaletteError(f"Color {number}: {error}") from error
    except (AttributeError, TypeError, ValueError, OverflowError) as error:
        raise PaletteError(
            f'Color {number} must have a "hex", and "centers" of three numbers each.'
        ) from error


def _field(record: dict[str, Any], name: str, kind: Any, default: Any) -> Any:
    value = record.get(name)
    if value is not None and not isinstance(value, kind):
        raise PaletteError(f'"{name}" cannot be {json.dumps(value)[:40]}.')
    return default if value is None else value
