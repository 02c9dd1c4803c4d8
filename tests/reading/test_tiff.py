import io

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image

from lib import ImageError, load_image
from lib.reading.load import count_pixels
from tests.support.files import tiff
from tests.support.helpers import encoded, noise, photo

PIXELS = np.random.default_rng(0).integers(1, 256, (32, 48, 5), np.uint8)
RGB = PIXELS[..., :3]


def flat(values, dtype="u1"):
    return np.full((16, 16, len(values)), values, dtype)


def no_data(value):
    return [(42113, "s", 0, value)]


def with_tag(data, name, value):
    stream = io.BytesIO(data)
    tifffile.TiffFile(stream).pages.first.tags[name].overwrite(value)
    return stream.getvalue()


@pytest.mark.parametrize(
    "options",
    [
        {"bigtiff": True, "byteorder": ">", "compression": "lzw"},
        {"compression": "webp", "compressionargs": {"lossless": True}, "tile": (16, 16)},
        {"compression": 33005, "tile": (16, 16)},
        {"compression": "zstd", "predictor": True},
    ],
)
def test_any_layout_gives_the_same_pixels(options):
    assert np.array_equal(load_image(tiff(RGB, photometric="rgb", **options)).rgb, RGB)


@pytest.mark.parametrize(
    ("mode", "compression"),
    [
        *(("1", name) for name in ("raw", "group3", "group4", "tiff_ccitt")),
        *((mode, "tiff_lzw") for mode in ("L", "LA", "P", "PA", "RGBA", "CMYK", "YCbCr")),
        *((mode, "jpeg") for mode in ("L", "RGB", "CMYK", "YCbCr")),
    ],
)
def test_what_libtiff_writes_is_read_as_libtiff_reads_it(mode, compression):
    data = encoded(Image.fromarray(photo()).convert(mode), "TIFF", compression=compression)
    expected = np.asarray(Image.open(io.BytesIO(data)).convert("RGB"), int)
    assert abs(load_image(data).rgb - expected).mean() < 0.6


def test_planes_of_jpeg():
    planes = np.moveaxis(flat([200, 40, 90]), 2, 0)
    data = tiff(planes, photometric="minisblack", planarconfig="separate", compression="jpeg")
    data = with_tag(with_tag(data, "PhotometricInterpretation", 2), "ExtraSamples", ())
    assert load_image(data.replace(b"JFIF", b"none")).rgb[0, 0].tolist() == [200, 40, 90]


@pytest.mark.parametrize("planar", [False, True])
@pytest.mark.parametrize("dtype", ["u1", "u2", "f4"])
@pytest.mark.parametrize(
    ("photometric", "values", "alpha", "color"),
    [
        ("minisblack", [100], "unassalpha", [100] * 3),
        ("minisblack", [100], "assocalpha", [199] * 3),
        ("miniswhite", [100], "unassalpha", [155] * 3),
        ("rgb", [128, 100, 0], "assocalpha", [255, 199, 0]),
        ("separated", [0, 255, 255, 0], "unassalpha", [255, 0, 0]),
        ("separated", [0, 128, 128, 0], "assocalpha", [255, 0, 0]),
    ],
)
def test_alpha_in_every_model_and_depth(photometric, values, alpha, color, dtype, planar):
    samples = flat(np.array([*values, 128]) * {"u1": 1, "u2": 257, "f4": 1 / 255}[dtype], dtype)
    data = tiff(
        np.moveaxis(samples, 2, 0) if planar else samples,
        photometric=photometric,
        extrasamples=[alpha],
        planarconfig="separate" if planar else "contig",
    )
    picture = load_image(data)
    if photometric == "minisblack" and dtype != "u1":  # In deep gray, a soft alpha is a band.
        assert picture.alpha is None and picture.rgb[0, 0].tolist() == [*values, 128, 0]
    else:
        assert picture.rgb[0, 0].tolist() == color and picture.alpha[0, 0] == 128


