import io

import imagecodecs
import numpy as np
import pillow_heif
import png
import pytest
from PIL import Image, ImageCms, ImageOps

from lib import ImageError, load_image
from tests.support.files import claimed_png, tiff
from tests.support.helpers import encoded, noise, photo

pillow_heif.register_heif_opener()

FORMATS = ["PNG", "JPEG", "WEBP", "AVIF", "HEIF", "TIFF", "BMP", "GIF"]


def png_file(samples, **options):
    stream = io.BytesIO()
    png.Writer(samples.shape[1], len(samples), **options).write(
        stream, samples.reshape(len(samples), -1).tolist()
    )
    return stream.getvalue()


@pytest.mark.parametrize("kind", FORMATS)
def test_a_format_is_known_by_its_content(kind, tmp_path):
    path = tmp_path / "wrong.txt"
    path.write_bytes(encoded(photo(), kind))
    for file in path, str(path), path.read_bytes(), io.BytesIO(path.read_bytes()):
        picture = load_image(file)
        assert abs(picture.rgb - photo().astype(int)).mean() < 8
        assert picture.alpha is None and picture.notes == ()


@pytest.mark.parametrize("kind", FORMATS)
@pytest.mark.parametrize("share", [0.001, 0.3, 0.9])
def test_a_truncated_file_is_refused(kind, share):
    data = encoded(photo(), kind)
    with pytest.raises(ImageError, match="truncated"):
        load_image(data[: max(int(len(data) * share), 20)])


@pytest.mark.parametrize("kind", [*FORMATS, "deep TIFF"])
@pytest.mark.filterwarnings("ignore::UserWarning")  # Pillow remarks on the damage.
def test_damage_raises_nothing_but_image_error(kind):
    data = (
        tiff(photo(step=16) * np.uint16(257)) if "deep" in kind else encoded(photo(step=16), kind)
    )
    generator = np.random.default_rng(0)
    for _ in range(40):
        damaged = np.frombuffer(data, np.uint8).copy()
        damaged[generator.integers(min(len(data), 300), size=3)] = generator.integers(256, size=3)
        try:
            assert load_image(damaged.tobytes(), max_pixels=10**6).rgb.dtype == np.uint8
        except ImageError as error:
            assert str(error).endswith(".")


