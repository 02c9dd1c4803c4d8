"""Training the network that classes pixels by their surroundings.

Three small networks are trained apart, and the mean of their scores makes one. They see different
numbers of the pyramid's levels, and two see the image with its levels stretched.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from lib.learning.surroundings import BORDER, Surroundings, stacked
from lib.learning.variation import refocused, tinted
from lib.mapping.context import Light, light_limits
from lib.mapping.features import COLOR_FEATURES
from lib.model.network import DEPTH, FEATURES, LEVEL_SIZES, Network
from lib.runtime.compiled import kernel

_MEMBERS = (2, True), (4, False), (6, True)  # The levels that each sees, and whether stretched
_UNITS = 8
_STEPS = 400
_BATCH = 256
_RATE = 0.02
_DECAY = 1e-3
_DOUBT = 500  # A level with this many marked cells gets as much noise as it has signal.
_RIDGE = 0.1
_BALANCE = 0.25  # At 0 every marked pixel is drawn equally often, and at 1 every class.
_GAIN_JITTER = 0.12
_COLOR_JITTER = 3.0, 1.2, 1.2  # In levels of the luma and of the opponent colors
_DRAWS = 4096  # Of the noise. A batch takes a run of them.
_LEAST_SPREAD = 1e-2  # A feature that varies less, as the hue of a gray image does, is left out.

F = np.float32


@dataclass(frozen=True, eq=False)
class Lesson:
    """The sampled pixels of all images, as flat arrays. `images` numbers each one's image."""

    features: np.ndarray
    classes: np.ndarray
    blocks: np.ndarray
    weights: np.ndarray
    images: np.ndarray
    needs: np.ndarray
    cells: np.ndarray
    count: int

    @classmethod
    def of(cls, images: Sequence[Surroundings], count: int) -> "Lesson":
        return cls(
            np.vstack([image.features for image in images]),
            stacked(images, "classes"),
            stacked(images, "blocks"),
            stacked(images, "weights"),
            np.repeat(np.arange(len(images)), [len(image.features) for image in images]),
            np.array([image.needs for image in images]),
            np.sum([image.sample.cells for image in images], axis=0),
            count,
        )

    def train(self, is_taught: np.ndarray, levels: int = DEPTH) -> Network:
        """From those of these pixels that are marked, seeing at most so many levels."""
        taught = np.flatnonzero(is_taught & (self.classes != BORDER))
        classes, weights = self.classes[taught], self.weights[taught]
        limits = light_limits(self.needs[np.unique(self.images[taught])])
        views = self._views(taught, limits)
        noise = np.repeat(np.sqrt(_DOUBT / self.cells), LEVEL_SIZES).astype(F)
        generator = np.random.default_rng(0)
        chances = weights / np.bincount(classes, weights)[classes] ** _BALANCE
        order = np.repeat(np.arange(len(taught)), _shares(chances, _STEPS * _BATCH))
        lit = tinted(views[0], generator), views[1]  # The stretch takes a cast away by itself.
        members = [
            _fit(
                refocused(lit[is_stretched], generator),
                classes,
                self.count,
                min(depth, levels),
                noise,
                order,
                generator,
            )
            for depth, is_stretched in _MEMBERS
        ]
        first, bias, second, last = (np.concatenate(part) for part in zip(*members, strict=True))
        stretched = np.repeat([int(is_stretched) for _, is_stretched in _MEMBERS], _UNITS)
        second, last = second / len(members), last.mean(axis=0)
        second -= second[:, :1].copy()  # Only differences count, and zeros take no time to apply.
        last += _fair_bias(_scores(views, first, bias, stretched, second) + last, classes, weights)
        tables = first, bias, stretched, second, last, limits
        return Network(*(table.tolist() for table in tables))

    def label(self, network: Network, is_asked: np.ndarray) -> np.ndarray:
        """The classes that these pixels get in their images."""
        views = self._views(np.flatnonzero(is_asked), np.array(network.light_limits))
        tables = network.first, network.first_bias, network.stretched, network.second
        scores = _scores(views, *(np.array(table, F) for table in tables))
        return (scores + network.second_bias).argmax(axis=1)

    def _views(self, pixels: np.ndarray, limits: np.ndarray) -> list[np.ndarray]:
        """Their features as they are, and stretched."""
        plain = self.features[pixels]
        images = np.split(plain, np.searchsorted(self.images[pixels], range(1, len(self.needs))))
        lights = (Light.within(needs, limits) for needs in self.needs)
        return [plain, np.vstack([own.stretch(x) for own, x in zip(lights, images, strict=True)])]


def _shares(chances: np.ndarray, total: int) -> np.ndarray:
    """Whole numbers in these proportions, whose sum is `total`."""
    return np.diff(np.rint(chances.cumsum() * total / chances.sum()), prepend=0).astype(np.intp)


def _scores(
    views: list[np.ndarray],
    first: np.ndarray,
    bias: np.ndarray,
    stretched: np.ndarray,
    second: np.ndarray,
) -> np.ndarray:
    sums = np.where(stretched, views[1] @ first.T, views[0] @ first.T)
    return np.maximum(sums + bias, 0) @ second


