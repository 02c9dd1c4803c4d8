"""Writing or print on real paper: picture = paper, with its shadows and stains, × pens."""

from dataclasses import dataclass

import numpy as np
import scipy
from PIL import Image

from lib.model.picture import Picture, Window

# Lengths are in pixels of the survey.
_CELL, _CLOSING = 3, 7  # The paper is mapped in cells, and marks under this many wide are closed.
_SHARP = 0.2  # Solid ink changes the paper's logarithm by this much in 3 cells. A stain is softer.
_MOST_SOLID = 0.08  # A picture with a larger share of solid ink is a drawing, and no page.
_MOST_LOST = 0.005  # So is one where this share is solid, and yet too pale for a pen.
_MOST_UNIFORM = 0.12  # So is one with a larger share of both its ground and its ink uniform.
_LEAST_CONTRAST = 4.0  # Writing is this many times as dark as the paper's grain.
_BLUR, _REACH = 0.6, 3  # Grain is finer than the first. A stroke's core is within the second.
_EDGE = 0.4  # A stroke ends at this share of its core's darkness.
_FAINT, _FIRM = 0.65, 1.4  # Times Otsu's level. A faint stroke is ink if it joins a firm one.
_WELL_LIT, _FULL = 0.75, 0.95  # The quantiles at which the paper and a pen are given.
_SAME_PEN, _LEAST_PEN = np.cos(np.radians(5)), 0.01  # An angle between hues; a share of the ink.


