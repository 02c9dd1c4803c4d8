"""A model of how inks became pixels, and the inks that fit a picture best under it.

Each ink covers a part of each pixel. That sharp drawing was then blurred or sharpened, its chroma
more widely than its luma, and clipped to RGB's range. Resizing and JPEG both keep low frequencies,
so the model and the picture are compared by their means over small cells.
"""

from dataclasses import dataclass

import numpy as np

from lib.artwork.edges import label_inks
from lib.artwork.evidence import PixelClasses
from lib.artwork.ycc import YCC_TO_RGB, to_ycc
from lib.color.srgb import to_bytes
from lib.runtime.compiled import kernel

_TO_RGB = YCC_TO_RGB.astype(np.float32)  # Here chroma is centered on zero.
RGB_TO_YCC = np.linalg.inv(_TO_RGB)

_CELL = 4  # Pixels between the centers of cells, which overlap.
_SUBPIXELS = 4  # Coverage is sampled on a grid of this side within a pixel.
_CHROMA_TRUST = 0.15  # How much chroma counts beside luma, in placing an edge.
_LANCZOS = 0.79, -0.59  # These amounts of a narrow and a wide blur have the response of Lanczos.
# Thin lettering does not show how much it overshoots, so the usual share of that is assumed.
_OVERSHOOT, _JPEG_OVERSHOOT = 0.62, -0.2  # The heaviest compression adds the second.
_MOST_OVERSHOOT = 0.16  # A share of the contrast, reached in strokes two pixels wide.
_RIPPLE = 24  # Levels. On white, only the dark half of a ripple is left, so it is ignored.

# A cell's mean is expected to be off by some levels, and by a share of the contrast at its edges.
_LEVELS, _EDGE_SHARE = 1.0, 0.04
OUTLIER = 3.0  # Past this many expected errors, a cell has less and less say.
_UNIFORM_WEIGHT = 0.02  # JPEG rounds all uniform blocks of an ink alike, so they add little.
_RIPPLED = 0.3  # A cell is uniform if less than this share of it varies.
_STRIDE = 0.8  # How much farther than least squares says an ink moves, if it is all edges.
_SETTLED = 1.0  # Levels. A smaller move ends the fit.
_STEPS = 8  # Edges move with the inks, so both are worked out in turns.
# An ink's last color counts as this many cells, in Y, Cb and Cr. A thin mark's luma trades against
# its width and would drift, but nothing else can make up for its chroma.
_PRIORS = 1.0, 0.3, 0.3


@dataclass(frozen=True, eq=False)
class InkFit:
    """The (K, 3) uint8 `inks`, and what they leave unexplained.

    Attributes
    ----------
    coverage : (N, K) each ink's share of each cell
    residuals : (N, 3) the picture less the model, in RGB
    misfits : (N,) the squared residuals, in expected errors
    """

    inks: np.ndarray
    coverage: np.ndarray
    residuals: np.ndarray
    misfits: np.ndarray

    @property
    def cost(self) -> float:
        return float(OUTLIER**2 * np.log1p(self.misfits / OUTLIER**2).sum())