def _fair_bias(scores: np.ndarray, classes: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """What to add to each class's score, so that it gets as many marked pixels as it has."""
    wanted, bias = np.bincount(classes, weights, scores.shape[1]), np.zeros(scores.shape[1])
    for _ in range(15):
        given = np.bincount((scores + bias).argmax(axis=1), weights, len(bias))
        bias += 0.5 * np.log((wanted + 1) / (given + 1)).clip(-1, 1)
    return bias


def _fit(
    features: np.ndarray,
    classes: np.ndarray,
    count: int,
    depth: int,
    noise: np.ndarray,
    order: np.ndarray,
    generator: np.random.Generator,
) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    """One member: its first layer, that layer's bias, its second layer and that one's as a row."""

    def draw(*shape: int) -> np.ndarray:
        return generator.standard_normal(shape, F)

    levels = np.repeat(np.arange(DEPTH), LEVEL_SIZES)
    used = np.flatnonzero((levels < depth) & (features.std(axis=0) > _LEAST_SPREAD))
    values, size = features[:, used], len(used)
    # Whitened from fine to coarse, so that each level holds only what the finer ones do not tell.
    mean, spread = values.mean(axis=0), values.std(axis=0)
    standard = (values - mean) / spread
    lower = np.linalg.cholesky(standard.T @ standard / len(values) + _RIDGE * np.eye(size))
    white = (np.linalg.inv(lower).T / spread[:, None]).astype(F)
    mean = mean @ white
    # A change of light scales every feature and shifts the colors, so it is drawn on the features.
    shifts = (draw(_DRAWS, 3) * np.array(_COLOR_JITTER, F)) @ (COLOR_FEATURES[:, used] @ white)
    offsets = shifts - mean + draw(_DRAWS, size) * noise[used]
    gains = np.exp(draw(_DRAWS) * F(_GAIN_JITTER))
    # Half of the examples lose their coarser levels, so that context is used where detail fails.
    depths = np.minimum(generator.integers(1, 2 * depth + 1, _DRAWS), depth)
    # The last column of each layer is its bias.
    first = np.pad(draw(_UNITS, size) * F(max(size, 1) ** -0.5), [(0, 0), (0, 1)])
    second = np.pad(draw(count, _UNITS) * F(_UNITS**-0.5), [(0, 0), (0, 1)])
    batches = generator.permutation(order).reshape(_STEPS, _BATCH)
    starts = generator.integers(_DRAWS - _BATCH, size=_STEPS)
    jitter = gains, np.ascontiguousarray(offsets), np.searchsorted(levels[used], depths)
    _descend(np.ascontiguousarray(values @ white), classes, batches, starts, jitter, first, second)
    weights = np.zeros((_UNITS, FEATURES), F)
    weights[:, used] = first[:, :-1] @ white.T
    return weights, first[:, -1] - first[:, :-1] @ mean, second[:, :-1].T, second[None, :, -1]


@kernel
def _descend(
    values: np.ndarray,
    classes: np.ndarray,
    batches: np.ndarray,
    starts: np.ndarray,
    jitter: tuple[np.ndarray, np.ndarray, np.ndarray],
    first: np.ndarray,
    second: np.ndarray,
) -> None:
    """Lowers the cross-entropy, changing both layers in place."""
    gains, offsets, lengths = jitter
    size, units, count = values.shape[1], len(first), len(second)
    first_state, second_state = (
        np.zeros((3, units, size + 1), F),
        np.zeros((3, count, units + 1), F),
    )
    # The inputs are padded with zeros to whole vectors, so that no loop has a slow remainder.
    padded = (size + 32) // 32 * 32
    x, weights, slopes = (
        np.zeros(padded, F),
        np.zeros((units, padded), F),
        np.zeros((units, padded), F),
    )
    hidden, errors = np.ones(units + 1, F), np.empty(count, F)
    for step in range(len(batches)):
        for unit in range(units):
            for j in range(size + 1):
                weights[unit, j], slopes[unit, j] = first[unit, j], 0
        for place in range(batches.shape[1]):
            pixel, own = batches[step, place], starts[step] + place
            gain = gains[own]
            for j in range(padded):
                x[j] = 0
            for j in range(lengths[own]):
                x[j] = values[pixel, j] * gain + offsets[own, j]
            x[size] = 1
            for unit in range(units):
                total = F(0)
                for j in range(padded):
                    total += weights[unit, j] * x[j]
                hidden[unit] = max(total, F(0))
            top, total = F(-1e30), F(0)
            for k in range(count):
                score = F(0)
                for unit in range(units + 1):
                    score += second[k, unit] * hidden[unit]
                errors[k], top = score, max(top, score)
            for k in range(count):
                errors[k] = np.exp(max(errors[k] - top, F(-20)))  # Tiny numbers are slow.
                total += errors[k]
            for k in range(count):
                errors[k] = errors[k] / total - F(k == classes[pixel])
                for unit in range(units + 1):
                    second_state[0, k, unit] += errors[k] * hidden[unit]
            for unit in range(units):
                if hidden[unit] > 0:
                    back = F(0)
                    for k in range(count):
                        back += errors[k] * second[k, unit]
                    for j in range(padded):
                        slopes[unit, j] += back * x[j]
        for unit in range(units):
            for j in range(size + 1):
                first_state[0, unit, j] = slopes[unit, j]
        _adam(first, first_state, step + 1, len(batches))
        _adam(second, second_state, step + 1, len(batches))


@kernel
def _adam(layer: np.ndarray, state: np.ndarray, step: int, steps: int) -> None:
    """`state` holds a batch's summed slope, which is cleared, and the slope's two moments."""
    rate = _RATE * (1 - step / steps) * np.sqrt(1 - 0.99 ** float(step)) / (1 - 0.9 ** float(step))
    for i in range(layer.shape[0]):
        for j in range(layer.shape[1]):
            slope = state[0, i, j] / _BATCH + _DECAY * layer[i, j] * (j < layer.shape[1] - 1)
            state[0, i, j] = 0
            state[1, i, j] += 0.1 * (slope - state[1, i, j])
            state[2, i, j] += 0.01 * (slope * slope - state[2, i, j])
            layer[i, j] -= rate * state[1, i, j] / (np.sqrt(state[2, i, j]) + 1e-8)
