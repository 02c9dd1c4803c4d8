"""A slide and a picture are the same kind of source."""

import numpy as np
import pytest
import tifffile
from scipy import ndimage

from lib import ImageError, Picture, load_image
from lib.reading import slide, sources
from lib.reading.bands import Selection
from lib.reading.blocks import map_blocks
from tests.support.helpers import noise

BANDS = {"photometric": "minisblack", "planarconfig": "contig", "tile": (16, 16)}


@pytest.fixture(autouse=True)
def _small_blocks(monkeypatch):
    monkeypatch.setattr(slide, "BLOCK_BYTES", 3 * 32 * 48)
    monkeypatch.setattr(slide, "_LEAST_ROWS", 16)
    monkeypatch.setattr(sources, "BYTES_AT_ONCE", 3 * 100 * 100)


def blurred(block):
    return block.window, ndimage.uniform_filter(block.picture.rgb, (7, 7, 1))[block.core]


@pytest.mark.parametrize("layout", [{"tile": (16, 16)}, {}, {"compression": "zlib"}])
def test_a_step_with_a_halo_gives_what_it_gives_on_the_whole(tmp_path, layout):
    rgb = noise(131, 117)
    tifffile.imwrite(tmp_path / "a.tif", rgb, rowsperstrip=5, **layout)
    by_blocks = sources.open_source(tmp_path / "a.tif")
    assert len(by_blocks.grid[0]) > 1
    for source in by_blocks, Picture(rgb):
        found = np.zeros_like(rgb)
        for window, pixels in map_blocks(source, blurred, "", halo=3):
            found[window] = pixels
        assert np.array_equal(found, ndimage.uniform_filter(rgb, (7, 7, 1)))


def test_blocks_and_the_choice_of_them_go_by_bytes(tmp_path):
    path, asked = tmp_path / "a.tif", Selection((1, 2, 3))
    tifffile.imwrite(path, noise(64, 64), tile=(16, 16))
    assert isinstance(sources.open_source(path), Picture)
    tifffile.imwrite(path, np.tile(noise(64, 64), 3).astype(np.uint16), **BANDS)
    source = sources.open_source(path, asked=asked)
    assert [len(parts) for parts in source.grid] == [4, 4]
    assert np.array_equal(source.read(np.s_[0:64, 0:64]).rgb, load_image(path, bands=[1, 2, 3]).rgb)


def test_a_scene_of_too_many_bands_to_hold_is_read_by_blocks(tmp_path, monkeypatch):
    path = tmp_path / "a.tif"
    tifffile.imwrite(path, np.tile(noise(32, 32), 8), **BANDS)
    monkeypatch.setenv("FEWHUE_MAX_MEGAPIXELS", "0.002")
    assert sources.open_source(path, asked=Selection((5,))).shape == (32, 32)
    with pytest.raises(ImageError, match=r"each of 24 bytes.* new projection of 24 bands"):
        sources.open_source(path)


def test_a_plane_of_a_large_imagej_stack_is_read_by_blocks(tmp_path):
    stack = np.stack([noise(120, 110, seed) for seed in range(3)]).transpose(0, 3, 1, 2)
    options = {"imagej": True, "truncate": True, "metadata": {"axes": "ZCYX"}}
    tifffile.imwrite(tmp_path / "a.tif", stack, **options)
    source = sources.open_source(tmp_path / "a.tif", asked=Selection(plane=2))
    assert isinstance(source, slide.Slide)
    assert np.array_equal(source.read(np.s_[7:90, 20:50]).rgb, noise(120, 110, 1)[7:90, 20:50])
