"""Ma's kernel fuzzy quantization (section 4), and the paper's two baselines."""

from functools import partial

from lib.clustering.fuzzy import USUAL_FUZZINESS, Fuzzy, kernel_width
from lib.clustering.stage import iterate
from lib.color.spaces import MUNSELL, RGB, Space
from lib.quantization.job import Fit, Job
from lib.quantization.octree import fold_octree

DEFAULT_FUZZINESS = USUAL_FUZZINESS
DEFAULT_EPSILON = 0.05  # NBS
FUZZINESS_RANGE = 1.05, 4.0
EPSILON_RANGE = 0.001, 1.0  # The paper asks for ε between 0 and 1.

_LEVELS_PER_NBS = 255 / 48  # Black to white, so that ε means about the same in RGB.
_MAX_STEPS = 500
_COARSE_BINS = 2**15
_FINE_BINS = 2**18
_FINE_SLACK = 3  # Fine bins only remove the coarse ones' bias; the slow drift has been waited out.


def kernel_fuzzy(job: Job, count: int) -> Fit:
    sigma = kernel_width(job.points(MUNSELL, _FINE_BINS))
    return _cluster(job, count, MUNSELL, Fuzzy(job.fuzziness, sigma), job.epsilon)


def fuzzy_c_means(job: Job, count: int) -> Fit:
    return _cluster(job, count, RGB, Fuzzy(job.fuzziness, None), job.epsilon * _LEVELS_PER_NBS)


def octree(job: Job, count: int) -> Fit:
    return Fit(fold_octree(job.histogram, count)[0])


def _cluster(job: Job, count: int, space: Space, fuzzy: Fuzzy, epsilon: float) -> Fit:
    """Converge on coarse bins, where steps are cheap, and again on fine ones."""
    seeding = job.survey.seeding(count)
    coarse, fine = job.points(space, _COARSE_BINS), job.points(space, _FINE_BINS)
    start = space.from_rgb(seeding.seeds)
    stages = [iterate("Clustering", partial(fuzzy.step, coarse), start, epsilon, _MAX_STEPS)]
    if fine is not coarse:
        step, start = partial(fuzzy.step, fine), stages[0].last
        stages.append(iterate("Fine bins", step, start, _FINE_SLACK * epsilon, _MAX_STEPS))
    return Fit(space.to_rgb(stages[-1].last), tuple(stages), fuzzy, seeding)
