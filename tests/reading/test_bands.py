import io

import numpy as np
import pytest
from PIL import Image

from lib import (
    apply_palette,
    fit_palette,
    learn_classes,
    load_image,
    load_palette,
    palette_of,
    save_palette,
    segment,
)
from lib.cli import main
from lib.model.picture import ImageError
from lib.model.settings import Settings
from lib.reading.bands import Selection, project
from lib.reading.raster import Raster, Tags
from tests.support.files import TRUTH, bands_tiff as tiff, scene


def test_false_colors_keep_the_distances_of_the_principal_components():
    samples = scene()
    picture = load_image(tiff(samples))
    assert "colors are false" in picture.notes[0]
    values = np.delete(samples, 1, axis=2).reshape(-1, 6).astype(float)
    u, s, _ = np.linalg.svd((values - values.mean(0)) / values.std(0), full_matrices=False)
    points = (u * s)[:, :3], picture.rgb.reshape(-1, 3).astype(float)
    distances = [np.linalg.norm(own - own[::-1], axis=1) for own in points]
    assert np.corrcoef(*distances)[0, 1] > 0.999


def test_order_units_and_no_data_change_nothing():
    samples = scene()
    expected = load_image(tiff(samples)).rgb.astype(int)
    other = (samples * [1, 1, 0.001, 1, 50, 1, 1])[..., [4, 6, 0, 2, 1, 5, 3]]
    other[..., 4] = np.nan
    other = np.vstack([other, np.full((9, 40, 7), -9999.0)])
    tag = 42113, "s", 0, "-9999", True
    data = tiff(other, photometric="minisblack", planarconfig="contig", extratags=[tag])
    picture = load_image(data)
    assert abs(picture.rgb[:60] - expected).max() <= 1
    assert picture.alpha[:60].all()
    assert not picture.alpha[60:].any()


def test_classes_learned_on_loaded_pictures_hold_in_another_image(tmp_path):
    pictures = [load_image(tiff(scene(seed))) for seed in range(3)]
    learned = learn_classes(pictures[:2], [TRUTH + 1] * 2, despeckle=0)
    save_palette(learned, tmp_path / "classes.json")
    palette = load_palette(tmp_path / "classes.json")
    assert palette == learned == Settings.from_json(Settings(palette=learned).to_json()).palette
    assert (apply_palette(pictures[2], palette).labels == TRUTH).all()
    whole = load_image(tiff(scene(2)), projection=palette.projection).rgb
    asked = Selection(projection=palette.projection)
    tile = project(Raster(scene(2)[7:30, 3:9], "bands", 16), Tags(), asked)
    assert (tile.samples == whole[7:30, 3:9]).all()


def test_a_series_takes_one_projection():
    pictures = [load_image(tiff(scene(seed))) for seed in range(2)]
    palette = fit_palette(pictures, 4)
    assert palette.projection == pictures[0].projection != pictures[1].projection
    given = load_image(tiff(scene(1)), projection=palette.projection)
    assert (
        apply_palette(pictures[1], palette).labels == apply_palette(given, palette).labels
    ).all()


def test_other_bands_are_refused():
    seven, five = tiff(scene()), tiff(scene(count=5))
    palette = palette_of(segment(load_image(seven), 3))
    chosen = palette_of(segment(load_image(seven, bands=[7, 1]), 3))
    with pytest.raises(ImageError, match="7 bands, but this one has 5"):
        apply_palette(load_image(five), palette)
    with pytest.raises(ImageError, match="7 bands, but this one has 5"):
        load_image(five, projection=palette.projection)
    with pytest.raises(ImageError, match=r"bands 7, 1 of 7.*projection=palette\.projection"):
        apply_palette(load_image(seven), chosen)
    with pytest.raises(ImageError, match="all 7 bands"):
        apply_palette(np.zeros((2, 2, 3), np.uint8), palette)
    with pytest.raises(ImageError, match="three bands or fewer"):
        apply_palette(load_image(seven), ["#000", "#fff"])
    with pytest.raises(ImageError, match="different bands"):
        learn_classes([load_image(seven), load_image(five)], [TRUTH + 1] * 2)
    with pytest.raises(ImageError, match="no band 8"):
        load_image(seven, bands=8)
    with pytest.raises(ValueError, match="band"):
        load_image(seven, bands=[0, 1])


