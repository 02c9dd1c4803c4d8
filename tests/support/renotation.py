"""The Munsell renotation, as colour-science has it."""

import warnings
from contextlib import suppress
from functools import cache

import numpy as np

with warnings.catch_warnings():
    warnings.simplefilter("ignore")
    import colour

FAMILIES = ["R", "YR", "Y", "GY", "G", "BG", "B", "PB", "P", "RP"]
ILLUMINANT_C = colour.CCS_ILLUMINANTS["CIE 1931 2 Degree Standard Observer"]["C"]


def hue_number(name):
    family = name.lstrip("0123456789.")
    return 10 * FAMILIES.index(family) + float(name.removesuffix(family))


def hue_gap(first, second):
    return np.abs((first - second + 50) % 100 - 50)


def inside_srgb(hvc, xyy):
    """The Munsell colors that sRGB can show, and their RGB."""
    rgb = 255 * colour.XYZ_to_sRGB(colour.xyY_to_XYZ(xyy), ILLUMINANT_C, "Bradford")
    inside = ((rgb >= 0) & (rgb <= 255)).all(axis=1)
    return np.array(hvc)[inside], rgb[inside]


def chips():
    data = colour.notation.MUNSELL_COLOURS["Munsell Colours Real"]
    hvc = [(hue_number(hue), value, chroma) for (hue, value, chroma), _ in data]
    # The table's Y is in percent of magnesium oxide, which reflects 97.5%.
    return inside_srgb(hvc, np.array([xyy for _, xyy in data]) * [1, 1, 0.00975])


@cache
def between_chips(count=500):
    """Random notations, placed by colour-science's own interpolation."""
    rng, hvc, xyy = np.random.default_rng(0), [], []
    for hue, value, chroma in rng.uniform((0.1, 1, 1), (10, 9, 12), (count, 3)).round(1):
        name = f"{hue}{rng.choice(FAMILIES)}"
        with suppress(ValueError, AssertionError), warnings.catch_warnings(action="ignore"):
            xyy.append(colour.munsell_colour_to_xyY(f"{name} {value}/{chroma}"))
            hvc.append((hue_number(name), value, chroma))
    return inside_srgb(hvc, np.array(xyy))
