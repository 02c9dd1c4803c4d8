"""The sample images. The photos are those that scikit-image's wheel ships under free licenses."""

import io
from importlib.util import find_spec
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont

_PHOTOS = {
    "coffee": ("Coffee cup", "coffee.png"),
    "chelsea": ("Cat", "chelsea.png"),
    "astronaut": ("Astronaut", "astronaut.png"),
    "rocket": ("Rocket", "rocket.jpg"),
    "immunohistochemistry": ("Stained tissue", "ihc.png"),
    "retina": ("Retina", "retina.jpg"),
    "hubble_deep_field": ("Hubble deep field", "hubble_deep_field.jpg"),
}
SAMPLE_TITLES = {name: title for name, (title, _) in _PHOTOS.items()} | {"logo": "Logo, as a JPEG"}

PAINTED_SAMPLE = "immunohistochemistry"
# Each class's example strokes, as a width and x, y, x, y… They show how painting works. They are
# model-labelled, and no pathologist has checked them.
SAMPLE_STROKES: dict[str, list[tuple[int, ...]]] = {
    "Background": [
        (9, 8, 320, 25, 360),
        (9, 445, 420, 448, 450),
        (7, 177, 296, 195, 288),
        (7, 243, 305, 272, 296),
        (7, 402, 313, 413, 311),
        (7, 212, 483, 226, 501),
        (5, 465, 259, 465, 302),
        (5, 399, 391, 399, 420),
        (5, 325, 100, 345, 140),
    ],
    "Brown stain": [
        (7, 385, 200, 420, 185),
        (7, 298, 383, 315, 408, 333, 406),
        (7, 321, 420, 304, 431),
        (7, 250, 50, 266, 110),
        (7, 20, 260, 45, 295),
        (7, 110, 70, 120, 120),
        (5, 55, 345, 58, 400),
    ],
    "Nuclei": [
        (5, 366, 247, 367, 263),
        (5, 393, 250, 405, 276),
        (5, 265, 348, 267, 354),
        (5, 272, 427, 277, 429),
        (3, 188, 351, 189, 362),
        (3, 419, 361, 418, 380),
        (3, 237, 388, 239, 403),
        (3, 438, 307, 445, 306),
        (3, 317, 289, 317, 293),
        (3, 488, 270, 485, 282),
        (5, 370, 383, 372, 387),
        (5, 311, 176, 307, 185),
    ],
}


def sample_bytes(name: str) -> bytes:
    if name == "logo":
        return _draw_logo()
    package = find_spec("skimage")
    assert package is not None and package.origin is not None
    return (Path(package.origin).parent / "data" / _PHOTOS[name][1]).read_bytes()


def _draw_logo() -> bytes:
    """Six inks, anti-aliased and compressed, as a customer would send them."""
    image = Image.new("RGB", (2400, 1600), "white")
    draw = ImageDraw.Draw(image)
    draw.ellipse((780, 120, 1620, 960), "#14305c")
    draw.ellipse((1230, 270, 1440, 480), "#ffc21a")
    draw.polygon([(880, 760), (1120, 400), (1280, 640), (1370, 540), (1520, 760)], "#1d9a6c")
    draw.text((1200, 1150), "Hilltop Press", "#14305c", ImageFont.load_default(290), "mm")
    draw.text((1200, 1420), "SINCE 1952", "black", ImageFont.load_default(120), "mm")
    for x in 760, 1640:
        draw.regular_polygon((x, 1420, 52), 4, 45, "#d8262e")
    stream = io.BytesIO()
    image.reduce(3).save(stream, "JPEG", quality=60, dpi=(300, 300))
    return stream.getvalue()
