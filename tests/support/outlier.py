"""The outlier lesson's runs by the library's own steps, as the reference for its figure."""

from functools import partial

import numpy as np

from lib.clustering.fuzzy import fuzzy_step
from lib.clustering.iteration import Step, iterate
from lib.clustering.lloyd import Lloyd
from lib.clustering.points import Points
from lib.color.spaces import RGB
from lib.model.record import Fuzzy
from lib.teaching.outlier import EPSILON, GROUP_MEANS, GROUPS, MAX_STEPS, STRAYS


def outlier_centers(outlier: float, fuzziness: float, sigma: float) -> dict[str, np.ndarray]:
    """Where each method puts two centers that start at the groups' own means."""
    places = np.append(GROUPS, [outlier] * STRAYS)
    points = Points.of(_on_line(places).T, np.ones(len(places)), RGB)
    start = _on_line(np.array(GROUP_MEANS))
    steps: dict[str, Step] = {
        "Hard": Lloyd(points, relaxation=1).step,
        "Fuzzy": partial(fuzzy_step, Fuzzy(fuzziness, None), points),
        "Kernel": partial(fuzzy_step, Fuzzy(fuzziness, sigma), points),
    }
    return {
        name: iterate(name, step, start, EPSILON, MAX_STEPS).last[:, 0]
        for name, step in steps.items()
    }


def _on_line(places: np.ndarray) -> np.ndarray:
    return np.column_stack([places, np.zeros((len(places), 2))])
