import csv
import io
import json
import re
import struct

import numpy as np
import pytest
import swatch
from PIL import GimpPaletteFile, Image

from lib import Palette, PaletteError, Swatch, load_palette, parse_palette, save_palette
from lib.palettes import WRITERS
from tests.support.helpers import ROOT, color_set, encoded, noise

VERSION_1 = ROOT / "tests/fixtures/palette-v1.json"
CODES = ["#14305c", "#ffffff", "#00aa33"]
NAMES = ["Navy", "Blanc cassé", "PMS 354"]
NAMED = Palette(tuple(map(Swatch, CODES, NAMES)))


def codes(palette):
    return [entry.hex for entry in palette.swatches]


@pytest.mark.parametrize(
    "text",
    [
        "#14305c\n#ffffff\n#00aa33",
        "14305C FFF 0a3",
        "\ufeff#14305c; #FFF;#0A3;\r\n",
        "Our inks\n\n  #14305c\n\n#fff\n\n00AA33\n\n",
        "hex\r14305c\rffffff\r00aa33",
        "['#14305c', '#ffffff', '#00aa33']",
        '["#14305c","#ffffff","#00aa33"]',
        "# Brand colors, hex codes\n#14305c\n#fff\n#0a3",
        "// Was #123456\nname,hex\n,14305c\n,fff\n,0a3",
        "Job #42\n#14305c\n#fff\n#0a3",
        "0x14305c,0xFFFFFF,0x00aa33",
        "# Brand colors\n#14305c\n// paper\n#fff\n#0a3",
        "rgb(20, 48, 92)\nrgb(255 255 255)\nRGB(0,170,51)",
        "20,48,92\n255,255,255\n0,170,51",
        "R;G;B\n20;48;92\n255;255;255\n0;170;51",
        "sep=;\nhex;share\n14305c;0,5\nfff;0,25\n00aa33;0,25",
        'Name,RGB\n,"20, 48, 92"\n,255 255 255\n,"rgb(0,170,51)"',
        "| Name | Hex |\n|---|:-:|\n| | #14305c |\n| | fff |\n| | 0a3 |",
        "14305c-ffffff-00aa33",
        "#14305c#ffffff#00aa33",
        "Order 123456, exported 20270101\nname,hex\n,14305c\n,fff\n,0a3",
    ],
)
def test_codes_as_people_type_them(text):
    assert codes(load_palette(text.encode())) == CODES


@pytest.mark.parametrize(
    "text",
    [
        "#14305c Navy\n#fff Blanc cassé\n#00aa33 PMS 354",
        "Navy: #14305c\nBlanc cassé - #fff\nPMS 354 (#0a3)",
        "Navy,14305c\nBlanc cassé,ffffff\nPMS 354,00aa33",
        "Inks for job 42;;\n;;\nName;Hex;Note\nNavy;14305c;a, b\nBlanc cassé;#FFF;\nPMS 354;0a3;",
        'Hex\tInk\n#14305c\t"Navy"\n#ffffff\tBlanc cassé\n#00aa33\tPMS 354',
        'name,hex,note\n"Navy",#14305c,"two\nlines"\n"Blanc\ncassé",fff\n# Spot\nPMS 354,0a3,a;b',
        "Name,L,a,b,R,G,B\nNavy,20,5,-30,20,48,92\nBlanc cassé,100,0,0,255,255,255\n"
        "PMS 354,60,-60,47,0,170,51",
        "Code,Name,R,G,B\n186200,Navy,20,48,92\n666,Blanc cassé,255,255,255\n1,PMS 354,0,170,51",
        "Navy # 14305c\n# ffffff Blanc cassé\n0x00aa33 PMS 354",
        "name,red,green,blue\nNavy,20,48,92\nBlanc cassé,255,255,255\nPMS 354,0,170,51",
        "GIMP Palette\r\nName: x\r\nColumns: 3\r\n#\r\n 20  48  92\tNavy\r\n"
        "255 255 255 Blanc cassé\r\n\r\n0 170 51\tPMS 354",
    ],
)
def test_names_beside_codes(text):
    assert parse_palette(text) == NAMED


