"""The sample images. The photos are those that scikit-image's wheel ships under free licenses."""

from importlib.util import find_spec
from pathlib import Path

_PHOTOS = {
    "coffee": ("Coffee cup", "coffee.png"),
    "chelsea": ("Cat", "chelsea.png"),
    "astronaut": ("Astronaut", "astronaut.png"),
    "rocket": ("Rocket", "rocket.jpg"),
    "immunohistochemistry": ("Stained tissue", "ihc.png"),
    "retina": ("Retina", "retina.jpg"),
    "hubble_deep_field": ("Hubble deep field", "hubble_deep_field.jpg"),
}
SAMPLE_TITLES = {name: title for name, (title, _) in _PHOTOS.items()}


def sample_bytes(name: str) -> bytes:
    package = find_spec("skimage")
    assert package is not None and package.origin is not None
    return (Path(package.origin).parent / "data" / _PHOTOS[name][1]).read_bytes()
