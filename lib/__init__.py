"""Fewhue reduces an image to the few colors that matter. docs/library.md is the manual."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lib.api import (
        apply_palette,
        despeckle,
        find_objects,
        fit_palette,
        learn_classes,
        measure,
        measure_objects,
        palette_of,
        quantize,
        refit,
        segment,
    )
    from lib.color.munsell import munsell_to_rgb, nbs_distance, rgb_to_munsell
    from lib.color.notation import munsell_notation
    from lib.model.palette import Palette, PaletteError, Swatch
    from lib.model.picture import ImageError, Picture
    from lib.model.result import Result
    from lib.palettes import load_palette, parse_palette, save_palette
    from lib.printing.films import save_films
    from lib.printing.plates import save_plates
    from lib.reading.load import load_image
    from lib.writing.save import save_image, save_labels

__version__ = "0.3.0"
__all__ = [
    "ImageError",
    "Palette",
    "PaletteError",
    "Picture",
    "Result",
    "Swatch",
    "apply_palette",
    "despeckle",
    "find_objects",
    "fit_palette",
    "learn_classes",
    "load_image",
    "load_palette",
    "measure",
    "measure_objects",
    "munsell_notation",
    "munsell_to_rgb",
    "nbs_distance",
    "palette_of",
    "parse_palette",
    "quantize",
    "refit",
    "rgb_to_munsell",
    "save_films",
    "save_image",
    "save_labels",
    "save_palette",
    "save_plates",
    "segment",
]

# Where the public names live, lightest first. They load on first use, so that importing one part
# of the package, as the command does, does not import all of it.
_HOMES = (
    "model.palette",
    "model.picture",
    "model.result",
    "color.munsell",
    "color.notation",
    "reading.load",
    "palettes",
    "printing.plates",
    "writing.save",
    "printing.films",
    "api",
)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


if not TYPE_CHECKING:  # A type checker would take any misspelled name for one of these.

    def __getattr__(name: str) -> object:
        for home in _HOMES if name in __all__ else ():
            if value := getattr(import_module(f"lib.{home}"), name, None):
                globals()[name] = value
                return value
        raise AttributeError(f"module 'lib' has no attribute {name!r}")
