"""Fewhue reduces an image to the few colors that matter. docs/library.md is the manual."""

from lib.color.munsell import munsell_to_rgb, nbs_distance, rgb_to_munsell
from lib.files.load import load_image
from lib.picture import ImageError, Picture
from lib.quantization.quantize import quantize
from lib.result import Result
from lib.segmentation.segment import segment

__version__ = "0.1.0"
__all__ = [
    "ImageError",
    "Picture",
    "Result",
    "load_image",
    "munsell_to_rgb",
    "nbs_distance",
    "quantize",
    "rgb_to_munsell",
    "segment",
]