@dataclass(frozen=True, eq=False)
class Page:
    """A map of the bare `paper`, and (K, 3) uint8 `inks`: the pens, and then the paper's color.

    A pen has one of the unit `hues` however hard it is pressed. Marks that stay near Otsu's
    `threshold` of darkness are show-through. The `strokes` are a mask of every `step`-th pixel,
    so that a faint line is followed from one window into the next.
    """

    paper: Image.Image
    inks: np.ndarray
    hues: np.ndarray
    threshold: float
    strokes: np.ndarray
    step: int

    @classmethod
    def of(cls, picture: Picture, step: int) -> "Page | None":
        """None unless the picture is dark strokes on paper."""
        rgb = picture.rgb[::step, ::step]
        paper, is_solid = _bare_paper(rgb)
        if picture.alpha is not None or is_solid.mean() > _MOST_SOLID:
            return None
        absorbed = _absorbed(rgb, paper.resize(rgb.shape[1::-1], Image.Resampling.BILINEAR), 1)
        darkness = _darkness(absorbed)
        from skimage.filters import threshold_otsu  # noqa: PLC0415 (It is slow to import.)

        threshold = float(threshold_otsu(darkness))
        is_ink = darkness > _FIRM * threshold
        if not is_ink.any() or darkness[is_ink].mean() < _LEAST_CONTRAST * np.median(darkness):
            return None
        is_lost = is_solid & ~is_ink[::_CELL, ::_CELL]
        if is_lost.mean() > _MOST_LOST or _is_drawn(rgb, is_ink):
            return None
        hues, pens = _pens(_hues(absorbed, darkness, 1)[:, is_ink].T, absorbed[:, is_ink].T)
        color = np.quantile(np.asarray(paper), _WELL_LIT, axis=(0, 1))
        inks = np.vstack([color * (1 - pens), color]).round().astype(np.uint8)
        strokes = _coverage(darkness, threshold, is_ink, 1) > 0
        return cls(paper, inks, hues, threshold, strokes, step)

    def restored(self, picture: Picture, window: Window) -> Picture:
        """A `window` of the picture, redrawn with the pens on clean paper."""
        rgb = picture.rgb[window]
        rows, columns = (range(n)[part] for n, part in zip(picture.shape, window, strict=True))
        corners = np.array([[columns.start, rows.start], [columns.stop, rows.stop]])
        box = corners * self.paper.size / picture.shape[::-1]
        paper = self.paper.resize(rgb.shape[1::-1], Image.Resampling.BILINEAR, tuple(box.flat))
        absorbed = _absorbed(rgb, paper, self.step)
        darkness = _darkness(absorbed)
        seeds = self.strokes[np.ix_(np.array(rows) // self.step, np.array(columns) // self.step)]
        coverage = _coverage(darkness, self.threshold, seeds, self.step)
        marked = coverage > 0
        pens = (self.hues @ _hues(absorbed, darkness, self.step)[:, marked]).argmax(axis=0)
        clean = np.full(rgb.shape, self.inks[-1])
        shares = coverage[marked][:, None]
        clean[marked] = (shares * self.inks[pens] + (1 - shares) * self.inks[-1]).round()
        return Picture(clean)


def _bare_paper(rgb: np.ndarray) -> tuple[Image.Image, np.ndarray]:
    """A gray closing removes the strokes. What a sharp edge then cuts off is solid ink."""
    ndimage, size = scipy.ndimage, (_CLOSING, _CLOSING, 1)
    closed = ndimage.grey_closing(np.asarray(Image.fromarray(rgb).reduce(_CELL)), size)
    logs = np.log(closed + np.float32(32))  # Grain in the dark must make no edges.
    is_soft = ndimage.morphological_gradient(logs, (3, 3, 1)).max(axis=2) < _SHARP
    areas, _ = ndimage.label(is_soft)
    is_largest = areas == np.bincount(areas[is_soft], minlength=1).argmax()
    # An area that a fold cuts off is paper too: it has the tone of the paper beside it.
    gaps = np.abs(logs - _spread(logs, is_largest)).max(axis=2)
    tones = np.bincount(areas.ravel(), gaps.ravel()) / np.bincount(areas.ravel()).clip(1)
    is_solid = is_soft & (tones > _SHARP)[areas]
    paper = ndimage.uniform_filter(_spread(closed, is_soft & ~is_solid), (3, 3, 1))
    return Image.fromarray(paper), is_solid


def _spread(cells: np.ndarray, known: np.ndarray) -> np.ndarray:
    """Each cell takes the value of the nearest that is `known`."""
    return cells[tuple(scipy.ndimage.distance_transform_edt(~known, return_indices=True)[1])]


def _is_drawn(rgb: np.ndarray, is_ink: np.ndarray) -> bool:
    """A scanner may clip the paper to one color, but it leaves grain in the ink."""
    is_ground = (rgb == np.median(rgb[::_CELL, ::_CELL], axis=(0, 1))).all(axis=2)
    repeats = (rgb == np.roll(rgb, 1, 0)).all(axis=2) | (rgb == np.roll(rgb, 1, 1)).all(axis=2)
    return bool(min(is_ground.mean(), repeats[is_ink].mean()) > _MOST_UNIFORM)


def _absorbed(rgb: np.ndarray, paper: Image.Image, step: int) -> np.ndarray:
    """(3, H, W): the share of the paper's light that is missing."""
    ratios = (rgb + np.float32(1)) / (np.asarray(paper) + np.float32(1))
    planes = np.ascontiguousarray(np.moveaxis(1 - ratios, 2, 0))
    return scipy.ndimage.gaussian_filter(planes, _BLUR * step, axes=(1, 2)).clip(0, 1)


def _darkness(absorbed: np.ndarray) -> np.ndarray:
    return np.sqrt(np.square(absorbed).mean(axis=0))


def _coverage(darkness: np.ndarray, threshold: float, seeds: np.ndarray, step: int) -> np.ndarray:
    """From 0 to 1, and a half at the edge, for the strokes that are firm or hold a seed."""
    core = scipy.ndimage.maximum_filter(darkness, 2 * _REACH * step + 1)
    coverage = (4 * darkness / np.maximum(_EDGE * core, _FAINT * threshold) - 3.5).clip(0, 1)
    strokes, _ = scipy.ndimage.label(coverage > 0, np.ones((3, 3)))
    return coverage * np.isin(strokes, strokes[seeds | (darkness > _FIRM * threshold)])


def _hues(absorbed: np.ndarray, darkness: np.ndarray, step: int) -> np.ndarray:
    """Summed across a stroke, since JPEG smears its color and a scanner fringes it."""
    return scipy.ndimage.uniform_filter(absorbed * darkness, 4 * _REACH * step + 1, axes=(1, 2))


def _pens(hues: np.ndarray, absorbed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The commonest of the inked pixels' (N, 3) `hues`, and what each absorbs in a firm stroke."""
    every = len(hues) // 2000 + 1
    hues, absorbed = hues[::every], absorbed[::every]
    hues = hues / np.linalg.norm(hues, axis=1, keepdims=True)
    alike = hues @ hues.T > _SAME_PEN
    density = alike.sum(axis=1) + np.linspace(0, 0.5, len(hues))  # No two are equal.
    is_peak = density >= (alike * density).max(axis=1)
    peaks = np.flatnonzero(is_peak & (density >= min(_LEAST_PEN * len(hues), density.max())))
    return hues[peaks], np.array([np.quantile(absorbed[alike[i]], _FULL, axis=0) for i in peaks])