@pytest.mark.parametrize("bits", [8, 16])
@pytest.mark.parametrize(
    ("lab", "color"),
    [  # The sRGB colors of CSS Color 4, whose lab() is also under D50.
        ((54.29, 80.8, 69.89), (255, 0, 0)),
        ((29.57, 68.3, -112.03), (0, 0, 255)),
        ((53.59, 0, 0), (128, 128, 128)),
    ],
)
def test_cielab(lab, color, bits):
    stored = np.rint(np.multiply(lab, [(2**bits - 1) / 100, 2 ** (bits - 8), 2 ** (bits - 8)]))
    picture = load_image(tiff(flat(stored % 2**bits, f"u{bits // 8}"), photometric="cielab"))
    assert abs(picture.rgb[0, 0] - np.array(color)).max() <= (4 if bits == 8 else 1)


def test_signed_bytes_keep_their_order():
    levels = load_image(tiff(np.array([[-100, -1, 0, 100]], "i1"))).rgb[0, :, 0]
    assert (np.diff(levels.astype(int)) > 0).all()


@pytest.mark.parametrize("count", [2, 3])
@pytest.mark.parametrize("depth", [np.uint8(1), np.uint16(257)])
@pytest.mark.parametrize("kind", ["contig", "separate", "imagej", "ome"])
def test_two_or_three_bands_are_all_read(kind, count, depth):
    bands = PIXELS[..., :count] * depth
    planes = np.moveaxis(bands, 2, 0)
    if kind in ("imagej", "ome"):
        data = tiff(planes, photometric="minisblack", metadata={"axes": "CYX"}, **{kind: True})
    else:
        stored = bands if kind == "contig" else planes
        data = tiff(stored, photometric="minisblack", planarconfig=kind)
    picture = load_image(data)
    assert np.array_equal(picture.rgb[..., :count], PIXELS[..., :count])
    assert not picture.rgb[..., count:].any() and "first" not in " ".join(picture.notes)


