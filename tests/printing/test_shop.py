"""What a print shop opens: the paper's role, spot colors, sizes, matched inks and the checks."""

import io
import json
import re
import shutil
import subprocess
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pypdfium2 as pdfium
import pytest
from PIL import Image, ImageCms
from scipy import ndimage

import lib
from lib import Palette, PaletteError, Picture, Press, Swatch, apply_palette, check_print
from lib.color.adobe import to_lab
from lib.ui.workspace.printing import Printing
from tests.support.app import opened, opened_with_palette, uploader
from tests.support.files import GOLD, NAVY, WHITE, logo
from tests.support.helpers import encoded, run

INKS = Palette.of([WHITE, NAVY, GOLD])
POINTS = 72 / 25.4  # In a millimeter.


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("logo.png").write_bytes(encoded(logo()))


def drawn(path, page=0):
    """At ten dots to the millimeter."""
    return np.array(pdfium.PdfDocument(path)[page].render(10 / POINTS).to_pil().convert("RGB"))


def codes(pixels, colors, **options):
    result = apply_palette(pixels, Palette.of(colors).updated(kind="photo"))
    return [problem.code for problem in check_print(result, **options)]


@pytest.mark.parametrize("paper", [None, "fff"])
def test_the_paper_stays_the_paper_when_an_ink_takes_its_color(paper):
    inks = Palette.of([NAVY, WHITE, GOLD]).set_paper(1).recolor(0, "fff")
    lib.save_image(apply_palette(logo(), inks), "out.png", paper=paper)
    alpha = np.array(Image.open("out.png").convert("RGBA"))[..., 3]
    assert np.array_equal(alpha == 0, (logo() == WHITE).all(axis=2))


def test_the_apps_paper_is_the_swatch_that_has_that_color_of_the_original():
    inks = Palette.of([NAVY, WHITE, GOLD]).recolor(0, "fff").recolor(1, "222")
    printing = Printing("#ffffff")
    printed = printing.printed(apply_palette(logo(), inks))
    assert np.array_equal(printed.alpha == 0, (logo() == WHITE).all(axis=2))
    assert printing.backdrop(printed.model) == "#222222"


def test_the_json_alone_gives_the_same_films():
    options = "--paper fff --width 8cm --underbase --choke 1mm --trap 1pt --mirror"
    assert run(f"quantize logo.png --films a.pdf --save-palette job.json {options}") == 0
    assert run("quantize logo.png --films b.pdf --palette job.json") == 0
    assert len(pdfium.PdfDocument("b.pdf")) == 3
    assert all(np.array_equal(drawn("a.pdf", k), drawn("b.pdf", k)) for k in range(3))


@pytest.mark.parametrize(
    "damage",
    [{"print": {"width": 5}}, {"print": {"width": "wide"}}, {"print": []}, {"print": {"mirror": 1}},
     {"colors": [{"hex": "fff", "paper": True}] * 2}],
)  # fmt: skip
def test_damaged_print_settings_are_refused(damage):
    record = {"format": "fewhue-palette", "version": 3, "colors": [{"hex": "fff"}]}
    with pytest.raises(PaletteError):
        lib.parse_palette(json.dumps(record | damage))


def spot_pdf():
    gold = Swatch.of_lab((80, 12, 70), "Or é/(2)")
    inks = INKS.rename(0, "All").rename(1, "Navy").set_ink(2, gold)
    lib.save_image(apply_palette(logo(), inks), "art.pdf")
    return inks.colors[apply_palette(logo(), inks).labels].astype(int)


def test_each_ink_is_a_named_spot_color():
    expected = spot_pdf()
    content = Path("art.pdf").read_bytes()
    names = re.findall(rb"/Separation /(\S+)", content)
    assert sorted(names) == [b"All#20#23ffffff", b"Navy", b"Or#20#C3#A9#2F#282#29"]
    assert re.search(rb"/Lab.*/C1 \[80 12 70\]", content, re.DOTALL)
    shown = np.array(pdfium.PdfDocument("art.pdf")[0].render(96 / 72).to_pil().convert("RGB"))
    # PDFium takes all Lab for D65.
    assert np.abs(shown[:80, :140] - expected).max() <= 12


