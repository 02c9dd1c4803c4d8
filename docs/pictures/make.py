"""Make the manual's pictures again: `python -m docs.pictures.make`, in a clone.

Each shows what a command of the manual writes. It needs the test dependencies and Chromium.
"""

import io
import sys
from collections.abc import Sequence
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import pypdfium2
import resvg_py
from PIL import Image, ImageDraw, ImageFont

from benchmarks.server import browsing, serving, wait_until_drawn
from docs.samples import write_samples
from lib import load_palette, shrink
from lib.cli import main

FOLDER = Path(__file__).resolve().parent
WIDTH, HEIGHT, GAP, CAPTION = 384, 288, 12, 32
COMMANDS = """\
quantize coffee.png -o poster.png --colors 6 --save-palette coffee.json
quantize coffee.png -o dots.png --palette #000,#fff,#f00,#ff0 --dither floyd-steinberg
shrink images -o small
quantize logo.jpg -o logo.svg --save-palette inks.json
quantize logo.jpg --paper ffffff --match shop.txt --width 200mm --films films.pdf
learn tissue.png tissue-marks.png --names background,stain,nuclei --save-palette classes.json
measure fields/b.png --palette classes.json --overlays overlays -o areas.csv"""

Panel = tuple[Image.Image, str]


def opened(name: str | io.BytesIO) -> Image.Image:
    image = Image.open(name).convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image)


def middle(image: Image.Image) -> Image.Image:
    """One panel of the image, pixel for pixel, on white if it is smaller."""
    panel = Image.new("RGBA", (WIDTH, HEIGHT), "white")
    panel.paste(image, ((WIDTH - image.width) // 2, (HEIGHT - image.height) // 2))
    return panel


def fitted(image: Image.Image) -> Image.Image:
    small = image.copy()
    small.thumbnail((WIDTH, HEIGHT), Image.Resampling.LANCZOS)
    return middle(small)


def with_swatches(panel: Image.Image, palette: str) -> Image.Image:
    swatches, panel = load_palette(palette).swatches, panel.copy()
    edges = np.linspace(0, WIDTH - 1, len(swatches) + 1).round()
    for swatch, left, right in zip(swatches, edges, edges[1:], strict=False):
        ImageDraw.Draw(panel).rectangle((left, HEIGHT - 25, right, HEIGHT - 1), swatch.hex, "#ccc")
    return panel


def drawn_svg(name: str, width: int) -> Image.Image:
    return opened(io.BytesIO(bytes(resvg_py.svg_to_bytes(svg_path=name, width=width, dpi=96))))


def size_of(name: str) -> str:
    return f"{Path(name).stat().st_size / 1000:.0f} kB"


def save_small(name: str, image: Image.Image) -> None:
    exact = io.BytesIO()
    image.convert("RGB").save(exact, "PNG")
    exact.seek(0)
    shrink(exact, FOLDER / name, quality=80)


def side_by_side(panels: Sequence[Panel]) -> Image.Image:
    row = Image.new("RGB", (len(panels) * (WIDTH + GAP) + GAP, GAP + HEIGHT + CAPTION), "white")
    draw = ImageDraw.Draw(row)
    for place, (panel, caption) in enumerate(panels):
        left = GAP + place * (WIDTH + GAP)
        row.paste(panel, (left, GAP))
        draw.rectangle((left - 1, GAP - 1, left + WIDTH, GAP + HEIGHT), outline="#ccc")
        draw.text((left, GAP + HEIGHT + 6), caption, "black", ImageFont.load_default(17))
    return row


def save_row(name: str, panels: Sequence[Panel]) -> None:
    save_small(name, side_by_side(panels))


def make_examples() -> None:
    poster = with_swatches(middle(opened("poster.png")), "coffee.json")
    save_row(
        "palette.png",
        [
            (middle(opened("coffee.png")), "The photo"),
            (poster, "In six colors that Fewhue chose"),
            (middle(opened("dots.png")), "Dithered to black, white, red and yellow"),
        ],
    )

    sticker = [f"{folder}/sticker.png" for folder in ("images", "small")]
    pair = side_by_side([(middle(opened(name)), f"{name}, {size_of(name)}") for name in sticker])
    pair.save(FOLDER / "smaller.png", optimize=True)  # Shrinking it would spoil the comparison.

    zoom, left, top = 4, 408, 100
    box = zoom * left, zoom * top, zoom * left + WIDTH, zoom * top + HEIGHT
    logo = opened("logo.jpg")
    enlarged = logo.resize((zoom * logo.width, zoom * logo.height), Image.Resampling.NEAREST)
    film = pypdfium2.PdfDocument("films.pdf")[1].render().to_pil()
    save_row(
        "inks.png",
        [
            (enlarged.crop(box), "A detail of the JPEG"),
            (drawn_svg("logo.svg", enlarged.width).crop(box), "The same detail of the SVG"),
            (fitted(film), "The film for the navy ink"),
        ],
    )

    marked = Image.alpha_composite(opened("tissue.png"), Image.open("tissue-marks.png"))
    overlay = middle(opened("overlays/b.png").resize((WIDTH, WIDTH), Image.Resampling.NEAREST))
    field = middle(opened("fields/b.png").resize((WIDTH, WIDTH), Image.Resampling.NEAREST))
    save_row(
        "areas.png",
        [
            (marked.crop((128, 170, 128 + WIDTH, 170 + HEIGHT)), "A few strokes on each class"),
            (field, "A field to measure"),
            (overlay, "Its overlay, with stain and nuclei tinted"),
        ],
    )

    inks = Image.new("RGBA", (WIDTH, HEIGHT), "white")
    inks.paste(drawn_svg("logo.svg", WIDTH))
    save_row(
        "overview.png",
        [
            (poster, "A photo in six colors"),
            (with_swatches(inks, "inks.json"), "A JPEG logo, traced to its inks"),
            (overlay, "Stain and nuclei, learned from strokes"),
        ],
    )


def make_screenshots() -> None:
    with serving() as server, browsing() as browser:
        page = browser.new_page(viewport={"width": 1366, "height": 768})
        page.goto(f"{server.url}/Quantization?sample=logo&purpose=inks")
        page.get_by_alt_text("Result").first.wait_for(timeout=0)
        wait_until_drawn(page)
        save_small("app.png", Image.open(io.BytesIO(page.screenshot())))
        page.goto(f"{server.url}/Lessons?lesson=rule&sample=chelsea&threshold=50")
        page.get_by_text("So K =").wait_for(timeout=0)
        wait_until_drawn(page)
        save_small("teaching.png", Image.open(io.BytesIO(page.screenshot())))


if __name__ == "__main__":
    with TemporaryDirectory() as scratch, chdir(scratch):
        write_samples(Path())
        for command in COMMANDS.splitlines():
            if main(command.split()):
                sys.exit(f"This failed: fewhue {command}")
        make_examples()
    make_screenshots()
