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
