"""One integer for each mark, whether a number or a color. The gray (n, n, n) is the number n."""

import colorsys
from collections.abc import Iterable

import numpy as np

from lib.model.picture import ImageError
from lib.reading.stored import Stored

COLOR = 2**30  # Added to a 24-bit color. Numbers lie below it.
CLEAR, NO_DATA = COLOR + 2**24, COLOR + 2**24 + 1
BLACK, WHITE = 0, 255
SMALL = 32  # Lower numbers count classes. Higher ones may be gray levels.
_MOST_LISTED = 12


def color_codes(rgb: np.ndarray) -> np.ndarray:
    red, green, blue = np.moveaxis(rgb, -1, 0).astype(np.int32)
    return np.where((red == green) & (red == blue), red, COLOR | red << 16 | green << 8 | blue)


def is_color(code: int) -> bool:
    return COLOR <= code < CLEAR


def rgb_of(code: int) -> tuple[int, ...]:
    return tuple((code - COLOR).to_bytes(3)) if is_color(code) else (code,) * 3


def codes_of(stored: Stored, by_color: bool = False) -> np.ndarray:
    """(H, W) int32. An indexed file gives its indices, or with `by_color` their colors."""
    values, missing = stored.values, stored.missing
    if values.dtype.kind not in "biuf":
        raise ImageError("Marks must be whole numbers or colors.")
    if values.dtype.kind == "f":
        is_nan = np.isnan(values).any(axis=2)
        missing = is_nan if missing is None else missing | is_nan
    if missing is not None:
        # Where no-data is just another word for 0, it is unmarked as any 0 is.
        is_zero = np.array_equal(missing, ~values.any(axis=2))
        values, missing = np.where(missing[..., None], 0, values), None if is_zero else missing
    if values.dtype.kind == "f" and (values != values.round()).any():
        raise ImageError("Marks must be whole numbers or colors, but these have fractions.")
    low, high = float(values.min()), float(values.max())
    if max(-low, high) >= COLOR:
        raise ImageError(
            f"Marks must be whole numbers of at most nine digits, not {low:g}…{high:g}."
        )
    if stored.colors is not None and by_color:
        codes = color_codes(stored.colors)[values[..., 0]]
    elif (values == values[..., :1]).all():
        codes = values[..., 0].astype(np.int32)
    elif low < 0 or high >= 2**16:
        raise ImageError("The colors of marks must have 8 or 16 bits.")
    else:
        codes = color_codes(values // 256 if high > 255 else values)
    if stored.alpha is not None and stored.alpha.min() == 0:
        codes[stored.alpha <= float(stored.alpha.max()) * 0.49] = CLEAR
    if missing is not None:
        codes[missing] = NO_DATA
    return codes


def blank_among(marks: set[int]) -> int | None:
    """The code of what is unmarked in a file that has these."""
    choices = (CLEAR, BLACK, WHITE) if any(map(is_color, marks)) else (CLEAR, BLACK)
    return next((code for code in choices if code in marks), None)


def in_order(codes: Iterable[int]) -> list[int]:
    """Numbers rising, then colors around the wheel from red."""

    def place(code: int) -> tuple[float, int]:
        if not is_color(code):
            return -1, code
        return (colorsys.rgb_to_hsv(*rgb_of(code))[0] + 1 / 24) % 1, code  # Crimson is a red.

    return sorted(codes, key=place)


def title(code: int) -> str:
    words = {CLEAR: "transparent", NO_DATA: "no data"}
    return f"#{code - COLOR:06x}" if is_color(code) else words.get(code, str(code))


def listed(codes: Iterable[int]) -> str:
    """Such as "0, 3-9, #ff0000"."""
    runs: list[list[int]] = []
    for code in in_order(codes):
        if runs and code < COLOR and code == runs[-1][-1] + 1 > 1:
            runs[-1].append(code)
        else:
            runs.append([code])
    parts = [f"{run[0]}-{run[-1]}" if len(run) > 2 else ", ".join(map(title, run)) for run in runs]
    more = len(parts) - _MOST_LISTED
    return ", ".join(parts[:_MOST_LISTED]) + f" and {more:,} more" * (more > 0)
