"""The paper: the color that is not printed."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from lib.color.munsell import SIMILAR_NBS, nbs_distance, rgb_to_munsell
from lib.color.srgb import to_hex
from lib.model.palette import as_color
from lib.model.result import Result

Paper = str | Sequence[int] | np.ndarray

_COLORS_NAMED = 8


def paper_entry(result: Result, paper: Paper) -> int | None:
    """The entry that looks like the paper. None if the paper shows through transparency alone."""
    color, own = np.array(as_color(paper)), result.model.paper
    distances = _distances(result.palette, color)
    if distances.min() < SIMILAR_NBS:
        # An ink may have been given the paper's own color.
        is_own = own is not None and distances[own] == distances.min()
        return own if is_own else int(distances.argmin())
    if result.mask is not None:
        return None
    # Going on would print the whole background as an ink.
    largest = result.palette[np.argsort(-result.counts, kind="stable")[:_COLORS_NAMED]]
    raise ValueError(
        f"The paper, {to_hex(color)}, is none of the image's colors, and the image has no "
        f"transparent part. Name the color to leave unprinted: {', '.join(map(to_hex, largest))}."
    )


def picked_entry(result: Result, paper: Paper) -> int | None:
    """The entry that has this color of the source, whatever color the entry is printed in."""
    centers, owners = result.model.centers()
    distances = _distances(centers, np.array(as_color(paper)))
    if distances.min() < SIMILAR_NBS:
        return int(owners[distances.argmin()])
    return paper_entry(result, paper)


def _distances(colors: np.ndarray, color: np.ndarray) -> np.ndarray:
    return nbs_distance(rgb_to_munsell(colors), rgb_to_munsell(color))


def for_print(result: Result, paper: Paper | None = None, **press: Any) -> Result:
    """The result with this paper and these fields of `Press`. None keeps the palette's own."""
    palette = result.model.updated(press=result.model.press.updated(**press))
    if paper is not None:
        palette = palette.set_paper(paper_entry(result, paper))
    elif press.get("keep_enclosed") and palette.paper is None:
        raise ValueError("Name the paper's color, to keep the areas of it that are enclosed.")
    return result if palette is result.model else replace(result, model=palette)


def without_paper(result: Result, paper: Paper | None = None, **press: Any) -> Result:
    """As `for_print`, with the paper's pixels transparent. They keep their labels.

    With `keep_enclosed`, areas that other inks cut off from the frame stay, as an ink.
    """
    result = for_print(result, paper, **press)
    if (entry := result.model.paper) is None:
        return result
    is_bare = result.labels == entry
    if result.labeling.classified is not None:
        is_bare &= result.labeling.classified
    if result.model.press.keep_enclosed:
        is_bare &= _outside(is_bare if result.mask is None else is_bare | ~result.mask)
    is_kept, solid = ~is_bare, result.labeling.solid
    labeling = replace(result.labeling, solid=is_kept if solid is None else solid & is_kept)
    if not labeling.counts.any():
        raise ValueError("The whole image is the paper's color, so nothing is left to print.")
    alpha = is_kept * (np.uint8(255) if result.alpha is None else result.alpha)
    picture = replace(result.picture, alpha=alpha)
    return replace(result, labeling=labeling, picture=picture, with_paper=result)


def printed_entries(result: Result) -> list[int]:
    """The inks of a result that is without its paper: the entries that have pixels."""
    return np.flatnonzero(result.counts).tolist()


def _outside(is_open: np.ndarray) -> np.ndarray:
    """The open pixels that the frame reaches. A line that joins only at corners is a wall too."""
    from scipy import ndimage  # noqa: PLC0415 (It is slow to import.)

    regions, _ = ndimage.label(np.pad(is_open, 1, constant_values=True))
    return regions[1:-1, 1:-1] == regions[0, 0]
