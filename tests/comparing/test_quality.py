import numpy as np
import pytest
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from lib import Picture, nbs_distance, quantize, rgb_to_munsell
from lib.clustering.counts import count_colors
from lib.comparing.ciede2000 import mean_ciede2000
from lib.comparing.ma_table import compare
from lib.comparing.scoreboard import records
from lib.comparing.ssim import mean_ssim
from lib.comparing.verdicts import CIEDE2000, SSIM
from lib.mapping.analysis import Analysis
from lib.measuring.errors import measure_errors
from lib.model.picture import as_picture
from lib.reading.samples import SAMPLE_TITLES
from tests.support.helpers import noise, photo


def test_measures_match_scikit_image():
    before = photo()
    picture, result = Picture(before), quantize(before, 12, "octree")
    after, errors = result.to_rgb(), measure_errors(picture, result)
    nbs = nbs_distance(rgb_to_munsell(before), rgb_to_munsell(after))
    assert errors.squared == pytest.approx(np.square(before - after.astype(int)).sum(2).mean())
    assert errors.psnr == pytest.approx(peak_signal_noise_ratio(before, after))
    assert errors.nbs == pytest.approx(nbs.mean(), rel=1e-4)
    assert errors.nbs_shares[::2] == pytest.approx([(nbs < 3).mean(), (nbs > 6).mean()], abs=1e-3)


@pytest.mark.parametrize("name", SAMPLE_TITLES)
def test_scikit_image_names_the_same_winners_from_every_pixel(name):
    before = photo(name, 2)
    entries, lab = compare(Analysis(Picture(before)), "paper"), rgb2lab(before)
    results = [quantize(before, len(e.palette), e.method, kind="photo").to_rgb() for e in entries]
    ciede = [deltaE_ciede2000(lab, rgb2lab(after)).mean() for after in results]
    ssim = [structural_similarity(before, after, channel_axis=2) for after in results]
    assert [entry.ciede2000 for entry in entries] == pytest.approx(ciede, abs=1e-4)
    assert [entry.ssim for entry in entries] == pytest.approx(ssim, abs=1e-6)
    assert entries[np.argmin(ciede)] in CIEDE2000.winners(entries)
    assert entries[np.argmax(ssim)] in SSIM.winners(entries)


def test_ciede2000_of_single_pairs_all_around_the_hue_circle():
    colors = np.vstack([noise(1, 300)[0], [[0, 0, 0], [128, 128, 128], [0, 0, 255]]]).astype("u1")
    for first, second in zip(colors, np.roll(colors, 1, axis=0), strict=True):
        counts = count_colors(Picture(first[None, None]))
        ours = mean_ciede2000(counts, np.zeros(1, np.uint8), second[None])
        assert ours == pytest.approx(deltaE_ciede2000(rgb2lab(first), rgb2lab(second)), abs=1e-3)


@pytest.mark.parametrize("shape", [(7, 7), (8, 300), (300, 7), (40, 17_000)])
def test_ssim_has_no_seam_between_strips(shape):
    before = noise(*shape)
    labels, palette = before[..., 0] // 64, noise(1, 4, seed=1)[0]
    expected = structural_similarity(before, palette[labels], channel_axis=2)
    assert mean_ssim(Picture(before), labels, palette) == pytest.approx(expected, abs=1e-6)


@pytest.mark.parametrize("before", [photo(), noise(256, 256, levels=2) * np.uint8(200)])
def test_only_solid_pixels_count_and_each_counts_once(before):
    alpha = noise(256, 256, seed=2)[..., 0]
    picture, solid = as_picture(Picture(before, alpha)), alpha >= 128
    for entry in compare(Analysis(picture), 9):
        result = quantize(picture, 9, entry.method, kind="photo")
        after = result.palette[result.labels]
        squares = np.square(before - after.astype(int)).sum(axis=2)
        ciede = deltaE_ciede2000(rgb2lab(before), rgb2lab(after))
        pair = (image * solid[..., None] for image in (before, after))
        ssim = structural_similarity(*pair, channel_axis=2, full=True)[1][3:-3, 3:-3]
        assert entry.errors.squared == pytest.approx(squares[solid].mean())
        assert entry.ciede2000 == pytest.approx(ciede[solid].mean(), abs=1e-4)
        assert entry.ssim == pytest.approx(ssim[solid[3:-3, 3:-3]].mean(), abs=1e-6)


def test_hidden_colors_change_no_measure():
    alpha = np.full((256, 256), 255, np.uint8)
    alpha[:99, :77] = 0
    other = np.where(alpha[..., None], photo(), noise(256, 256))
    tables = [
        [row | {"seconds": 0} for row in records(compare(Analysis(Picture(rgb, alpha)), 6))]
        for rgb in (photo(), other)
    ]
    assert tables[0] == tables[1]


def test_a_comparison_gives_every_method_the_kernel_method_s_count():
    picture = Picture(photo("chelsea"))
    count = len(quantize(picture, "auto", "kernel-fuzzy").palette)
    assert {len(entry.palette) for entry in compare(Analysis(picture))} == {count}


def test_the_comparison_has_the_errors_of_every_pixel():
    picture = as_picture(photo())
    for entry in compare(Analysis(picture), 6):
        result = quantize(picture, 6, entry.method)
        squares = np.square(picture.rgb.astype(float) - result.to_rgb()).sum(axis=2)
        assert entry.errors.squared == pytest.approx(squares.mean(), rel=1e-12)
        by_pixel = measure_errors(picture, result)
        assert entry.errors.nbs == pytest.approx(by_pixel.nbs)
        assert entry.errors.nbs_shares == pytest.approx(by_pixel.nbs_shares)
