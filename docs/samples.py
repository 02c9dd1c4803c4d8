"""Write the files that the manual's examples use: `python docs/samples.py FOLDER`."""

import io
import json
import sys
from pathlib import Path

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from lib.reading.samples import PAINTED_SAMPLE, SAMPLE_STROKES, sample_bytes

SHOP_INKS = """\
#111111 Black
#17335f Navy
#2456a6 Royal
#d2232a Red
#f47920 Orange
#ffc425 Gold
#1a9868 Emerald
#ffffff White
"""


def write_samples(folder: Path) -> None:
    for name in "images", "fields", "frames":
        (folder / name).mkdir(parents=True, exist_ok=True)
    (folder / "coffee.png").write_bytes(sample_bytes("coffee"))
    (folder / "cat.png").write_bytes(sample_bytes("chelsea"))
    (folder / "logo.jpg").write_bytes(sample_bytes("logo"))
    (folder / "shop.txt").write_text(SHOP_INKS)

    chart().save(folder / "images/chart.png")
    sticker().save(folder / "images/sticker.png")
    (folder / "images/rocket.jpg").write_bytes(sample_bytes("rocket"))
    clip = frames()
    clip[0].save(folder / "clip.gif", save_all=True, append_images=clip[1:], duration=80, loop=0)
    for number, frame in enumerate(clip, 1):
        frame.save(folder / f"frames/{number}.png")

    tissue = opened(PAINTED_SAMPLE)
    tissue.save(folder / "tissue.png")
    marks(tissue.size).save(folder / "tissue-marks.png")
    tissue.crop((256, 0, 512, 256)).save(folder / "fields/a.png")
    tissue.crop((256, 256, 512, 512)).save(folder / "fields/b.png")
    corners = [[20, 20], [200, 40], [180, 220], [30, 200], [20, 20]]
    region = {
        "type": "Feature",
        "properties": {"name": "gland"},
        "geometry": {"type": "Polygon", "coordinates": [corners]},
    }
    (folder / "region.geojson").write_text(json.dumps(region))


def opened(sample: str) -> Image.Image:
    return Image.open(io.BytesIO(sample_bytes(sample))).convert("RGB")


def chart() -> Image.Image:
    """Drawn large and then reduced, so that its lines are smooth."""
    image = Image.new("RGB", (2400, 1600), "white")
    draw = ImageDraw.Draw(image, "RGBA")
    x = np.linspace(0, 1, 400)
    for level in range(6):
        y = 1450 - 250 * level
        draw.line((220, y, 2300, y), "#ddd", 4)
        draw.text((180, y), str(20 * level), "#333", ImageFont.load_default(64), "rm")
    for turns, color in (1.3, "#1f77b4"), (2.1, "#ff7f0e"), (3.4, "#2ca02c"):
        heights = 1100 - 500 * x - 280 * np.sin(2 * np.pi * turns * x)
        curve = list(zip(220 + 2080 * x, heights, strict=True))
        draw.polygon([(220, 1450), *curve, (2300, 1450)], color + "30")
        draw.line(curve, color, 10, "curve")
    draw.text((1260, 90), "Three waves", "#111", ImageFont.load_default(90), "mm")
    return image.resize((900, 600), Image.Resampling.LANCZOS)


def sticker() -> Image.Image:
    """A photo cut out as a disc, with a soft edge."""
    image = opened("chelsea").crop((110, 10, 390, 290))
    disc = Image.new("L", (1120, 1120))
    ImageDraw.Draw(disc).ellipse((20, 20, 1100, 1100), 255)
    image.putalpha(disc.reduce(4))
    return image


def frames() -> list[Image.Image]:
    """The sticker rolls past the rocket."""
    scene, disc = opened("rocket").reduce(2), sticker().reduce(4)
    result = []
    for step in range(20):
        frame, turned = scene.copy(), disc.rotate(-18 * step, Image.Resampling.BICUBIC)
        frame.paste(turned, (12 * step, 130), turned)
        result.append(frame)
    return result


def marks(size: tuple[int, int]) -> Image.Image:
    """The app's example strokes: red on the background, green on stain and blue on nuclei."""
    image = Image.new("RGBA", size)
    draw = ImageDraw.Draw(image)
    for color, strokes in zip(("#f00", "#0f0", "#00f"), SAMPLE_STROKES.values(), strict=True):
        for width, *path in strokes:
            draw.line(path, color, width, "curve")
    return image


if __name__ == "__main__":
    write_samples(Path(sys.argv[1] if len(sys.argv) > 1 else "samples"))
