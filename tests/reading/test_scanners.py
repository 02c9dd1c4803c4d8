"""Slides and stacks as scanners and microscopes write them."""

import io
import os
import pickle
import struct
import tempfile

import imagecodecs
import numpy as np
import pytest
import tifffile
from PIL import Image
from skimage.data import immunohistochemistry

from lib.model.picture import ImageError
from lib.reading.load import load_image
from lib.reading.scanners import Scan, open_tiff
from lib.reading.slide import open_slide
from lib.reading.stacks import Place
from tests.support.files import tiff

PIXELS = np.random.default_rng(0).integers(1, 256, (128, 128, 3), np.uint8)
TILED = {"tile": (64, 64), "photometric": "rgb", "metadata": None}


def with_counts(content, change, page=0):
    stream = io.BytesIO(content)
    with tifffile.TiffFile(stream) as file:
        tags = file.pages[page].tags
        tag = tags.get("TileByteCounts") or tags["StripByteCounts"]
        tag.overwrite([change(at, count) for at, count in enumerate(tag.value)])
    return stream.getvalue()


def leica():
    def image(sides, pages, extent, offset):
        levels = "".join(
            f'<dimension sizeX="{side}" sizeY="{side}" r="{level}" ifd="{page}"/>'
            for level, (side, page) in enumerate(zip(sides, pages, strict=True))
        )
        return (
            f'<image><pixels sizeX="{sides[0]}" sizeY="{sides[0]}">{levels}</pixels>'
            f'<view sizeX="{extent}" sizeY="{extent}" offsetX="{offset}" offsetY="{offset}"/>'
            "<scanSettings><objectiveSettings><objective>20</objective></objectiveSettings>"
            "<illuminationSettings><illuminationSource>brightfield</illuminationSource>"
            "</illuminationSettings></scanSettings></image>"
        )

    xml = (
        '<?xml version="1.0"?><scn xmlns="http://www.leica-microsystems.com/scn/2010/10/01">'
        '<collection sizeX="640000" sizeY="640000">'
        f"{image([64], [0], 640000, 0)}{image([128, 64], [1, 2], 64000, 100000)}</collection></scn>"
    )
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream) as file:
        file.write(np.zeros((64, 64, 3), np.uint8), description=xml, compression="zlib", **TILED)
        for level in PIXELS, PIXELS[::2, ::2]:
            file.write(level, compression="zlib", **TILED)
    return stream.getvalue()