@pytest.mark.parametrize(
    ("axes", "options"),
    [
        ("ZCYX", {"imagej": True}),
        ("ZCYX", {"imagej": True, "truncate": True}),
        ("CZYX", {"ome": True}),
    ],
)
def test_a_stack_gives_the_channels_of_its_first_plane(axes, options):
    planes = np.moveaxis(RGB, 2, 0)
    stack = np.stack([planes, planes // 2], axis=axes.index("Z"))
    picture = load_image(tiff(stack, photometric="minisblack", metadata={"axes": axes}, **options))
    assert np.array_equal(picture.rgb, RGB) and "first" in picture.notes[0]


def test_many_bands_are_counted_and_one_can_be_chosen():
    for data in (
        tiff(PIXELS, photometric="minisblack", planarconfig="contig"),
        tiff(np.moveaxis(PIXELS, 2, 0), imagej=True, metadata={"axes": "CYX"}),
    ):
        assert "all 5 bands" in load_image(data).notes[0]
        assert np.array_equal(load_image(data, bands=1).rgb[..., 1], PIXELS[..., 0])


@pytest.mark.parametrize(
    ("dtype", "value", "text"),
    [
        ("u1", 0, "0"),
        ("u2", 65535, "65535"),
        ("i2", -9999, "-9999"),
        ("f4", np.nan, "nan"),
        ("f4", -9999.9, "-9999.9"),
        ("f4", np.finfo("f4").min, "-3.4028235e+38"),
        ("f4", np.finfo("f4").min, "-3.40282e+38"),
    ],
)
def test_no_data_is_transparent_and_leaves_the_scale_alone(dtype, value, text):
    picture = load_image(tiff(np.array([[value, 10, 90, 200]], dtype), extratags=no_data(text)))
    assert picture.alpha.tolist() == [[0, 255, 255, 255]]
    assert np.array_equal(
        picture.rgb[:, 1:], load_image(tiff(np.array([[10, 90, 200]], dtype))).rgb
    )


def test_zero_in_one_band_is_data_but_minus_9999_is_not():
    for value, dtype, alpha in (0, "u1", [0, 255, 255]), (-9999, "i2", [0, 0, 255]):
        samples = np.array([[[value] * 3, [value, 5, 5], [9, 9, 9]]], dtype)
        data = tiff(samples, photometric="rgb", extratags=no_data(str(value)))
        assert load_image(data).alpha[0].tolist() == alpha
    assert load_image(tiff(RGB, extratags=no_data("-9999"))).alpha is None


def test_a_mask_page_is_transparency():
    stream, mask = io.BytesIO(), PIXELS[..., 4] > 99
    with tifffile.TiffWriter(stream) as writer:
        writer.write(RGB, metadata=None)
        writer.write(mask, photometric="mask", subfiletype=4, metadata=None)
    assert np.array_equal(load_image(stream.getvalue()).alpha, mask * 255)


@pytest.mark.parametrize("subifds", [0, 1])
def test_a_thumbnail_is_passed_over(subifds):
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as writer:
        writer.write(noise(4, 4), subfiletype=1, subifds=subifds, photometric="rgb", metadata=None)
        writer.write(RGB, metadata=None)
    assert np.array_equal(load_image(stream.getvalue()).rgb, RGB)
    assert count_pixels(stream.getvalue(), 10**6) == 32 * 48


def photoshop(photometric, channels, kind):
    info = b"8BIM\x04\x35\0\0\0\0\0\x11\0\0\0\1" + bytes(12) + bytes([kind, 0])
    tags = [(34377, "B", len(info), info)]
    return tiff(PIXELS[..., :channels], photometric=photometric, extrasamples=[0], extratags=tags)


def test_a_saved_selection_is_no_ink():
    assert "first 4" in load_image(photoshop("separated", 5, 1)).notes[0]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (tiff(PIXELS, photometric="separated", extrasamples=[0]), "spot channel"),
        (photoshop("rgb", 4, 2), "spot channel"),
        (tiff(PIXELS[..., :4], photometric="separated", extratags=[(332, "H", 1, 2)]), "spot inks"),
        (tiff(RGB, extratags=[(50706, "B", 4, b"\1\4\0\0")]), "camera raw"),
        (tiff(PIXELS[..., 0], photometric="cfa"), "camera raw"),
        (b"II*\0\x10\0\0\0CR\2\0" + bytes(40), "camera raw"),
        (b"\0\0\0\x18ftypcrx " + bytes(40), "camera raw"),
        (tiff(np.ones((4, 4), "c8")), "complex64"),
        (with_tag(tiff(RGB), "Compression", 32809), "THUNDERSCAN"),
        (with_tag(tiff(RGB), "PhotometricInterpretation", 32845), "LOGLUV"),
        (with_tag(tiff(RGB, photometric="ycbcr"), "YCbCrSubSampling", (2, 2)), "subsampled"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_kind_that_is_not_read_is_named(data, cause):
    with pytest.raises(ImageError, match=cause) as caught:
        load_image(data)
    assert "damaged" not in str(caught.value)


PRIMARIES = [(319, "2I", 6, (64, 100, 33, 100, 30, 100, 60, 100, 15, 100, 6, 100))]
ON_A_MAP = [(34735, "H", 4, (1, 1, 0, 0))]


@pytest.mark.parametrize(
    ("channels", "highest", "options", "top"),
    [
        (3, 13000, {}, 65535),
        (3, 6000, {}, 65535),
        (3, 6000, {"extratags": PRIMARIES}, 65535),
        (3, 4000, {"extratags": PRIMARIES}, 4095),
        (3, 13000, {"extratags": ON_A_MAP}, 16383),
        (3, 13000, {"ome": True}, 16383),
        (1, 13000, {"extratags": PRIMARIES}, 16383),
    ],
)
def test_tags_tell_a_dark_photo_from_a_measurement(channels, highest, options, top):
    samples = np.rint(photo()[..., :channels] / 255 * highest).astype(np.uint16).squeeze()
    picture = load_image(tiff(samples, photometric="rgb" if channels == 3 else None, **options))
    assert picture.scale == (0, top)
    assert np.array_equal(picture.rgb[..., :channels].squeeze(), np.rint(samples / top * 255))


def test_a_gray_photo_through_a_lens_stays_dark_with_its_stars():
    samples = np.full((64, 64), 900, np.uint16)
    samples[9, 9], samples[0] = 7001, 0
    assert load_image(encoded(samples, "TIFF")).scale == (0, 1023)
    assert load_image(encoded(samples, "TIFF", tiffinfo={34665: {33437: 2.8}})).scale == (0, 65535)


@pytest.mark.parametrize("white", [1, 255])
def test_a_sharpened_photo_of_floats_keeps_its_colors(white):
    samples = (photo() / 255).astype(np.float32)
    samples[:9, :9], samples[-9:, -9:] = -0.1, 1.2
    assert np.array_equal(
        load_image(tiff(samples * white, photometric="rgb")).rgb[9:-9], photo()[9:-9]
    )


@pytest.mark.parametrize(
    ("dtype", "opaque"), [("u2", 255), ("i2", 32767), ("i4", 255), ("f4", 255), ("f4", 1)]
)
def test_a_deep_alpha_is_opaque_where_its_writer_meant_it(dtype, opaque):
    samples = np.dstack([RGB[:1, :3], [[0, opaque / 5, opaque]]]).astype(dtype)
    data = tiff(samples, photometric="rgb", extrasamples=["unassalpha"])
    assert load_image(data).alpha.tolist() == [[0, 51, 255]]


@pytest.mark.parametrize(
    ("compression", "mode", "transform", "software"),
    [
        (33003, "YCbCr", 0, False),
        (33003, "RGB", 1, False),
        (33004, "YCbCr", 1, False),
        (33004, "RGB", 1, "tifffile.py"),
    ],
)
def test_jpeg_2000_from_aperio_and_libvips_holds_ycbcr(compression, mode, transform, software):
    pixels = photo()[:64, :64]
    stored = np.asarray(Image.fromarray(pixels).convert(mode))
    piece = encoded(stored, "JPEG2000", no_jp2=True, mct=transform)
    layout = {"shape": pixels.shape, "dtype": "u1", "tile": (64, 64), "photometric": "rgb"}
    data = tiff(iter([piece]), compression=compression, software=software, **layout)
    assert abs(load_image(data).rgb - pixels.astype(int)).max() <= 3


def test_the_mask_of_lerc_is_no_data():
    values, valid = PIXELS[:32, :32, 0].astype("f4"), PIXELS[:32, :32, 1] > 99
    piece = imagecodecs.lerc_encode(values, masks=valid)
    data = tiff(iter([piece]), compression="lerc", shape=(30, 31), dtype="f4", tile=(32, 32))
    assert np.array_equal(load_image(data).alpha, valid[:30, :31] * 255)


def test_a_mask_may_follow_the_overviews():
    stream, mask = io.BytesIO(), PIXELS[..., 4] > 99
    with tifffile.TiffWriter(stream) as writer:
        writer.write(RGB, metadata=None)
        writer.write(RGB[::2, ::2], subfiletype=1, metadata=None)
        writer.write(mask, photometric="mask", subfiletype=4, metadata=None)
    assert np.array_equal(load_image(stream.getvalue()).alpha, mask * 255)


@pytest.mark.parametrize("count", [2, 5])
def test_an_array_with_its_bands_last_is_no_stack(count):
    picture = load_image(tiff(PIXELS[..., :count]), bands=2)
    assert np.array_equal(picture.rgb[..., 0], PIXELS[..., 1])
    assert picture.band_count == count


def test_a_sound_bmp_of_another_layout_is_not_called_damaged():
    data = bytearray(encoded(PIXELS[..., :4], "BMP"))
    data[28], data[30] = 16, 3  # 16 bits, in fields that the first pixels' bytes now describe
    with pytest.raises(ImageError, match="does not read this kind of BMP"):
        load_image(data)
