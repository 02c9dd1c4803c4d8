"""Fewhue's own palette file. Every later release must open what this one writes."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from itertools import zip_longest
from typing import Any

from lib.color.notation import munsell_notation
from lib.model.arguments import check_scale
from lib.model.palette import Palette, PaletteError, Swatch, as_color
from lib.model.projection import Projection

FORMAT = "fewhue-palette"
VERSION = 2


def write(palette: Palette) -> bytes:
    record = to_record(palette, munsell_notation(palette.colors))
    return (json.dumps(record, indent=2, ensure_ascii=False) + "\n").encode()


def to_record(palette: Palette, notations: Sequence[str] = ()) -> dict[str, Any]:
    """The Munsell `notations` are for people, and are never read back."""
    head = {
        "format": FORMAT,
        "version": VERSION,
        "space": palette.space,
        "kind": palette.kind,
        "scale": palette.scale,
        "max_distance": palette.max_distance,
        "despeckle": palette.despeckle,
        "dither": palette.dither,
        "strength": palette.strength,
        "adjustment": palette.adjustment,
        "pixel_size": palette.pixel_size,
        "unit": palette.unit,
        "spread": palette.spread,
        "gamut": palette.gamut,
        "projection": palette.projection and asdict(palette.projection),
    }
    colors = [
        {
            "name": swatch.name,
            "hex": swatch.hex,
            "munsell": notation,
            "locked": swatch.locked,
            "centers": swatch.centers,
        }
        | ({"lab": swatch.lab} if swatch.lab else {})
        for swatch, notation in zip_longest(palette.swatches, notations)
    ]
    return head | {"colors": colors}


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
    scale = _field(record, "scale", list, None)
    try:
        scale = None if scale is None else check_scale(scale)
    except ValueError as error:
        raise PaletteError('"scale" must be two numbers, the lower first.') from error
    return Palette(
        tuple(
            _swatch(number, entry)
            for number, entry in enumerate(_field(record, "colors", list, []), 1)
        ),
        _field(record, "space", str, Palette.space),
        _field(record, "kind", str, None),
        scale,
        _field(record, "max_distance", int | float, None),
        _field(record, "despeckle", int, 0),
        dither=_field(record, "dither", str, Palette.dither),
        strength=_field(record, "strength", int | float, Palette.strength),
        adjustment=_field(record, "adjustment", str, Palette.adjustment),
        pixel_size=_field(record, "pixel_size", int | float, None),
        unit=_field(record, "unit", str, Palette.unit),
        spread=_field(record, "spread", int | float, None),
        gamut=_field(record, "gamut", list, []),
        projection=_projection(_field(record, "projection", dict, None)),
    )


def _projection(entry: dict[str, Any] | None) -> Projection | None:
    if entry is None:
        return None
    try:
        mixing = entry.get("weights", ()), entry.get("offsets", ())
        return Projection(entry["count"], entry["bands"], *mixing)
    except (KeyError, TypeError, ValueError, OverflowError) as error:
        raise PaletteError(
            '"projection" must have a "count" and "bands" among them, and for more than three '
            'bands three rows of "weights" and three "offsets".'
        ) from error


def _swatch(number: int, entry: Any) -> Swatch:
    try:
        return Swatch(
            as_color(_field(entry, "hex", str, "")),
            _field(entry, "name", str, ""),
            _field(entry, "centers", list, ()),
            _field(entry, "locked", bool, False),
            _field(entry, "lab", list, None),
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