def test_a_leica_slide_gives_its_scan_and_leaves_no_copy(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    picture = load_image(leica())
    assert np.array_equal(picture.rgb, PIXELS) and picture.pixel_size.width == 0.5
    assert not list(tmp_path.iterdir())
    level = load_image(leica(), max_pixels=5000)
    assert np.array_equal(level.rgb, PIXELS[::2, ::2]) and level.pixel_size.width == 1
    (path := tmp_path / "slide.scn").write_bytes(leica())
    assert np.array_equal(open_slide(path).read(np.s_[50:90, 3:70]).rgb, PIXELS[50:90, 3:70])


def test_a_scanners_damaged_tile_is_named():
    content = with_counts(leica(), lambda at, count: count // 2 if at == 3 else count, page=1)
    with pytest.raises(ImageError, match="tile at x = 64 and y = 64 is damaged"):
        load_image(content)


def test_a_philips_slide_omits_what_was_not_scanned():
    xml = (
        '<?xml version="1.0"?><DataObject ObjectType="DPUfsImport">'
        '<Attribute Name="PIM_DP_SCANNED_IMAGES"><Array><DataObject ObjectType="DPScannedImage">'
        '<Attribute Name="PIM_DP_IMAGE_TYPE">WSI</Attribute>'
        '<Attribute Name="DICOM_PIXEL_SPACING">"0.00025" "0.00025"</Attribute>'
        '<Attribute Name="PIIM_PIXEL_DATA_REPRESENTATION_SEQUENCE"><Array>'
        '<DataObject ObjectType="PixelDataRepresentation">'
        '<Attribute Name="DICOM_PIXEL_SPACING">"0.00025" "0.00025"</Attribute>'
        "</DataObject></Array></Attribute></DataObject></Array></Attribute></DataObject>"
    )
    content = tiff(PIXELS, software="Philips DP v1.0", description=xml, compression="zlib", **TILED)
    content = with_counts(content, lambda at, count: count * (at != 1))
    assert isinstance(open_tiff(io.BytesIO(content)), Scan)
    assert np.count_nonzero(load_image(content).alpha) == 3 * 64 * 64
    assert load_image(content).pixel_size.width == pytest.approx(0.25)


def test_a_hamamatsu_slide_has_its_pixel_size():
    """An NDPI is one JPEG strip, and its offsets to pages have 64 bits."""
    jpeg = imagecodecs.jpeg8_encode(immunohistochemistry()[:128, :128], subsampling="444")
    start = 12 + 8 + len(jpeg)
    longs = {256: 128, 257: 128, 258: 8, 259: 7, 262: 6, 273: 20, 277: 3, 278: 128, 279: len(jpeg)}
    entries = [(code, 4, 1, value) for code, value in (longs | {296: 3, 65420: 1}).items()]
    entries += [(271, 2, 2, ord("H")), (282, 5, 1, 12), (283, 5, 1, 12), (65424, 9, 1, 0)]
    entries.append((65421, 11, 1, int(np.float32(20).view(np.uint32))))  # The lens
    content = (
        b"II*\0" + struct.pack("<QII", start, 40000, 1) + jpeg + struct.pack("<H", len(entries))
    )
    content += b"".join(struct.pack("<HHII", *entry) for entry in sorted(entries))
    content += bytes(8 + 4 * len(entries))
    assert isinstance(open_tiff(io.BytesIO(content)), Scan)
    picture = load_image(content)
    assert np.abs(picture.rgb.astype(int) - imagecodecs.jpeg8_decode(jpeg)).max() <= 1
    assert picture.pixel_size.width == 0.25


def test_a_later_image_of_an_ome_file_has_its_own_levels():
    stream = io.BytesIO()
    with tifffile.TiffWriter(stream, ome=True) as file:
        for size, pixels in (1, PIXELS), (3, PIXELS[::-1]):
            file.write(pixels, tile=(64, 64), subifds=1, metadata={"PhysicalSizeX": size})
            file.write(pixels[::2, ::2], tile=(64, 64), subfiletype=1)
    level = load_image(stream.getvalue(), plane=2, max_pixels=5000)
    assert np.array_equal(level.rgb, PIXELS[::-2, ::2]) and level.pixel_size.width == 6


@pytest.mark.parametrize("dtype", [np.uint8, np.uint16])
def test_tiles_that_were_not_scanned_are_clear(tmp_path, dtype):
    content = tiff(PIXELS.astype(dtype), compression="zlib", **TILED)
    (path := tmp_path / "a.tif").write_bytes(with_counts(content, lambda at, n: n * (at in (1, 2))))
    scanned = np.kron([[0, 255], [255, 0]], np.ones((64, 64)))
    assert np.array_equal(load_image(path).alpha, scanned)
    assert np.array_equal(open_slide(path).read(np.s_[9:99, 60:70]).alpha, scanned[9:99, 60:70])


@pytest.mark.parametrize("compression", [None, "lzw", "zlib", "packbits", "zstd", "jpeg"])
@pytest.mark.parametrize("layout", [TILED, {"rowsperstrip": 32}])
def test_a_short_piece_is_refused(compression, layout):
    content = tiff(PIXELS, compression=compression, **layout)
    with pytest.raises(ImageError, match=r"(Tile|Strip) 2, at x = \d+ and y = \d+, is damaged"):
        load_image(with_counts(content, lambda at, count: count // 2 if at == 1 else count))


def test_a_slide_that_changes_is_refused_by_a_worker_too(tmp_path):
    (path := tmp_path / "a.tif").write_bytes(tiff(PIXELS, **TILED))
    slide = open_slide(path)
    path.write_bytes(tiff(PIXELS[::-1], **TILED))
    os.utime(path, (1, 1))
    for source in slide, pickle.loads(pickle.dumps(slide)):
        with pytest.raises(ImageError, match="changed"):
            source.read(np.s_[0:9, 0:9])


@pytest.mark.parametrize(
    ("software", "resolution", "unit", "size"),
    [
        ("NDP.scan 3.1", 40000, "centimeter", 0.25),
        ("PerkinElmer-QPI", 5000, "centimeter", 2),
        ("libvips", 20000, "centimeter", 0.5),
        ("NDP.view", 96, "inch", None),
        ("A platesetter", 5080, "inch", None),
        ("An editor", 118, "centimeter", None),
    ],
)
def test_a_scanners_resolution_is_a_pixel_size(software, resolution, unit, size):
    content = tiff(PIXELS, software=software, resolution=(resolution,) * 2, resolutionunit=unit)
    found = load_image(content).pixel_size
    assert (found and found.width) == size


def test_each_image_of_an_ome_file_has_its_planes_and_its_pixel_size():
    stream, stack = io.BytesIO(), PIXELS.reshape(-1)[:2400].reshape(3, 2, 20, 20)
    with tifffile.TiffWriter(stream, ome=True) as file:
        file.write(PIXELS[:9], metadata={"Name": "macro image"})
        file.write(PIXELS, metadata={"Name": "A1", "PhysicalSizeX": 0.5})
        names = {"Channel": {"Name": ["DAPI", "GFP"]}}
        file.write(stack, metadata={"Name": "B2", "axes": "ZCYX", "PhysicalSizeX": 2, **names})
    first, third = load_image(stream.getvalue()), load_image(stream.getvalue(), plane=3)
    assert np.array_equal(first.rgb, PIXELS) and (first.planes, first.pixel_size.width) == (4, 0.5)
    assert "2 images" in first.notes[0] and third.pixel_size.width == 2
    assert third.notes[0] == 'This is plane 3 of 4: image "B2", Z 2.'
    reader = open_tiff(stream, 3)
    assert (reader.place, reader.tags.band_names) == (Place("B2", 2), ("DAPI", "GFP"))
    assert np.array_equal(reader.read(np.s_[0:20, 0:20])[0].samples, np.moveaxis(stack[1], 0, -1))
    with pytest.raises(ImageError, match="no plane 5: the image has 4"):
        open_tiff(stream, 5)


def test_imagej_and_qptiff_name_their_channels():
    names, channels = ("DAPI", "CD8"), np.moveaxis(PIXELS, -1, 0)[:2]
    imagej = io.BytesIO(tiff(channels, imagej=True, metadata={"axes": "CYX", "Labels": names}))
    qptiff = io.BytesIO()
    with tifffile.TiffWriter(qptiff) as file:
        for name, channel in zip(names, channels, strict=True):
            text = f"<QPI><Name>{name}</Name></QPI>"
            file.write(channel, software="PerkinElmer-QPI", description=text, metadata=None)
    assert open_tiff(imagej).tags.band_names == open_tiff(qptiff).tags.band_names == names


def as_libvips(samples):
    tile = imagecodecs.jpeg2k_encode(samples, codecformat="j2k", reversible=True)
    shape = {"shape": samples.shape, "dtype": np.uint8}
    return tiff(iter([tile]), compression=33004, software=False, **shape, **TILED)


@pytest.mark.parametrize("mode", ["RGB", "YCbCr"])
def test_libvips_jpeg_2000_has_the_right_colors_either_way(mode):
    rgb = immunohistochemistry()[:64, :64]
    found = load_image(as_libvips(np.array(Image.fromarray(rgb).convert(mode)))).rgb
    assert np.abs(found.astype(int) - rgb).max() <= 3


def test_jpeg_2000_that_could_be_either_is_refused():
    with pytest.raises(ImageError, match="RGB or YCbCr"):
        load_image(as_libvips(np.full((64, 64, 3), 120, np.uint8)))