@pytest.mark.parametrize("name", ["485C", "PMS354C", "Red032 C", "Bed 485C", "Ink #2", "RAL 3020"])
def test_an_inks_number_is_its_name(name):
    assert parse_palette(f"{name}, #da291c").swatches == (Swatch((218, 41, 28), name),)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"#14305c\n\n#12345g\n", "Line 3 .*#12345g"),
        (b"#14305\n#ffffff", "Line 1 .*#14305"),
        (b"#12\n#ffffff", "Line 1 .*#12"),
        (b"#ffffff #00", "Line 1 .*#00"),
        (b"ffffff 1430sc", "Line 1 .*1430sc"),
        (b"Navy 1430sc\nffffff", "Line 1 .*1430sc"),
        (b"1430sc\nffffff", "Line 1 .*1430sc"),
        (b"#14305c\nnavy blue\n#fff", "Line 2 .*navy blue"),
        (b"#ff0000ff", "Line 1 .*opacity"),
        (b"name,hex\nNavy,#14305c\nGold,", "Line 3 "),
        (b"name,hex\nBlue,123", "Line 2 .*dropped its zeros"),
        (b"name,hex\nRed,1.00E+05", "Line 2 "),
        (b'hex,name\n#fff,"Paper\n#000,Ink\n', "Line 2 .*never closed"),
        (b"485,#da291c", "Write #485 for a color"),
        (b"123 145 200", "three hex codes or one RGB"),
        (b"GIMP Palette\n1 2 3 ok\n1 2 300 no", "Line 3 "),
        (b"GIMP Palette\n", "1 to 256 colors, not 0"),
        (b"Order 123456\n#14305c Navy", "Line 1 .*number or a color"),
        (b"Code,Name\n186200,Navy", "Line 2 .*number or a color"),
        (b"name,hex\nNavy,2855", "Line 2 .*#002855.*dropped its zeros"),
        (b"2855\n14305c", "Line 1 .*#002855.*dropped its zeros"),
        (b"Name,L,a,b\nRed,49,67,54", "Line 2 .*Lab"),
        (b"Navy hsl(217, 64, 22)\n#fff", r"Line 1 .*hsl\(\) colors"),
        (b"rgba(1, 2, 3, 0.5)\n#fff", r"Line 1 .*rgba\(\) colors"),
        (b"name,r,g,b\nRed,1.0,0.0,0.0", "Line 2 .*from 0 to 1"),
        (b"name,r,g,b\nRed,1,0,0", "No level is above 1"),
        (b"name,r,g,b\nRed, 032,218,41,28", "Line 2 .*more cells"),
        (b"old hex,new hex\n#fff,#000", "Line 1 .*Several columns"),
        (b"#14305c ffc21a Gold", "Line 1 .*several colors"),
        (b":root {\n/* a\nb */\n--a: hsl(0 0% 0%);\n}", "Line 4 .*--a is not"),
        (b"JASC-PAL\n0100\n2\n0 0 0", "Line 3 .*count"),
        (b"\0\1\0\2" + bytes(15), "truncated"),
        (b"\0\1\0\1\0\3" + bytes(8), "Pantone"),
        (bytes(range(1, 256)), "not a palette"),
        (b"", "No color"),
        (encoded(noise(40, 40)), "not a palette"),
        (b"#fff\n" * 257, "not 257"),
        (b"word " * 30_000, "too long for a palette"),
        (b"#fff\n" * 300_000, "too large"),
        (b'{"colors": []}', "not a Fewhue palette"),
        (b'{\n"format": ', "Line 2 is not valid JSON"),
        (WRITERS[".ase"].write(NAMED)[:-9], "truncated or damaged after 2"),
    ],
    ids=lambda value: value[:12],
)
def test_what_cannot_be_read_is_named(content, message):
    with pytest.raises(PaletteError, match=message):
        load_palette(content)


@pytest.mark.parametrize("extension", [".json", ".ase", ".gpl", ".csv"])
def test_what_is_written_reads_back(extension, tmp_path):
    names = ["=1+1", "a; b|c", '"fab", 5"', "墨 🎨", "# 123", "-5", "", "100 200"] * 32
    palette = Palette(tuple(map(Swatch, map(tuple, noise(1, 256)[0]), names)))
    save_palette(palette, tmp_path / f"inks{extension}")
    assert load_palette(tmp_path / f"inks{extension}") == palette


@pytest.mark.parametrize("extension", [".json", ".ase", ".gpl", ".csv", ".css"])
def test_a_damaged_file_is_read_or_refused_cleanly(extension):
    rng, outcomes = np.random.default_rng(0), set()
    whole = np.frombuffer(WRITERS[extension].write(NAMED), np.uint8)
    for _ in range(300):
        damaged = whole.copy()
        damaged[rng.integers(len(whole), size=2)] = rng.integers(128, size=2)
        try:
            outcomes.add(type(load_palette(damaged.tobytes())))
        except PaletteError as error:
            outcomes.add(type(error))
    assert outcomes == {Palette, PaletteError}


