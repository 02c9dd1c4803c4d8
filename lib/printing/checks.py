"""What will go wrong in print."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from lib.color.adobe import to_lab
from lib.model.press import MM
from lib.model.result import Result
from lib.printing.matching import differences, lab_values
from lib.writing.paper import Paper, printed_entries, without_paper
from lib.writing.size import fitted_scale

MOST_FILMS = 32
_ALIKE = 5.0  # CIEDE2000
_LEAST_SHARE = 0.001  # Of the printed area
_THINNEST_LINE = 0.25 * MM
_LINE_LENGTH = 4  # In widths. What is shorter is the tip of a corner.
_FAR, _MOST_FAR_SHARE = 10.0, 0.05  # CIEDE2000, and a share of the flat pixels
_FLAT_LEVELS = 12
_SAMPLE_SIDE = 200


@dataclass(frozen=True)
class Problem:
    """`text` is for people and `code` for programs. `Palette.merge(*merge)` mends it, if given."""

    code: str
    text: str
    merge: tuple[int, int] | None = None


def check_print(
    result: Result,
    *,
    paper: Paper | None = None,
    keep_enclosed: bool | None = None,
    width: str | None = None,
    underbase: bool | None = None,
    choke: str | None = None,
) -> list[Problem]:
    """Say what will go wrong in print.

    Parameters
    ----------
    result : Result
    paper, keep_enclosed, width, underbase, choke
        As in `save_films`. Lines are checked only if there is a width.

    Returns
    -------
    list of Problem
        Each has a `code`, a `text`, and the arguments of the `merge` that mends it, or None.

    Examples
    --------
    >>> from lib import apply_palette
    >>> result = apply_palette(np.array([[0, 0, 6]], np.uint8), ["#000", "#060606"])
    >>> [(problem.code, problem.merge) for problem in check_print(result)]
    [('alike', (0, 1))]
    """
    printed = without_paper(
        result, paper, keep_enclosed=keep_enclosed, width=width, underbase=underbase, choke=choke
    )
    if (count := len(printed_entries(printed))) > MOST_FILMS:
        return [Problem("many-inks", f"{count} inks are more than a press prints.")]
    return [*_needless_inks(printed), *_thin_lines(printed), *_bad_fit(result)]


def _title(result: Result, entry: int) -> str:
    swatch = result.model.swatches[entry]
    return f"{entry + 1} ({swatch.name or swatch.hex})"


def _needless_inks(printed: Result) -> Iterator[Problem]:
    """Each ink is weighed against the larger ones, which it could be merged into."""
    counts, lab, paper = printed.counts, lab_values(printed.model.swatches), printed.model.paper
    inks = sorted(printed_entries(printed), key=lambda entry: -counts[entry])
    for rank, ink in enumerate(inks[1:], 1):
        if ink == paper:  # Merged away, its enclosed areas would take the whole ground along.
            continue
        apart = differences(lab[ink], lab)
        larger = [entry for entry in inks[:rank] if entry != paper]
        like = min(larger, key=apart.__getitem__, default=None)
        if like is not None and apart[like] < _ALIKE:
            pair = f"{_title(printed, like)} and {_title(printed, ink)}"
            text = f"Inks {pair} are nearly alike: they differ by {apart[like]:.1f} ΔE."
            yield Problem("alike", text, (like, ink))
        elif (share := counts[ink] / counts.sum()) < _LEAST_SHARE:
            like = min(larger if paper is None else [*larger, paper], key=apart.__getitem__)
            text = f"Ink {_title(printed, ink)} has almost no area: {share:.3%} of the print."
            yield Problem("small-ink", text, (like, ink))


def _thin_lines(printed: Result) -> Iterator[Problem]:
    press = printed.model.press
    if press.width is None:
        return
    inked = np.ones(printed.shape, bool) if printed.mask is None else printed.mask
    if not inked.any():
        return
    scale = fitted_scale(printed, int(np.ptp(np.flatnonzero(inked.any(axis=0)))) + 1)
    for ink in printed_entries(printed):
        if _has_line(printed.area(ink), _THINNEST_LINE / scale):
            yield Problem(
                "thin-line",
                f"Ink {_title(printed, ink)} has lines under {_THINNEST_LINE / MM:g} mm at a "
                f"width of {press.width}, which a screen may not hold. Print it larger.",
            )
    if press.underbase and _has_line(inked, 2 * press.choke_points / scale):
        yield Problem(
            "no-underbase",
            f"Lines under {2 * press.choke_points / MM:.2g} mm get no underbase at a width of "
            f"{press.width}. Print it larger, or with less choke.",
        )


def _has_line(area: np.ndarray, least: np.ndarray) -> bool:
    """Whether a long piece is lost to an opening by a box of `least` pixels across and down."""
    from scipy import ndimage  # noqa: PLC0415 (It is slow to import.)

    box = np.ceil(least[::-1].round(6)).astype(int).clip(1)
    if box.max() == 1:
        return False
    lost = area > ndimage.grey_opening(area, size=tuple(box), mode="constant")
    return any(
        side.stop - side.start >= _LINE_LENGTH * length
        for piece in ndimage.find_objects(ndimage.label(lost, np.ones((3, 3)))[0])
        for side, length in zip(piece, box, strict=True)
    )


def _bad_fit(result: Result) -> Iterator[Problem]:
    """Edges are mixtures of inks, so only flat pixels are judged."""
    if result.rule != "palette":
        return
    pixels, step = result.picture.rgb, max(max(result.shape) // _SAMPLE_SIDE, 1)
    here = np.s_[:-1:step, :-1:step]
    colors = pixels[here]
    is_flat = np.abs(colors.astype(int) - pixels[1::step, 1::step]).max(axis=2) <= _FLAT_LEVELS
    if result.mask is not None:
        is_flat &= result.mask[here]
    if not is_flat.any():
        return
    colors, counts = np.unique(colors[is_flat], axis=0, return_counts=True)
    lab, apart = to_lab(colors), np.full(len(colors), np.inf)
    for center in to_lab(result.model.centers()[0]):
        apart = np.minimum(apart, differences(lab, center))
    if (share := counts[apart > _FAR].sum() / counts.sum()) > _MOST_FAR_SHARE:
        yield Problem(
            "bad-fit",
            f"The palette fits badly: {share:.0%} of the image's flat areas are over {_FAR:g} ΔE "
            "from all of its colors.",
        )