@pytest.mark.parametrize(
    ("file", "cause"),
    [
        (b"", "empty"),
        (b"hello, world", "not an image"),
        (b"%!PS-Adobe-3.0 EPSF-3.0\n%%BoundingBox: 0 0 1 1", "not an image"),
        ("no such file.png", "cannot be opened"),
        (claimed_png(20_000, 20_000), "FEWHUE_MAX_MEGAPIXELS"),
        (claimed_png(90_000, 90_000), "250 megapixels"),
        (claimed_png(16_320, 12_240), "truncated"),  # A 200 MP photo passes the limit.
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
@pytest.mark.filterwarnings("error::PIL.Image.DecompressionBombWarning")
def test_the_cause_is_named(file, cause):
    with pytest.raises(ImageError, match=cause):
        load_image(file)


@pytest.mark.parametrize("interlace", [False, True])
@pytest.mark.parametrize(
    ("bits", "channels"), [(1, 1), (2, 1), (4, 1), *((b, c) for b in (8, 16) for c in (1, 2, 3, 4))]
)
def test_every_kind_of_png_matches_pypng(bits, channels, interlace):
    samples = np.random.default_rng(bits).integers(2**bits, size=(9, 11, channels))
    samples[1, 1] = samples[0, 0] ^ 1  # Differs from the transparent color in its last bit only.
    options = (
        {"alpha": True} if channels % 2 == 0 else {"transparent": tuple(samples[0, 0].tolist())}
    )
    data = png_file(samples, bitdepth=bits, greyscale=channels < 3, interlace=interlace, **options)
    expected = np.array([list(row) for row in png.Reader(bytes=data).asRGBA()[2]]).reshape(9, 11, 4)
    picture = load_image(data)
    assert (
        abs(np.dstack([picture.rgb, picture.alpha]) - expected * 255 / (2**bits - 1)).max() <= 0.5
    )


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF", "WEBP", "deep TIFF"])
@pytest.mark.parametrize("orientation", range(1, 9))
def test_orientation_is_applied(kind, orientation):
    stored = Image.fromarray(photo("chelsea"))
    exif = stored.getexif()
    exif[274] = orientation
    if kind == "deep TIFF":
        data = tiff(photo("chelsea") * np.uint16(257), extratags=[(274, "H", 1, orientation)])
    else:
        data = encoded(stored, kind, exif=exif)
    assert abs(load_image(data).rgb - np.asarray(ImageOps.exif_transpose(stored), int)).mean() < 5


@pytest.mark.parametrize("kind", ["GIF", "PNG", "WEBP", "TIFF"])
def test_the_first_frame_is_taken(kind):
    frames = [Image.new("RGB", (8, 8), color) for color in ("red", "blue")]
    picture = load_image(encoded(frames[0], kind, save_all=True, append_images=frames[1:]))
    assert picture.rgb[0, 0, 0] > 250 and "first" in picture.notes[0]


@pytest.mark.parametrize("kind", ["PNG", "TIFF"])
def test_a_profile_is_converted(kind):
    adobe = imagecodecs.cms_profile("adobergb")
    # sRGB's green, as the Adobe RGB (1998) primaries spell it.
    picture = load_image(encoded(np.array([[[144, 255, 60]]], np.uint8), kind, icc_profile=adobe))
    assert (
        abs(picture.rgb[0, 0] - np.array([0, 255, 0])).max() <= 8 and "profile" in picture.notes[0]
    )


def test_an_srgb_or_broken_profile_changes_nothing():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    for profile, notes in (srgb, 0), (b"broken", 1):
        picture = load_image(encoded(photo(), icc_profile=profile))
        assert np.array_equal(picture.rgb, photo()) and len(picture.notes) == notes


def test_cmyk_without_a_profile():
    picture = load_image(encoded(Image.new("CMYK", (8, 8), (255, 0, 0, 0)), "JPEG"))
    assert picture.rgb[0, 0].tolist() == [0, 255, 255] and "CMYK" in picture.notes[0]


@pytest.mark.parametrize(
    ("values", "dtype", "scale", "levels"),
    [
        ([0, 4096, 65535], "u2", (0, 65535), [0, 16, 255]),
        ([0, 2048, 4095], "u2", (0, 4095), [0, 128, 255]),
        ([0, 2048, 4095], ">u2", (0, 4095), [0, 128, 255]),
        ([0.2, 0.4, 0.6], "f4", (0, 1), [51, 102, 153]),
        ([-10, 0, 40], "f8", (-10, 40), [0, 51, 255]),
        ([-10, 0, 40], "i2", (-10, 40), [0, 51, 255]),
        ([0, 1, np.inf], "f2", (0, 1), [0, 255, 255]),
    ],
)
@pytest.mark.parametrize("layout", ["gray", "rgb", "planar"])
def test_deep_tiffs_are_scaled(values, dtype, scale, levels, layout):
    gray = np.array([values] * 5, dtype)
    if layout == "gray":
        data = tiff(gray, photometric="minisblack")
    elif layout == "rgb":
        data = tiff(np.dstack([gray] * 3), photometric="rgb", compression="lzw")
    else:
        data = tiff(np.stack([gray] * 3), photometric="rgb", planarconfig="separate")
    picture = load_image(data)
    assert picture.scale == scale and picture.rgb[0, :, 1].tolist() == levels and picture.notes


def test_twelve_bits_are_assumed_for_gray_pngs_only_and_a_caller_can_fix_the_scale():
    dark = np.full((2, 2, 3), 4000)
    gray = png_file(dark[..., 0], bitdepth=16, greyscale=True)
    assert load_image(gray).rgb.max() == 249 and "12-bit" in load_image(gray).notes[0]
    assert load_image(png_file(dark, bitdepth=16, greyscale=False)).rgb.max() == 16
    assert load_image(gray, scale=(0, 65535)).rgb.max() == 16
    assert "clipped" in load_image(gray, scale=(0, 1000)).notes[0]
    with pytest.raises(ValueError, match="scale"):
        load_image(gray, scale=(5, 5))


def test_nan_is_transparent():
    picture = load_image(tiff(np.array([[np.nan, 2], [4, 6]], "f4")))
    assert picture.alpha.tolist() == [[0, 255], [255, 255]] and picture.scale == (2, 6)


def test_opaque_rgba_has_no_alpha():
    assert load_image(encoded(Image.fromarray(photo()).convert("RGBA"))).alpha is None


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "TIFF"])
def test_the_resolution_tag_is_read(kind):
    assert load_image(encoded(photo(), kind, dpi=(300, 150))).dpi == pytest.approx(
        (300, 150), abs=0.02
    )
    assert load_image(encoded(photo(), kind)).dpi is None


def test_a_gif_is_clear_beyond_its_frame():
    pixels = noise(4, 5, levels=4) * 80
    data = bytearray(encoded(pixels, "GIF"))
    data[6], data[8] = 9, 7  # The canvas's width and height
    picture = load_image(data)
    assert np.array_equal(picture.rgb[:4, :5], pixels)
    assert np.array_equal(picture.alpha, np.pad(np.full((4, 5), 255), ((0, 3), (0, 4))))


@pytest.mark.parametrize("kind", FORMATS)
def test_a_fault_of_ours_is_not_blamed_on_the_file(kind, monkeypatch):
    monkeypatch.setattr("lib.reading.load.converter", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load_image(encoded(photo(step=16), kind))


@pytest.mark.parametrize("step", ["pillow.stated_dpi", "openers.check_size", "pillow._release"])
def test_a_fault_between_the_calls_of_a_decoder_is_not_blamed_on_the_file(step, monkeypatch):
    monkeypatch.setattr(f"lib.reading.{step}", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        load_image(png_file(np.ones((2, 2), int), bitdepth=16, greyscale=True))


@pytest.mark.parametrize("kind", ["AVIF", "HEIF"])
def test_the_brand_of_the_container_leaves_the_codec_to_the_later_ones(kind):
    data = encoded(photo(step=16), kind)
    assert np.array_equal(load_image(data[:8] + b"mif1" + data[12:]).rgb, load_image(data).rgb)
