"""What a file says of its color and resolution."""

import io
import struct
import subprocess
import sys

import imagecodecs
import numpy as np
import pillow_heif
import pytest
from PIL import Image, PngImagePlugin

from lib import ImageError, load_image
from lib.color.srgb import to_linear
from lib.reading.color_codes import coded_profile
from lib.reading.profiles import srgb_profile
from tests.support.files import tiff
from tests.support.helpers import encoded, photo

LINEAR = coded_profile(1, 8)
RAMP = np.arange(256.0)[None, :, None].repeat(3, axis=2)


def coded(kind, samples, primaries, curve, bits=8):
    samples = np.ascontiguousarray(samples, "u1" if bits == 8 else "u2")
    if kind == "PNG":
        data, chunk = imagecodecs.png_encode(samples), b"cICP" + bytes([primaries, curve, 0, 1])
        checksum = struct.pack(">I", imagecodecs.zlib_crc32(chunk))
        return data[:33] + b"\0\0\0\4" + chunk + checksum + data[33:]
    if kind == "AVIF":
        return imagecodecs.avif_encode(
            samples, level=100, bitspersample=bits, primaries=primaries, transfer=curve, speed=10
        )
    mode = "RGB" if bits == 8 else "RGB;16" if samples.ndim == 3 else "I;16"
    stream, data = io.BytesIO(), (samples << (0 if bits == 8 else 16 - bits)).tobytes()
    codes = {"color_primaries": primaries, "transfer_characteristics": curve}
    if samples.ndim == 3:
        codes |= {"matrix_coefficients": 0, "chroma": 444}
    pillow_heif.from_bytes(mode, samples.shape[1::-1], data).save(stream, quality=-1, **codes)
    return stream.getvalue()


@pytest.mark.parametrize(
    ("kind", "bits"),
    [("PNG", 8), ("PNG", 16), ("AVIF", 8), ("AVIF", 10), ("HEIF", 8), ("HEIF", 10)],
)
@pytest.mark.parametrize(
    ("primaries", "curve", "red"),
    [  # sRGB's red in Display P3 (CSS Color 4), in linear BT.2020 (ITU-R BT.2087), and as it is.
        (12, 13, (0.9175, 0.2003, 0.1386)),
        (9, 8, (0.6274, 0.0691, 0.0164)),
        (1, 13, (1, 0, 0)),
    ],
)
def test_color_codes_are_converted(kind, bits, primaries, curve, red):
    samples = np.full((16, 16, 3), np.rint(np.multiply(red, 2**bits - 1)))
    color = load_image(coded(kind, samples, primaries, curve, bits)).rgb[8, 8]
    assert abs(color - np.array([255, 0, 0])).max() <= (7 if bits == 8 else 2)


@pytest.mark.parametrize("kind", ["PNG", "AVIF", "HEIF"])
@pytest.mark.parametrize("curve", [16, 18])
def test_hdr_is_named(kind, curve):
    with pytest.raises(ImageError, match="HDR"):
        load_image(coded(kind, np.full((16, 16, 3), 148), 9, curve))


def test_a_deep_gray_heic_is_a_ramp_on_no_scale():
    data = coded("HEIF", np.rint(RAMP[..., 0] / 255 * 1023).repeat(16, axis=0), 1, 13, 10)
    picture = load_image(data, scale=(0, 65535))
    assert np.array_equal(picture.rgb[:1], RAMP) and picture.scale is None


@pytest.mark.parametrize(("index", "space", "green"), [("R03", 65535, 0), ("R98", 1, 144)])
def test_a_cameras_adobe_rgb_mark(index, space, green):
    exif = Image.Exif()
    exif[0x8769] = {0xA001: space, 0xA005: {1: index}}
    data = encoded(Image.new("RGB", (8, 8), (144, 255, 60)), "JPEG", exif=exif, quality=100)
    assert abs(int(load_image(data).rgb[0, 0, 0]) - green) <= 12