@pytest.mark.skipif(not shutil.which("pdftoppm"), reason="Poppler is not installed.")
def test_poppler_draws_the_spot_colors():
    expected = spot_pdf()
    done = subprocess.run(["pdftoppm", "-r", "96", "art.pdf"], capture_output=True, check=True)
    assert not done.stderr
    assert np.percentile(np.abs(np.array(Image.open(io.BytesIO(done.stdout))) - expected), 95) <= 3


def test_the_width_sizes_the_svg_and_the_pdf_from_ink_to_ink():
    for name in "out.svg", "out.pdf":
        assert run(f"quantize logo.png -o {name} --paper fff --width 50mm") == 0
    # The inks span 100 of the 140 pixels.
    assert pdfium.PdfDocument("out.pdf")[0].get_size() == pytest.approx((70 * POINTS, 40 * POINTS))
    width = ElementTree.parse("out.svg").getroot().get("width")
    assert float(width.removesuffix("in")) * 25.4 == pytest.approx(70, abs=0.01)
    assert run("quantize logo.png -o out.png --width 50mm") != 0


def test_a_circle_of_tall_pixels_has_a_round_film_and_an_even_choke():
    y, x = np.mgrid[-60:60, -120:120] + 0.5
    fax = np.where(np.hypot(x, 2 * y) < 100, 0, 255).astype(np.uint8)
    result = lib.quantize(Picture(np.dstack([fax] * 3), dpi=(200, 100)))
    lib.save_films(result, "f.pdf", width="60mm", paper="fff", underbase=True, choke="3mm")
    for page, dots in enumerate([540, 600]):
        pieces = ndimage.label(drawn("f.pdf", page)[..., 0] < 128)[0]
        disk = np.argwhere(pieces == pieces[550, 550])
        assert np.ptp(disk, axis=0) == pytest.approx([dots, dots], abs=7)


@pytest.mark.parametrize(
    ("options", "kind"),
    [("-o a.svg", "artwork"), ("-o a.pdf", "artwork"), ("--films f.pdf --width 9cm", "artwork"),
     ("-o out/ --format svg --one-palette", "artwork"), ("-o a.svg --kind photo", "photo"),
     ("-o a.svg --method kmeans", "auto"), ("--plates plates", "auto")],
)  # fmt: skip
def test_files_that_are_made_of_inks_imply_artwork(options, kind):
    assert run(f"quantize logo.png --palette #fff,#000 --save-palette p.json {options}") == 0
    assert lib.load_palette("p.json").kind == kind


def test_lab_is_as_littlecms_has_it():
    colors = np.random.default_rng(0).integers(0, 256, (1, 200, 3), np.uint8)
    profiles = ImageCms.createProfile("sRGB"), ImageCms.createProfile("LAB")
    lab = ImageCms.profileToProfile(Image.fromarray(colors), *profiles, outputMode="LAB")
    expected = np.dstack([np.array(channel) for channel in lab.split()])[0] - [0, 128, 128]
    assert np.abs(to_lab(colors[0]) - expected / [2.55, 1, 1]).max() < 1.5


def test_the_difference_is_that_of_sharmas_first_pair():
    ink = Palette((Swatch.of_lab((50, 2.6772, -79.7751)),))
    lib.save_palette(Palette((Swatch(GOLD), Swatch.of_lab((50, 0, -82.7485), "Blue"))), "s.ase")
    matched, differences = lib.match_inks(ink, lib.load_swatches("s.ase"))
    assert matched.swatches[0].lab == (50, 0, -82.7485)
    assert differences == pytest.approx([2.0425], abs=1e-4)


