import io
from pathlib import Path

import numpy as np
import pytest
import skimage.data
import tifffile
from PIL import Image, ImageCms

from lib import ImageError, load_image
from lib.reading.arrays import to_picture

RGBA = np.random.default_rng(0).integers(1, 256, (6, 9, 4), dtype=np.uint8)
RGB = RGBA[..., :3].copy()
GRAY = RGB[..., 0]


def assert_same(picture, expected):
    np.testing.assert_array_equal(picture.rgb, expected.rgb)
    np.testing.assert_array_equal(picture.alpha, expected.alpha)
    assert (picture.scale, picture.dpi) == (expected.scale, expected.dpi)
    assert picture.notes == expected.notes


def turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    return {"exif": exif, "dpi": (300, 150)}


@pytest.mark.parametrize(
    ("image", "kind", "options"),
    [
        *[
            (Image.fromarray(RGBA).convert(mode), "TIFF", {})
            for mode in ("1", "L", "LA", "PA", "RGBA", "CMYK")
        ],
        (Image.fromarray(RGB).convert("LAB"), "TIFF", {}),
        (Image.fromarray(RGB).quantize(5), "PNG", {"transparency": 2}),
        (Image.fromarray(RGB), "PNG", {"transparency": tuple(RGB[0, 0].tolist())}),
        (Image.fromarray(RGB), "JPEG", turned()),
        (Image.fromarray(RGB), "TIFF", turned()),
        (Image.fromarray(GRAY * np.uint16(257)), "PNG", {"transparency": int(GRAY[0, 0]) * 257}),
        (Image.fromarray(GRAY * np.uint16(16)), "TIFF", {}),
        (Image.fromarray(GRAY * np.int32(1000)), "TIFF", {}),
        (Image.fromarray(GRAY * np.float32(3)), "TIFF", {}),
    ],
)
def test_a_pillow_image_is_converted_as_its_file_is(image, kind, options):
    file = io.BytesIO()
    image.save(file, kind, **options)
    assert_same(to_picture(Image.open(file)), load_image(file.getvalue()))


def test_a_profile_is_applied_and_the_callers_image_is_kept():
    with Image.open(Path(skimage.data.data_dir) / "rocket.jpg") as image:
        before, info = image.tobytes(), dict(image.info)
        source = ImageCms.ImageCmsProfile(io.BytesIO(info["icc_profile"]))
        expected = ImageCms.profileToProfile(image, source, ImageCms.createProfile("sRGB"))
        assert np.abs(to_picture(image).rgb - np.asarray(expected, int)).max() <= 1
        assert (image.tobytes(), image.info) == (before, info)


@pytest.mark.parametrize("mode", ["P", "CMYK", "YCbCr", "LAB", "HSV", "RGBX", "RGBa"])
def test_orange_is_orange_in_every_mode(mode):
    image = Image.new("RGB", (2, 2), (204, 102, 51))
    image = image.convert("RGBA").convert(mode) if mode == "RGBa" else image.convert(mode)
    assert np.abs(to_picture(image).rgb - np.array([204, 102, 51])).max() <= 3


@pytest.mark.parametrize("channels", [0, [0], [0, 3], [0, 1, 2], [0, 1, 2, 3]])
@pytest.mark.parametrize("unit", [np.uint8(1), np.uint16(257), 1 / 255, np.float32(1 / 255)])
def test_every_type_and_layout_gives_the_same_pixels(channels, unit):
    array = RGBA[..., channels]
    expected = np.asarray(Image.fromarray(array.squeeze()).convert("RGBA"))
    picture = to_picture(array * unit)
    np.testing.assert_array_equal(picture.rgb, expected[..., :3])
    np.testing.assert_array_equal(255 if picture.alpha is None else picture.alpha, expected[..., 3])
    assert picture.scale == ((0, 65535) if unit == 257 else None)


@pytest.mark.parametrize("scale", [None, (100, 3000)])
def test_uint16_goes_by_the_rule_of_a_tiff(scale):
    file = io.BytesIO()
    tifffile.imwrite(file, RGB * np.uint16(16))
    assert_same(to_picture(RGB * np.uint16(16), scale), load_image(file.getvalue(), scale=scale))


def test_floats_bools_and_a_given_scale():
    picture = to_picture(np.array([[-1e-6, 1 + 1e-6, np.nan]]))
    assert picture.rgb[0, :2, 0].tolist() == [0, 255]
    assert picture.alpha.tolist() == [[255, 255, 0]]
    assert to_picture(np.array([[True, False]])).rgb[0, :, 0].tolist() == [255, 0]
    for kind in float, int:
        picture = to_picture(RGBA.astype(kind), (0, 255))
        np.testing.assert_array_equal(np.dstack([picture.rgb, picture.alpha]), RGBA)


def test_pictures_and_uint8_arrays_are_not_copied():
    assert np.shares_memory(to_picture(to_picture(RGB)).rgb, RGB)


@pytest.mark.parametrize(
    ("image", "advice"),
    [
        ("photo.jpg", "load_image"),
        (Path("photo.jpg"), "load_image"),
        (None, "NumPy array"),
        (RGB.astype(float), "divide by 255"),
        (RGB.astype(int), "astype"),
        (RGB.transpose(2, 0, 1), "channels last"),
        (RGB[:0], "shape"),
        (np.full((2, 2), np.nan), "transparent"),
        (Image.new("RGB", (0, 0)), "no pixels"),
    ],
)
def test_anything_else_is_refused_with_advice(image, advice):
    with pytest.raises(ImageError, match=advice):
        to_picture(image)
