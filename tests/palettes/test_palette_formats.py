"""Other programs' palette files, encodings, spot colors and the swatch card."""

import io
import json
import os
import struct
import subprocess
import sys
import warnings

import numpy as np
import pytest
import swatch
from PIL import Image, ImageDraw

from lib import Palette, PaletteError, Swatch, load_palette, save_palette
from lib.cli import main
from lib.model.settings import Settings
from lib.palettes import WRITERS, losses
from tests.support.helpers import ROOT, encoded, noise

COLORS = [(0, 1, 0), (29, 43, 83), (255, 0, 77), (255, 241, 232)]
LEVELS = np.array(COLORS, np.uint8)
SPOTS = [
    {"name": "Teal", "type": "Spot", "data": {"mode": "LAB", "values": [0.58, -77, 2]}},
    {"name": "Orange", "type": "Spot", "data": {"mode": "LAB", "values": [0.6137, 66.25, 85]}},
]


def aco(version, records):
    data = struct.pack(">HH", version, len(records))
    for space, values, name in records:
        data += struct.pack(">5H", space, *(value % 65536 for value in values))
        if version == 2:
            data += struct.pack(">I", len(name) + 1) + f"{name}\0".encode("utf-16-be")
    return data


RECORDS = [(0, [257 * level for level in (*color, 0)], "") for color in COLORS]
FILES = {
    "jasc": (
        "JASC-PAL\r\n0100\r\n4\r\n" + "".join("{} {} {}\r\n".format(*c) for c in COLORS)
    ).encode(),
    "paint.net": (";Colors: 100\n" + "".join(f"FF{bytes(c).hex()}\n" for c in COLORS)).encode(),
    "aco 1": aco(1, RECORDS),
    "aco 2": aco(2, RECORDS),
    "act": LEVELS.tobytes().ljust(768, b"\0") + b"\0\4\xff\xff",
    "act, transparent": LEVELS.tobytes().ljust(768, b"\0") + b"\0\5\0\4",
    "act, no count": LEVELS.tobytes() + LEVELS[-1].tobytes() * 252,
    "strip": encoded(LEVELS[None]),
    "grid": encoded(LEVELS.reshape(2, 2, 3).repeat(30, 0).repeat(50, 1)),
    "css": WRITERS[".css"].write(Palette.of(COLORS)),
    "card": WRITERS[".png"].write(Palette.of(COLORS)),
}


@pytest.mark.parametrize("kind", FILES)
def test_every_format_gives_the_same_colors(kind):
    assert load_palette(FILES[kind]) == Palette.of(COLORS)


@pytest.mark.parametrize("kind", ["jasc", "aco 1", "aco 2", "grid"])
def test_a_file_cut_short_is_refused(kind):
    for size in range(1, len(FILES[kind]) - (30 if kind == "grid" else 4), 3):
        with pytest.raises(PaletteError):
            load_palette(FILES[kind][:size])


def test_a_jasc_count_is_no_color():
    assert len(load_palette(b"JASC-PAL\n0100\n128\n" + b"123 145 200\n" * 128)) == 128


def test_photoshops_color_spaces():
    """The specification's own examples, and sRGB's blue in Lab under D50."""
    records = [
        (1, (0, 65535, 65535, 0), "Red"),
        (2, (0, 65535, 65535, 65535), "Cyan"),
        (7, (2957, 6830, -11203, 0), "Blå"),
        (8, (8000, 0, 0, 0), "80% gray"),
    ]
    palette = load_palette(aco(1, records) + aco(2, records))
    assert [s.hex for s in palette.swatches] == ["#ff0000", "#00ffff", "#0000ff", "#333333"]
    assert palette.swatches[2].name == "Blå"
    assert palette.swatches[2].lab == (29.57, 68.3, -112.03)


def test_a_lettered_sheet_is_no_palette():
    sheet = Image.new("RGB", (200, 80), "white")
    ImageDraw.Draw(sheet).text((5, 5), "Navy #14305c\nGold #ffc21a", "black", font_size=20)
    with pytest.raises(PaletteError, match="without lettering"):
        load_palette(encoded(np.asarray(sheet)))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_names_survive_each_of_excels_encodings(encoding):
    names = ["Grün", "½", "°C", "Été", "µm²", "™", "€5", "ÄÖÜ", "Azul añil", "PMS 485 C®"]
    rng = np.random.default_rng(0)
    for _ in range(60):
        chosen = rng.choice(names, rng.integers(1, 4)).tolist()
        text = "name;hex\r\n" + "".join(f"{name};#{rng.bytes(3).hex()}\r\n" for name in chosen)
        assert [entry.name for entry in load_palette(text.encode(encoding)).swatches] == chosen