@pytest.mark.parametrize(
    "options",
    [
        {"imagej": True, "metadata": {"axes": "ZCYX"}},
        {"imagej": True, "truncate": True, "metadata": {"axes": "ZCYX"}},
        {"ome": True, "metadata": {"axes": "ZCYX"}},
    ],
)
def test_channels_and_planes_are_chosen(options):
    stack = np.random.default_rng(0).integers(256, size=(2, 5, 6, 7), dtype=np.uint8)
    picture = load_image(tiff(stack, **options), bands=[5, 1, 2], plane=2)
    assert (picture.rgb == np.dstack(stack[1, [4, 0, 1]])).all()
    with pytest.raises(ImageError, match="no plane 3"):
        load_image(tiff(stack, **options), plane=3)


@pytest.mark.parametrize("options", [{}, {"truncate": True}, {"volumetric": True}])
def test_each_plane_of_a_plain_stack(options):
    stack = np.random.default_rng(0).integers(256, size=(5, 6, 7), dtype=np.uint8)
    data = tiff(stack, photometric="minisblack", **options)
    for plane, expected in enumerate(stack, 1):
        assert (load_image(data, plane=plane).rgb[..., 0] == expected).all()


def test_a_channel_of_a_png():
    rgb, stream = np.random.default_rng(0).integers(256, size=(4, 5, 3), dtype="u1"), io.BytesIO()
    Image.fromarray(rgb).save(stream, "PNG")
    assert (load_image(stream.getvalue(), bands=2).rgb == rgb[..., [1]]).all()


@pytest.mark.parametrize("bands", [[], ["--bands", "3-5,7"], ["--bands", "7"]])
def test_the_command_follows_the_palette(tmp_path, monkeypatch, capsys, bands):
    monkeypatch.chdir(tmp_path)
    for name, samples in ("a", scene()), ("b", scene(1)), ("c", scene(count=5)):
        samples[..., -1] = (samples[..., -1] - 29900) * 100
        (tmp_path / f"{name}.tif").write_bytes(tiff(samples))
    Image.fromarray(TRUTH.astype(np.uint8) + 1).save("marks.png")
    assert main(["learn", "a.tif", "marks.png", "--save-palette", "p.json", *bands]) == 0
    assert main(["segment", "b.tif", "--palette", "p.json", "--labels", "labels.png"]) == 0
    assert (np.array(Image.open("labels.png")) == TRUTH + 1).all()
    assert main(["measure", "b.tif", "c.tif", "--palette", "p.json", "-o", "areas.csv"]) == 1
    assert "this one has 5" in capsys.readouterr().err
    assert (tmp_path / "areas.csv").read_text("utf-8").count(",800,33.3") == 3
    assert main(["quantize", "a.tif", "b.tif", "--one-palette", "-o", "out", *bands]) == 0


@pytest.mark.parametrize("count", [2, 3, 4, 7])
@pytest.mark.parametrize(("dtype", "value"), [("i2", -9999), ("u2", 65535), ("f4", np.nan)])
def test_an_empty_band_is_left_out(count, dtype, value):
    full = np.random.default_rng(0).integers(1, 4000, (70, 9, count)).astype(dtype)
    full[:66, :, 0] = value
    samples = full.copy()
    samples[..., 1] = value
    options = {"photometric": "minisblack", "planarconfig": "contig"}
    data = tiff(samples, **options, extratags=[(42113, "s", 0, str(value))])
    picture = load_image(data)
    assert "Bands without data were left out: 2." in picture.notes
    assert not picture.alpha[:66].any()
    assert picture.alpha[66:].all()
    if count <= 3:
        kept = load_image(tiff(full[66:]), bands=[1, 3][: count - 1])
        assert np.array_equal(picture.rgb[66:], kept.rgb)
    own = segment(picture, 2)
    again = load_image(data, projection=own.model.projection, scale=own.model.scale)
    assert np.array_equal(apply_palette(again, own.model).labels, own.labels)

    other = segment(load_image(tiff(full[66:])), 2).model
    with pytest.raises(ImageError, match="Band 2 holds no data"):
        apply_palette(load_image(data, scale=other.scale), other)
    with pytest.raises(ImageError, match="Band 2 holds no data"):
        load_image(data, bands=[2, 1])


def test_gaps_in_a_band_that_is_not_chosen_hide_nothing():
    samples = scene().astype(np.int16)
    samples[:30, :, 4] = -9999
    options = {"photometric": "minisblack", "planarconfig": "contig"}
    data = tiff(samples, **options, extratags=[(42113, "s", 0, "-9999")])
    assert load_image(data, bands=[4, 3, 1]).alpha is None
    assert np.array_equal(load_image(data, bands=[5, 3, 1]).alpha == 0, samples[..., 4] == -9999)
