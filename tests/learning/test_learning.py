from dataclasses import replace

import numpy as np
import pytest
from scipy.optimize import approx_fprime
from scipy.special import logsumexp

from lib import Picture, apply_palette, learn_classes, load_palette, save_palette
from lib.clustering.counts import count_colors
from lib.learning.classes import learn
from lib.learning.prototypes import _gradient
from lib.mapping.adjustment import Adjustment, find_curves, tones_of
from lib.mapping.analysis import Analysis
from lib.mapping.mapper import Mapper
from lib.model.palette import ADJUSTMENTS
from lib.model.settings import Edit, Settings
from lib.teaching.pixel import explain_pixel
from lib.workflow import reduce_image

COLORS = np.array([(0, 0, 0), (200, 190, 180), (160, 140, 160), (100, 70, 130)])


def slide(seed=0, light=1.0, side=60):
    """Rings of three classes."""
    radius = np.hypot(*(np.indices((side, side)) - side / 2))
    mask = (1 + (radius < side / 3) + (radius < side / 6)).astype(np.uint8)
    noise = np.random.default_rng(seed).normal(0, 4, (side, side, 3))
    return ((COLORS[mask] + noise) * light).clip(0, 255).astype(np.uint8), mask


def test_the_gradient_is_that_of_its_loss():
    generator = np.random.default_rng(0)
    colors, centers = generator.uniform(0, 30, (40, 3)), generator.uniform(0, 30, (6, 3))
    labels, owners, weights = np.arange(40) % 3, np.arange(6) % 3, generator.random(40)

    def loss(flat):
        scores = -0.005 * np.square(colors[:, None] - flat.reshape(6, 3)).sum(axis=2)
        own = logsumexp(scores, axis=1, b=labels[:, None] == owners)
        return weights @ (logsumexp(scores, axis=1) - 1.1 * own) / 0.01

    found = _gradient(colors, labels, weights, centers, owners, 0.005, 0.1)
    assert np.allclose(found.ravel(), approx_fprime(centers.ravel(), loss, 1e-6), atol=1e-3)


def test_a_stroke_teaches_the_whole_image():
    image, mask = slide()
    marks = np.zeros_like(mask)
    marks[29:32] = mask[29:32]
    learned = learn([(Picture(image), marks)], ["glass", "cell", "nucleus"])
    assert (apply_palette(image, learned.palette).labels + 1 == mask).mean() > 0.999
    assert (learned.left_out, learned.palette.adjustment) == ("blocks", "none")
    assert min(learned.accuracy) > 0.99
    assert np.abs(learned.palette.colors - COLORS[1:]).max() <= 2
    assert 4 < learned.palette.spread < 10  # The noise is 4 √3 = 6.9 long.


def test_classes_that_color_cannot_part_get_a_low_accuracy():
    image = np.random.default_rng(0).integers(256, size=(40, 40, 3), dtype=np.uint8)
    marks = 1 + (np.indices((40, 40))[1] >= 20)
    assert max(learn([(Picture(image), marks)]).accuracy) < 0.62


@pytest.mark.parametrize("seed", range(4))
def test_a_small_correction_counts_and_spoils_nothing(seed):
    image, mask = slide(seed, side=300)
    generator = np.random.default_rng(seed)
    image[:20, :20] = generator.normal((215, 175, 150), 3, (20, 20, 3))
    marks = mask.copy()
    marks[:20, :20] = 0
    assert (apply_palette(image, learn_classes([image], [marks])).labels[:20, :20] == 0).all()
    marks[8:12, 8:12] = 3
    labels = apply_palette(image, learn_classes([image], [marks])).labels + 1
    assert (labels[:20, :20] == 3).mean() > 0.95
    assert (labels[20:] == mask[20:]).mean() > 0.999