def test_another_program_reads_our_ase(tmp_path):
    save_palette(NAMED, tmp_path / "inks.ase")
    entries = swatch.parse(tmp_path / "inks.ase")
    assert [entry["name"] for entry in entries] == NAMES
    assert {entry["data"]["mode"] for entry in entries} == {"RGB"}
    assert {entry["type"] for entry in entries} == {"Spot"}
    assert np.allclose([entry["data"]["values"] for entry in entries], NAMED.colors / 255)


def test_we_read_another_programs_ase():
    def color(mode, *values):
        return {"name": mode, "type": "Spot", "data": {"mode": mode, "values": list(values)}}

    group = [color("Gray", 0.2), color("LAB", 0.5429, 80.80, 69.89)]  # sRGB red under D50
    entries = [
        color("RGB", 1, 0.2, 0),
        {"name": "Group", "type": "Color Group", "swatches": group},
        color("CMYK", 0, 0, 0, 1),
    ]
    palette = load_palette(swatch.dumps(entries))
    assert codes(palette) == ["#ff3300", "#333333", "#ff0000", "#000000"]
    assert "CMYK" in palette.notes[0]
    with pytest.raises(PaletteError, match="damaged"):
        load_palette(b"ASEF" + struct.pack(">HHI", 1, 0, 2**32 - 1))


def test_another_program_reads_our_gpl():
    read = GimpPaletteFile.GimpPaletteFile(io.BytesIO(WRITERS[".gpl"].write(NAMED)))
    assert read.getpalette()[0][:9] == NAMED.colors.tobytes()


def test_names_stay_text_in_css_and_csv():
    palette = NAMED.rename(0, "=a;} */ b{").rename(1, "Gold").rename(2, "gold")
    lines = WRITERS[".css"].write(palette).decode().splitlines()
    assert [line.split(";")[0].strip() for line in lines] == [
        ":root {",
        "--a-b: #14305c",
        "--gold: #ffffff",
        "--gold-3: #00aa33",
        "}",
    ]
    rows = list(csv.DictReader(io.StringIO(WRITERS[".csv"].write(palette).decode("utf-8-sig"))))
    assert (rows[0]["name"], rows[1]["munsell"]) == ("'=a;} */ b{", "N 10.0")


def test_the_card_shows_every_color():
    card = Image.open(io.BytesIO(WRITERS[".png"].write(NAMED.rename(0, "Long " * 40))))
    assert color_set(NAMED.colors) <= color_set(np.asarray(card))


def test_pasted_json_may_have_a_fence_and_a_comment():
    text = VERSION_1.read_text("utf-8")
    assert parse_palette(f"```json\n// Ours\n{text}\n```") == parse_palette(text)


def test_version_1_opens_whole():
    assert load_palette(VERSION_1) == Palette(
        (
            Swatch((60, 40, 110), "Nucléus", ((60.25, 40.5, 110), (20, 20, 200)), locked=True),
            Swatch((240, 240, 240), "", ((240.125, 240, 239.75),)),
        ),
        space="rgb",
        kind="photo",
        scale=(0, 4095),
        max_distance=60,
        despeckle=2,
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"version": 4, "colors": "anything"}, "version 4, from a newer Fewhue"),
        ({"space": "hsv"}, "space must be"),
        ({"scale": [5, 1]}, "scale"),
        ({"max_distance": "far"}, "max_distance"),
        ({"max_distance": 10**400}, "distance limit"),
        ({"colors": [{"hex": "#fff"}, 7]}, "Color 2"),
        ({"colors": [{"hex": "#fff", "centers": [[1, 2]]}]}, "Color 1"),
    ],
)
def test_json_that_we_cannot_follow_is_refused(change, message):
    with pytest.raises(PaletteError, match=message):
        parse_palette(json.dumps(json.loads(VERSION_1.read_bytes()) | change))


def test_the_manuals_examples_are_read():
    manual = (ROOT / "docs/reference/palettes.md").read_text("utf-8")
    typed, kept = map(parse_palette, re.findall(r"(?s)```\w*\n(.*?)```", manual)[:2])
    assert codes(typed) == ["#14305c", "#da291c", "#ffffff", "#000000", "#00aa33"]
    assert [entry.name for entry in typed.swatches] == ["Navy", "PMS 485C", "", "", "Leaf"]
    assert (codes(kept), kept.scale) == (["#3c286e", "#f0f0f0"], (0, 4095))
