"""Texture has a size, so a network holds only at the magnification that it was taught at."""

from lib.model.palette import Palette
from lib.model.picture import ImageError, Picture
from lib.model.pixel_size import PixelSize

_MOST_RATIO = 1.15  # Scanners differ by about a tenth at one magnification.


def check_pixel_size(palette: Palette, stated: Picture) -> None:
    if told := _difference(palette, stated.pixel_size, stated.downsample):
        raise ImageError(
            f"{told} These classes see texture, which has a size. Resample the image to the "
            "taught size, or learn the classes from images like this one, or by color alone."
        )


def _difference(palette: Palette, own: PixelSize | None, downsample: float) -> str | None:
    """In words for the user. None if it is small, or cannot be known."""
    level = palette.taught_downsample
    taught = palette.taught_size or palette.pixel_size_at(level or 1)
    if taught and own and own.converts_to(taught.unit):
        own = own.to(taught.unit)
        ratios = [own.width / taught.width, own.height / taught.height]
        told = f"The image's pixels are {_spelled(own)}, and the taught ones {_spelled(taught)}."
    else:
        ratios = [downsample / level if level else 1]
        told = f"At this level of the pyramid, a pixel is {ratios[0]:.3g} times the taught size."
    return told if max(*ratios, 1 / min(ratios)) > _MOST_RATIO else None


def _spelled(size: PixelSize) -> str:
    return f"{size.width:.4g} × {size.height:.4g} {size.unit}"