def stock(count):
    colors = [*np.random.default_rng(1).integers(0, 256, (count - 2, 3)).tolist(), NAVY, GOLD]
    rows = (f"{r} {g} {b} Shop ink {k} C" for k, (r, g, b) in enumerate(colors, 1))
    return "\n".join(["GIMP Palette", *rows]).encode()


def test_inks_are_matched_among_5000_and_the_paper_is_not(capsys):
    Path("shop.gpl").write_bytes(stock(5000))
    assert run("quantize logo.png --paper fff --match shop.gpl --json") == 0
    found = {
        row["name"]: row["difference"] for row in json.loads(capsys.readouterr().out)["palette"]
    }
    assert found == {"": None, "Shop ink 4999 C": 0, "Shop ink 5000 C": 0}
    assert run("quantize logo.png --match shop.gpl --save-palette shop.gpl") != 0
    with pytest.raises(PaletteError, match="5,000 colors, not 5,001"):
        lib.load_swatches(stock(5001))


def test_a_sound_job_has_no_problems():
    assert codes(logo(), INKS, paper="fff", width="10cm", underbase=True) == []


@pytest.mark.parametrize(
    ("color", "area", "code"),
    [((20, 45, 96), np.s_[2:8, 10:110], "alike"), ((200, 0, 0), np.s_[2:4, 20:22], "small-ink")],
)
def test_a_needless_ink_is_found_and_mended(color, area, code):
    pixels = logo().copy()
    pixels[area] = color
    inks = INKS.add(color).set_paper(0).updated(kind="photo")
    (problem,) = check_print(apply_palette(pixels, inks))
    assert problem.code == code and problem.merge[1] == 3
    assert not check_print(apply_palette(pixels, inks.merge(*problem.merge)))


@pytest.mark.parametrize(
    ("width", "found"),
    [("26mm", []), ("20mm", ["no-underbase"]), ("12mm", ["thin-line", "no-underbase"])],
)
def test_a_line_of_a_fiftieth_of_the_width_is_judged_at_its_printed_size(width, found):
    pixels = np.full((80, 120), 255, np.uint8)
    pixels[10:40, 10:110] = pixels[60:62, 10:110] = 0
    assert codes(pixels, ["fff", "000"], paper="fff", width=width, underbase=True) == found


def test_a_palette_that_lacks_an_ink_fits_badly_but_a_recolored_one_does_not():
    assert codes(logo(), [WHITE, NAVY]) == ["bad-fit"]
    assert codes(logo(), INKS.recolor(2, "c00")) == []


def test_an_ink_with_no_pixels_is_not_counted_and_has_no_plate(capsys):
    assert run("quantize logo.png --palette #fff,#102a5c,#0f0,#ffc21a --paper fff --plates p") == 0
    assert "2 inks to print" in capsys.readouterr().out
    assert [path.name[:8] for path in sorted(Path("p").glob("*.png"))] == ["plate-02", "plate-04"]


def click(app, label):
    next(button for button in app.button if button.label.startswith(label)).click().run()
    assert not app.exception


def test_the_app_mends_and_matches():
    pixels = logo().copy()
    pixels[2:8, 10:110] = 20, 45, 96
    app = opened("Quantization", pixels, purpose="inks")
    uploader(app, "Palette file").set_value(("i.txt", b"#fff #102a5c #142d60 #ffc21a", "")).run()
    assert "nearly alike" in app.warning[0].value
    click(app, "Merge 3 into 2")
    assert not app.warning
    uploader(app, "Your swatch file").set_value(("shop.gpl", stock(300), "")).run()
    click(app, "Use these inks")
    assert app.session_state["quantization_history"].palette.swatches[1].name == "Shop ink 299 C"


def test_the_app_takes_the_paper_and_the_width_from_the_json():
    app = opened_with_palette("Quantization", logo(), "quantize --paper fff --width 8cm")
    assert lib.load_palette("saved.json").press == Press("8cm")
    assert app.session_state["quantization.paper"] == "#ffffff"
    assert app.session_state["width"] == "8cm"