def test_lab_spots_survive_json_and_renaming():
    palette = load_palette(swatch.dumps(SPOTS)).rename(0, "Sea").rename_all("Teal", "Orange")
    palette = Settings.from_json(Settings(palette=palette).to_json()).palette
    assert WRITERS[".ase"].write(load_palette(WRITERS[".json"].write(palette))) == swatch.dumps(
        SPOTS
    )


def test_a_new_color_drops_the_lab_value():
    palette = load_palette(swatch.dumps(SPOTS))
    edited = WRITERS[".json"].write(palette).replace(palette.swatches[0].hex.encode(), b"#008080")
    for changed in palette.recolor(0, "#008080"), palette.pin("#008080"), load_palette(edited):
        assert [entry.lab for entry in changed.swatches] == [None, (61.37, 66.25, 85)]


@pytest.mark.parametrize("extension", WRITERS)
def test_saving_says_when_classes_are_lost(extension, tmp_path):
    plain, path = Palette.of(COLORS), tmp_path / f"classes{extension}"
    fitted = Palette((Swatch((9, 9, 9), centers=((9.4, 8.6, 9),)),))
    for palette, is_lost in [
        (plain, False),
        (fitted, False),
        (plain.merge(0, 1), True),
        (plain.teach(0, "#808080"), True),
        (plain.recolor(0, "#808080"), True),
    ]:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            save_palette(palette, path)
        said = ["merged, taught" in str(warning.message) for warning in caught]
        assert said == [True] * (is_lost and extension != ".json")


def test_the_card_draws_each_letter_as_itself():
    """Boxes would all look alike, and a dropped accent like its bare letter."""
    letters = "eéếłάωжїก青藍あ파🎨🖌"
    cards = [WRITERS[".png"].write(Palette((Swatch("#fff", letter),))) for letter in letters]
    assert len({Image.open(io.BytesIO(card)).tobytes() for card in cards}) == len(letters)
    assert losses(Palette((Swatch("#fff", letters[:-2]),)), ".png") == []
    assert "🎨" in losses(Palette((Swatch("#fff", letters),)), ".png")[0]


@pytest.mark.skipif(sys.platform != "linux", reason="Only there can the fonts be hidden.")
def test_without_the_systems_fonts_the_card_says_what_to_install(tmp_path):
    script = "import lib; lib.save_palette(lib.parse_palette('#fff é青'), 'card.png')"
    folders = dict.fromkeys(["XDG_DATA_HOME", "XDG_DATA_DIRS"], str(tmp_path))
    env = os.environ | folders | {"PYTHONPATH": str(ROOT)}
    command = [sys.executable, "-c", script]
    told = subprocess.check_output(
        command, env=env, cwd=tmp_path, stderr=subprocess.STDOUT
    ).decode()
    assert "no font for 青," in told and "fonts-noto-cjk" in told
    assert load_palette(tmp_path / "card.png").swatches[0].name == "é青"


@pytest.mark.parametrize("extension", WRITERS)
def test_a_format_holds_what_its_entry_says(extension):
    kind, spots = WRITERS[extension], load_palette(swatch.dumps(SPOTS))
    for palette, field, code, is_held in [
        (spots, "lab", "lab-lost", kind.holds_lab),
        (Palette.of(COLORS).merge(0, 1), "centers", "centers-lost", kind.holds_centers),
    ]:
        read = load_palette(kind.write(palette))
        assert np.array_equal(read.colors, palette.colors)
        assert (getattr(read.swatches[0], field) == getattr(palette.swatches[0], field)) == is_held
        assert [note.code for note in losses(palette, extension)] == [code] * (not is_held)


def test_settings_hold_a_palette_as_its_file_does_and_keep_its_notes():
    palette = load_palette(b";paint.net\n80112233\nFF445566")
    text = Settings(palette=palette).to_json()
    assert load_palette(json.dumps(json.loads(text)["palette"]).encode()) == palette
    (note,) = Settings.from_json(text).palette.notes
    assert (note.code, note) == ("transparency", palette.notes[0])


def test_the_largest_card_reads_back():
    palette = Palette.of(noise(1, 256)[0]).rename(3, "Синий 青")
    assert load_palette(WRITERS[".png"].write(palette)) == palette


def test_the_command_notes_lost_classes_and_keeps_spots(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "in.png").write_bytes(encoded(noise(8, 8)))
    (tmp_path / "in.ase").write_bytes(swatch.dumps(SPOTS))
    command = ["quantize", "in.png", "--palette", "in.ase", "--save-palette", "out.ase"]
    assert main(command) == 0
    assert (tmp_path / "out.ase").read_bytes() == swatch.dumps(SPOTS)
    assert "merged" not in capsys.readouterr().err
    assert main([*command, "--merge", "1", "2"]) == 0
    assert "note: Only the JSON holds merged" in capsys.readouterr().err