def nuclei(seed, side=96):
    """Gray disks of any brightness, with a mask that is drawn a pixel off."""
    generator = np.random.default_rng(seed)
    level = np.full((side, side), 10.0)
    for row, column in generator.integers(0, side, (8, 2)):
        rows, columns = np.indices(level.shape)
        level[np.hypot(rows - row, columns - column) < 8] = generator.uniform(60, 250)
    gray = (level * generator.normal(1, 0.06, level.shape)).clip(0, 255).astype(np.uint8)
    return gray, 1 + np.roll(level > 10, 1, axis=0).astype(np.uint8)


def bright_levels(palette):
    return apply_palette(np.arange(70, 256, dtype=np.uint8)[None], palette).labels


@pytest.mark.parametrize("seed", range(4))
def test_marks_that_stray_over_an_edge_take_no_slice_of_the_other_class(seed):
    images, masks = zip(*(nuclei(5 * seed + i) for i in range(5)), strict=True)
    assert bright_levels(learn_classes(images, masks, adjustment="none", despeckle=0)).all()


def test_a_bright_fiber_in_one_image_does_not_outvote_the_nuclei_of_the_others():
    images, masks = map(list, zip(*map(nuclei, range(5)), strict=True))
    fiber = np.random.default_rng(0).integers(120, 250, (40, 96), np.uint8)
    images[0] = np.vstack([images[0], fiber])
    masks[0] = np.vstack([masks[0], np.ones_like(fiber)])
    palette = learn_classes(images, masks, adjustment="none", despeckle=0)
    for image, mask in zip(images[1:], masks[1:], strict=True):
        assert apply_palette(image, palette).labels[mask == 2].mean() > 0.8


def test_drifting_light_is_adjusted_for_and_steady_light_is_not():
    drifting = [slide(seed, light) for seed, light in enumerate((1.2, 1.0, 0.8, 0.65))]
    palette = learn_classes(*zip(*drifting, strict=True))
    image, mask = slide(9, (0.5, 0.55, 0.6))
    assert palette.adjustment != "none"
    assert (apply_palette(image, palette).labels + 1 == mask).mean() > 0.99
    assert learn_classes(*zip(*map(slide, range(3)), strict=True)).adjustment == "none"


def test_levels_follow_numpy_percentiles():
    image = slide()[0]
    low, high = np.quantile(image.reshape(-1, 3), (0.01, 0.998), axis=0, method="inverted_cdf")
    expected = (255 * (np.arange(256)[:, None] - low) / (high - low.astype(float))).clip(0, 255)
    for source in Picture(image), count_colors(Picture(image)):
        assert np.abs(find_curves("levels", tones_of(source)).T - expected).max() <= 0.5


@pytest.mark.parametrize("adjustment", ADJUSTMENTS)
def test_an_adjustment_is_saved_and_holds_for_each_tile(adjustment, tmp_path):
    image, mask = slide()
    palette = learn_classes([image], [mask], adjustment=adjustment, pixel_size=0.5, unit="mm")
    save_palette(palette, tmp_path / "classes.json")
    assert load_palette(tmp_path / "classes.json") == palette
    palette, picture = replace(palette, despeckle=0), Picture(slide(1, 0.9)[0])
    whole, window = apply_palette(picture, palette).labels, (slice(20, 40), slice(15, 35))
    assert adjustment == "none" or (whole + 1 == mask).mean() > 0.99
    mapper = Mapper(palette, Adjustment.of(palette, count_colors(picture)))
    assert (mapper.label_tile(picture.crop(window), 128).labels == whole[window]).all()


def test_a_click_is_explained_and_taught_in_the_adjusted_colors():
    image, mask = slide(0, 0.6)
    palette = learn_classes([image], [mask], adjustment="white-balance", despeckle=0)
    answer = explain_pixel(Picture(image), apply_palette(image, palette), (0, 0))
    assert (answer.owners[0], answer.changes) == (0, ())
    settings, edit = Settings("segment", palette=palette), Edit("teach", (2, tuple(image[0, 0])))
    assert reduce_image(Analysis(Picture(image)), settings, [edit]).labels[0, 0] == 2
