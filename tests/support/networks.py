"""A palette that has a network, made without learning."""

from dataclasses import replace

import numpy as np

from lib import Palette, Picture
from lib.mapping.analysis import Analysis
from lib.mapping.context import Light, scores
from lib.model.network import FEATURES, Network
from tests.support.helpers import photo

IMAGE = np.ascontiguousarray(photo(step=1)[:437, :491])
LIMITS = [[0, 100, -50, -50, 20], [100, 255, 50, 50, 255]]


def scores_of(network, image=IMAGE):
    picture = Picture(image)
    return scores(picture, network, Light.of(Analysis(picture).sample, network))


def random_classes():
    """Random weights on every level, with biases that give each class a part of the image."""
    draw = np.random.default_rng(0).normal
    first, second = draw(size=(8, FEATURES)) / 200, draw(size=(8, 3))
    network = Network(first, np.zeros(8), [0, 1] * 4, second, np.zeros(3), LIMITS)
    network = replace(network, second_bias=-np.median(scores_of(network), axis=(1, 2)))
    return Palette(Palette.of(["#200", "#888", "#eef"]).swatches, "rgb").with_network(network)
