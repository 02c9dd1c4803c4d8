"""Smoothing grain away while edges and thin marks stay: an edge-avoiding à trous filter."""

import numpy as np

# Each pass averages a pixel with those this many pixels to either side, unless their RGB distance
# is over this many times the grain. The limit falls as the passes remove the grain.
_PASSES = (1, 8.0), (2, 5.0), (4, 3.0)


def without_grain(planes: np.ndarray, grain: float) -> np.ndarray:
    """(3, H, W) float32 planes, smoothed in place."""
    for reach, limit in _PASSES:
        for lines in planes.swapaxes(1, 2), planes:
            steps = lines[:, reach:] - lines[:, :-reach]
            weights = (1 - np.einsum("cij,cij->ij", steps, steps) / (limit * grain) ** 2).clip(0)
            totals = np.ones_like(lines[0])
            totals[reach:] += weights
            totals[:-reach] += weights
            steps *= weights
            lines[:, :-reach] += steps / totals[:-reach]
            lines[:, reach:] -= steps / totals[reach:]
    return planes
