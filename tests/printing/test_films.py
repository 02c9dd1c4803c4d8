"""The paper, PDF and films, as PDFium and resvg draw them."""

import ctypes
import io

import numpy as np
import pypdfium2 as pdfium
import pytest
import resvg_py
from PIL import Image
from scipy import ndimage

from lib import Palette, Swatch, apply_palette, save_films, save_image, save_plates
from lib.cli import main
from lib.model.press import parse_length
from tests.support.files import GOLD, NAVY, WHITE, logo

NAMES = "Paper", "紺 Синий", r"Gold) Tj \ <b>"
DOTS = 10  # In a millimeter.


def inked(pixels=None):
    swatches = tuple(map(Swatch, (WHITE, NAVY, GOLD), NAMES))
    return apply_palette(logo() if pixels is None else pixels, Palette(swatches))


def pages(path):
    """Each page's black, and its text."""
    return [
        (
            np.array(page.render(DOTS * 25.4 / 72).to_pil().convert("L")) < 128,
            page.get_textpage().get_text_range(),
        )
        for page in pdfium.PdfDocument(path)
    ]


def films(tmp_path, **options):
    """At a millimeter to the pixel."""
    save_films(inked(), tmp_path / "f.pdf", **{"width": "10cm", "paper": "fff"} | options)
    return pages(tmp_path / "f.pdf")


def expected(color):
    """The logo's pixels of one color, on a page with margins of 25 mm."""
    area = np.pad((logo()[10:70, 10:110] == color).all(axis=2), 25)
    return area.repeat(DOTS, 0).repeat(DOTS, 1)


def assert_prints(film, area):
    """Within a dot, inside the marks."""
    wrong = (film[:1100, :1500] != area)[200:-200, 200:-200]
    assert not ndimage.binary_erosion(wrong, np.ones((2, 2))).any()


def test_each_ink_has_a_film_at_true_size_with_its_name_and_the_same_marks(tmp_path):
    (navy, navy_text), (gold, gold_text) = films(tmp_path)
    assert_prints(navy, expected(NAVY))
    assert_prints(gold, expected(GOLD))
    assert f"#102a5c {NAMES[1]}" in navy_text and "100.0 × 60.0 mm" in navy_text
    assert NAMES[2] in gold_text
    for margin in np.s_[:200], np.s_[900:1025]:
        assert navy[margin].any() and (navy[margin] == gold[margin]).all()
    assert (navy[1030:] != gold[1030:]).any()


def test_a_mirrored_film_is_flipped_whole(tmp_path):
    assert_prints(films(tmp_path, mirror=True)[1][0], expected(GOLD)[:, ::-1])


def test_the_lighter_ink_spreads_under_the_darker_and_nowhere_else(tmp_path):
    (navy, _), (gold, _) = films(tmp_path, trap="1mm")
    assert_prints(navy, expected(NAVY))
    reach = ndimage.distance_transform_edt(~expected(GOLD)) <= DOTS
    assert_prints(gold, expected(GOLD) | (reach & expected(NAVY)))


def test_the_underbase_is_choked_at_the_paper_and_not_between_inks(tmp_path):
    (base, text), *inks = films(tmp_path, underbase=True, choke="1mm")
    assert "underbase" in text and len(inks) == 2
    assert_prints(base, ndimage.distance_transform_edt(expected(NAVY) | expected(GOLD)) > DOTS)


def test_enclosed_paper_can_be_an_ink(tmp_path):
    assert_prints(films(tmp_path, keep_enclosed=True)[0][0], expected(WHITE))


@pytest.mark.parametrize("keep", [False, True])
@pytest.mark.parametrize("extension", ["png", "svg", "pdf"])
def test_the_paper_is_transparent(tmp_path, extension, keep):
    path = tmp_path / f"logo.{extension}"
    save_image(inked(), path, paper="#fefefe", keep_enclosed=keep)
    if extension == "pdf":
        image = pdfium.PdfDocument(path)[0].render(96 / 72, fill_color=(0, 0, 0, 0)).to_pil()
    elif extension == "svg":
        image = Image.open(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=str(path)))))
    else:
        image = Image.open(path)
    pixels, is_ink = np.array(image.convert("RGBA")), (logo() != WHITE).any(axis=2)
    is_ink[30:50, 20:40] = keep
    assert ((pixels[..., 3] > 127) == is_ink).all()
    assert pixels[[20, 20], [20, 90], :3].tolist() == [list(NAVY), list(GOLD)]


def test_a_pdf_has_one_fill_in_a_named_layer_for_each_ink(tmp_path):
    save_image(inked(), tmp_path / "logo.pdf")
    names, page = set(), pdfium.PdfDocument(tmp_path / "logo.pdf")[0]
    for fill in (fills := list(page.get_objects())):
        mark = pdfium.raw.FPDFPageObj_GetMark(fill, 0)
        text, size = (ctypes.c_ushort * 99)(), ctypes.c_ulong()
        pdfium.raw.FPDFPageObjMark_GetParamBlobValue(
            mark, b"Name", ctypes.cast(text, ctypes.POINTER(ctypes.c_ubyte)), 198, size
        )
        name = bytes(text)[: size.value]
        names.add(name.decode("ascii" if name.isascii() else "utf-16"))
    assert len(fills) == 3 and names == set(NAMES)


def test_plates_leave_out_the_paper(tmp_path):
    save_plates(inked(), tmp_path, paper="ffffff")
    assert sorted(path.name[9:15] for path in tmp_path.glob("*.png")) == ["102a5c", "fac828"]


def test_a_paper_that_is_no_ink_is_a_garment_only_behind_transparency(tmp_path):
    with pytest.raises(ValueError, match=r"#ff0000, is none.*#ffffff"):
        films(tmp_path, paper="f00")
    cut_out = np.dstack([logo(), np.uint8(255) * (logo() != WHITE).any(axis=2)])
    save_films(inked(cut_out), tmp_path / "f.pdf", width="1in", paper="f00")
    assert len(pdfium.PdfDocument(tmp_path / "f.pdf")) == 2


@pytest.mark.parametrize("text", ["25.4mm", " 2,54 CM", "1in", '1"', "1 inch", "72pt"])
def test_lengths_as_people_type_them(text):
    assert parse_length(text, "width") == pytest.approx(72)


@pytest.mark.parametrize("text", ["200", "", "-3mm", "1,200mm", "nan mm", "0mm", "9000mm", "5px"])
def test_a_bad_width_is_refused(tmp_path, text):
    with pytest.raises(ValueError, match="width"):
        films(tmp_path, width=text)
    assert not list(tmp_path.iterdir())


def test_the_command_writes_the_films_that_the_library_does(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Image.fromarray(logo()).save("logo.png")
    line = "quantize logo.png -o logo.pdf --films films.pdf --paper ffffff --trap 1mm --mirror"
    assert main(line.split()) and not (tmp_path / "logo.pdf").exists()
    assert main([*line.split(), "--width", "100mm"]) == 0
    ours = {film[:1000].tobytes() for film, _ in films(tmp_path, trap="1mm", mirror=True)}
    assert {film[:1000].tobytes() for film, _ in pages("films.pdf")} == ours
