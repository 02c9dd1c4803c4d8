import numpy as np
import pytest
from skimage.color import deltaE_ciede2000, rgb2lab
from skimage.metrics import peak_signal_noise_ratio, structural_similarity

from lib import Picture, nbs_distance, quantize, rgb_to_munsell
from lib.comparing.ma_table import compare
from lib.mapping.analysis import Analysis
from lib.measuring.errors import measure_errors, sampled_ciede2000, sampled_ssim
from lib.model.picture import as_picture
from tests.support.helpers import noise, photo


@pytest.mark.parametrize(("step", "sampling_error"), [(3, 1e-6), (1, 0.08)])
def test_measures_match_scikit_image(step, sampling_error):
    before = photo(step=step)
    picture, result = Picture(before), quantize(before, 12, "octree")
    after, errors = result.to_rgb(), measure_errors(picture, result)
    nbs = nbs_distance(rgb_to_munsell(before), rgb_to_munsell(after))
    assert errors.squared == pytest.approx(np.square(before - after.astype(int)).sum(2).mean())
    assert errors.psnr == pytest.approx(peak_signal_noise_ratio(before, after))
    assert errors.nbs == pytest.approx(nbs.mean(), rel=1e-4)
    assert errors.nbs_shares[::2] == pytest.approx([(nbs < 3).mean(), (nbs > 6).mean()], abs=1e-3)
    ciede = deltaE_ciede2000(rgb2lab(before), rgb2lab(after)).mean()
    assert sampled_ciede2000(picture, result) == pytest.approx(ciede, rel=sampling_error)
    ssim = structural_similarity(before, after, channel_axis=2)
    assert sampled_ssim(picture, result) == pytest.approx(ssim, abs=sampling_error)


def test_hidden_colors_change_no_measure():
    alpha = np.full((256, 256), 255, np.uint8)
    alpha[:99, :77] = 0
    other = np.where(alpha[..., None], photo(), noise(256, 256))
    tables = [
        [entry.row() | {"seconds": 0} for entry in compare(Analysis(Picture(rgb, alpha)), 6)]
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