def fit_inks(rgb: np.ndarray, classes: PixelClasses, inks: np.ndarray, free: np.ndarray) -> InkFit:
    """Move the `free` ones of the `inks` by reweighted least squares."""
    opaque = classes.image.opaque
    labels = label_inks(classes, opaque, to_ycc(inks))
    seen = np.ascontiguousarray(np.moveaxis(rgb, 2, 0))
    ycc = np.tensordot(RGB_TO_YCC, seen.astype(np.float32), 1)
    varies = np.moveaxis(classes.image.local_range, 2, 0) > 0
    *ripples, hidden = _cell_means(np.stack([*varies, ~opaque]).astype(np.float32)).T
    says = np.where(np.array(ripples)[[0, 1, 1]] > _RIPPLED, 1, _UNIFORM_WEIGHT)
    unclipped = opaque & (seen.min(axis=0) < 255 - _RIPPLE)
    colors = inks.astype(np.float32)
    for _ in range(_STEPS):
        drawing, coverage, edges = _draw(ycc, labels, colors @ RGB_TO_YCC.T)
        model = _filtered(drawing, ycc, unclipped, classes.noise)
        residuals = _cell_means(_residuals(seen, model, _TO_RGB))
        weights = (hidden == 0) / (_LEVELS**2 + (_EDGE_SHARE * edges) ** 2)
        misfits = weights * np.square(residuals @ RGB_TO_YCC.T).sum(axis=1)
        shares = coverage[:, free]
        weighted = shares.T * (weights / (1 + misfits / OUTLIER**2))
        priors = np.multiply.outer(_PRIORS, np.eye(shares.shape[1]))
        steps = [
            np.linalg.solve(weighted * say @ shares + prior, weighted @ (say * misses))
            for prior, say, misses in zip(priors, says, RGB_TO_YCC @ residuals.T, strict=True)
        ]
        moves = (_TO_RGB @ np.array(steps)).T
        # The edges of a thin mark follow its ink and undo half of a move, so it moves farther.
        moves *= 1 + (weighted @ (edges > 0) / (weighted.sum(axis=1) + 1))[:, None] * _STRIDE
        before = colors.copy()
        colors[free] = np.clip(colors[free] + moves, 0, 255)
        if np.abs(colors - before).max() < _SETTLED:
            break
    colors = _unfaded(colors, inks, ground=colors[coverage.sum(axis=0).argmax()])
    return InkFit(to_bytes(colors), coverage, residuals, misfits)


def _unfaded(colors: np.ndarray, first: np.ndarray, ground: np.ndarray) -> np.ndarray:
    """The fitted `colors`, but as strong as at `first` where they faded more than overshoot allows.

    A hairline never reaches its ink, and fits just as well as a wider line of a paler one.
    """
    was, now = (np.abs((each - ground) @ RGB_TO_YCC[0]) + 1 for each in (first, colors))
    is_faded = (now < (1 - _MOST_OVERSHOOT) * was) & (was > 2 * _RIPPLE)
    return ground + (colors - ground) * np.where(is_faded, was / now, 1)[:, None]