@pytest.mark.parametrize(("dtype", "top"), [("u2", 65535), ("f4", 1)])
@pytest.mark.parametrize("levels", [256, 60])
@pytest.mark.parametrize("gray", [False, True])
def test_deep_pixels_are_converted_before_they_are_cut(dtype, top, levels, gray):
    light = to_linear(RAMP[:, :levels]) * top
    samples = (np.rint(light) if top > 1 else light).astype(dtype)
    if gray:
        data = tiff(samples[..., 0], iccprofile=imagecodecs.cms_profile("gray", gamma=1.0))
    else:
        data = tiff(samples, photometric="rgb", iccprofile=LINEAR)
    assert np.array_equal(load_image(data).rgb, RAMP[:, :levels])


def test_a_file_with_a_profile_is_not_rescaled_by_its_values():
    floats = np.array([[[0.2159] * 3, [-0.05] * 3, [3] * 3]], "f4")
    picture = load_image(tiff(floats, photometric="rgb", iccprofile=LINEAR))
    assert picture.rgb[0, :, 0].tolist() == [128, 0, 255]
    dark = np.full((2, 2, 3), 4000, "u2")
    assert load_image(tiff(dark, photometric="rgb", iccprofile=srgb_profile())).rgb.max() == 16


@pytest.mark.parametrize("kind", ["JPEG", "WEBP", "AVIF", "HEIF", "PNG"])
@pytest.mark.parametrize(
    ("tags", "dpi"),
    [
        ({271: "Camera"}, None),
        ({282: 300, 283: 150, 296: 2}, (300, 150)),
        ({282: 100, 283: 100, 296: 3}, (254, 254)),
        ({282: 72, 283: 72, 296: 1}, None),
        ({282: 300, 283: 150, 274: 6}, (150, 300)),
    ],
)
def test_a_resolution_is_neither_invented_nor_lost(kind, tags, dpi):
    exif = Image.Exif()
    exif.update(tags)
    found = load_image(encoded(photo(step=16), kind, exif=exif.tobytes())).dpi
    assert found == (dpi and pytest.approx(dpi))


@pytest.mark.parametrize("add", ["add_itxt", "add_text"])
@pytest.mark.parametrize("compressed", [False, True])
def test_a_png_with_much_metadata_is_sound(add, compressed, monkeypatch):
    info = PngImagePlugin.PngInfo()
    getattr(info, add)("XML:com.adobe.xmp", " " * 2**21 + 'tiff:Orientation="3"', zip=compressed)
    info.add_text("transparency", "A text may have any key.")
    data = encoded(photo(), pnginfo=info)
    assert np.array_equal(load_image(data).rgb, photo()[::-1, ::-1])
    monkeypatch.setattr("lib.reading.openers.METADATA_MEGABYTES", 1)
    with pytest.raises(ImageError, match="1 MB of metadata"):
        load_image(data)


def test_a_png_with_a_large_profile_is_converted():
    data = encoded(np.full((2, 2, 3), 55, np.uint8), icc_profile=LINEAR + bytes(2**21))
    assert load_image(data).rgb.max() == 128
    with pytest.raises(ValueError, match="too large"):  # Pillow keeps its own limit for others.
        Image.open(io.BytesIO(data))


def test_a_note_names_the_coded_space():
    (note,) = load_image(coded("PNG", RAMP, 12, 13)).notes
    assert (note.code, note) == ("profile", "Converted to sRGB from its RGB profile, Display P3.")


def test_an_ordinary_file_imports_no_other_decoder(tmp_path):
    for kind in "PNG", "JPEG":
        (tmp_path / kind).write_bytes(encoded(photo(), kind))
    script = (
        "import sys, lib; [lib.load_image(path) for path in sys.argv[1:]];"
        "print({'tifffile', 'pillow_heif', 'imagecodecs'} & set(sys.modules))"
    )
    output = subprocess.check_output([sys.executable, "-c", script, *tmp_path.iterdir()], text=True)
    assert output.strip() == "set()"