@kernel
def _draw(
    ycc: np.ndarray, labels: np.ndarray, inks: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """The sharp (3, H, W) drawing, and for each cell its coverage and the contrast of its edges.

    An edge lies where the picture is halfway between two inks, however it was blurred.
    """
    height, width = labels.shape
    columns = width // _CELL + 2
    drawing = np.empty((3, height, width), np.float32)
    coverage = np.zeros(((height // _CELL + 2) * columns, len(inks)), np.float32)
    edges, near = np.zeros(len(coverage), np.float32), np.empty((3, 3), np.float32)
    for y in range(height):
        for x in range(width):
            own = other = labels[y, x]
            most = -1e9
            for row in range(max(y - 1, 0), min(y + 2, height)):
                for column in range(max(x - 1, 0), min(x + 2, width)):
                    ink = labels[row, column]
                    if ink != own and ink != other:
                        toward = _toward(ycc, y, x, inks, own, ink)
                        if toward > most:
                            most, other = toward, ink
            share = contrast = 0.0
            if other != own:
                for i in range(3):
                    for j in range(3):
                        row, column = (
                            min(max(y + i - 1, 0), height - 1),
                            min(max(x + j - 1, 0), width - 1),
                        )
                        near[i, j] = _toward(ycc, row, column, inks, own, other)
                share = _past_half(near)
            for c in range(3):
                step = inks[other, c] - inks[own, c]
                drawing[c, y, x] = inks[own, c] + share * step
                contrast += step * step
            for corner in range(4):
                cell, weight = _cell(y, x, corner, columns)
                coverage[cell, own] += weight * (1 - share)
                if other != own:
                    coverage[cell, other] += weight * share
                    edges[cell] += weight * np.sqrt(contrast)
    return drawing, coverage, edges


@kernel
def _toward(ycc: np.ndarray, y: int, x: int, inks: np.ndarray, own: int, other: int) -> float:
    """How far a pixel is along the way from one ink to the other."""
    along, span = 0.0, 1e-6
    for c in range(3):
        step, trust = inks[other, c] - inks[own, c], _CHROMA_TRUST if c else 1.0
        along += trust * step * (ycc[c, y, x] - inks[own, c])
        span += trust * step * step
    return along / span


@kernel
def _past_half(near: np.ndarray) -> float:
    """The share of the middle pixel in which a parabola through 3×3 values is over one half."""
    total = 0.0
    for i in range(_SUBPIXELS):
        v = (i + 0.5) / _SUBPIXELS - 0.5
        left = _parabola(near[0, 0], near[1, 0], near[2, 0], v)
        middle = _parabola(near[0, 1], near[1, 1], near[2, 1], v)
        right = _parabola(near[0, 2], near[1, 2], near[2, 2], v)
        for j in range(_SUBPIXELS):
            value = _parabola(left, middle, right, (j + 0.5) / _SUBPIXELS - 0.5)
            total += min(max(0.5 + (value - 0.5) * _SUBPIXELS, 0.0), 1.0)
    return total / _SUBPIXELS**2


@kernel
def _parabola(before: float, middle: float, after: float, at: float) -> float:
    return middle + at * (after - before) / 2 + at * at * ((after + before) / 2 - middle)


@kernel
def _cell(y: int, x: int, corner: int, columns: int) -> tuple[int, float]:
    """One of the four cells around a pixel, and the pixel's weight in it."""
    down, across = corner >> 1, corner & 1
    v, u = (y % _CELL + 0.5) / _CELL, (x % _CELL + 0.5) / _CELL
    weight = (v if down else 1 - v) * (u if across else 1 - u) / _CELL**2
    return (y // _CELL + down) * columns + x // _CELL + across, weight


@kernel
def _cell_means(planes: np.ndarray) -> np.ndarray:
    count, height, width = planes.shape
    columns = width // _CELL + 2
    means = np.zeros(((height // _CELL + 2) * columns, count), np.float32)
    for c in range(count):
        for y in range(height):
            for x in range(width):
                if planes[c, y, x] != 0:
                    for corner in range(4):
                        cell, weight = _cell(y, x, corner, columns)
                        means[cell, c] += weight * planes[c, y, x]
    return means


def _blur(planes: np.ndarray, reach: int) -> np.ndarray:
    """A binomial blur of (N, H, W) planes."""
    planes = np.pad(planes, [(0, 0), (reach, reach), (reach, reach)], mode="edge")
    for _ in range(2 * reach):
        planes = planes[:, 1:] + planes[:, :-1]
        planes = planes[..., 1:] + planes[..., :-1]
    return planes / 16**reach


def _filtered(
    drawing: np.ndarray, ycc: np.ndarray, unclipped: np.ndarray, noise: float
) -> np.ndarray:
    """The drawing with the overshoot of a resize, and as much blur in chroma as `ycc` shows."""
    narrow = _blur(drawing, 1)
    wide = _blur(narrow, 2)
    overshoot = _LANCZOS[0] * (narrow - drawing) + _LANCZOS[1] * (wide - drawing)
    model = drawing + overshoot * (_OVERSHOOT + _JPEG_OVERSHOOT * noise)
    if noise:
        blur = (wide - model)[1:]
        shown = blur * unclipped
        model[1:] += blur * (np.vdot(shown, (ycc - model)[1:]) / (np.vdot(shown, shown) + 1))
    return model


@kernel
def _residuals(seen: np.ndarray, model: np.ndarray, to_rgb: np.ndarray) -> np.ndarray:
    """The (3, H, W) RGB picture less the YCbCr model, which is clipped as the picture was."""
    found = np.empty(seen.shape, np.float32)
    for c in range(3):
        for y in range(seen.shape[1]):
            for x in range(seen.shape[2]):
                luma = model[0, y, x]
                level = luma + to_rgb[c, 1] * model[1, y, x] + to_rgb[c, 2] * model[2, y, x]
                miss = seen[c, y, x] - min(max(level, 0), 255)
                found[c, y, x] = 0 if min(level, luma) > 254.5 and miss > -_RIPPLE else miss
    return found
