"""A file's samples and what they mean, and their way to an 8-bit image."""

from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Literal

import numpy as np
from PIL import Image

from lib.color.srgb import to_bytes
from lib.model.arguments import Scale
from lib.model.georeference import Georeference
from lib.model.notes import Note
from lib.model.pixel_size import PixelSize
from lib.model.projection import Calibration, Projection
from lib.reading.depth import Origin, clipped_share, to_eight_bits
from lib.reading.profiles import deep_converter, lab_to_srgb
from lib.runtime.threads import spans

# Bands are measurements with no color of their own. Inverted is gray in which 0 is white.
Model = Literal["gray", "inverted", "bands", "rgb", "cmyk", "lab"]

FIRST_FRAME = Note("first-frame", "The file has several frames or pages; this is the first.")
CAMERA_RAW = "This is a camera raw file, which Fewhue does not read. Export it as TIFF or JPEG."
_PIXELS_PER_STRIP = 2**18


@dataclass(frozen=True, eq=False)
class Tags:
    """What a file says about its pixels, and is still to be applied."""

    profile: bytes | None = None
    orientation: int = 1
    dpi: tuple[float, float] | None = None
    notes: list[Note] = field(default_factory=list)
    pixel_size: PixelSize | None = None
    georeference: Georeference | None = None
    band_count: int = 0
    planes: int = 1
    downsample: float = 1.0
    empty_bands: tuple[int, ...] = ()
    band_names: tuple[str, ...] = ()  # Of the raster's bands, where the file names them.
    calibration: Calibration = ()  # Of a map's bands, unless they are plain bytes.


@dataclass(frozen=True, eq=False)
class Raster:
    """Samples at the file's own depth."""

    samples: np.ndarray  # (H, W, C). Lab is encoded as ICC does it, without signs.
    model: Model
    bits: int
    alpha: np.ndarray | None = None  # From 0 to `opaque`.
    premultiplied: bool = False
    missing: np.ndarray | None = None  # True where there is no data.
    origin: Origin = "instrument"
    no_data: float | None = None  # A value that marks one band of a pixel as missing.
    with_alpha: np.ndarray | None = None  # All the stored samples, if the alpha may be a band.

    @property
    def opaque(self) -> int:
        return 1 if self.samples.dtype.kind == "f" else 2**self.bits - 1

    def gaps(self, bands: Iterable[int] | None = None) -> np.ndarray | None:
        """Where a pixel is missing, or one of these bands is: from 0, and by default all."""
        if self.no_data is None:
            return self.missing
        gaps = (
            np.zeros(self.samples.shape[:2], bool) if self.missing is None else self.missing.copy()
        )
        for band in range(self.samples.shape[2]) if bands is None else bands:
            gaps |= self.samples[..., band] == self.no_data
        return gaps if gaps.any() else None

    def without(self, missing: np.ndarray) -> "Raster":
        """With these pixels missing too."""
        if not missing.any():
            return self
        return replace(self, missing=missing if self.missing is None else missing | self.missing)

    def fixed_scale(self, tags: Tags) -> Scale | None:
        """A profile, like an ink, says what each value means, whatever the others are."""
        has_profile = bool(tags.profile) and self.model != "bands"
        is_color = has_profile or self.model == "cmyk" or self.origin == "display"
        return self.full_range if is_color else None

    @property
    def full_range(self) -> Scale:
        return 0.0, float(self.opaque // 2 if self.samples.dtype.kind == "i" else self.opaque)


@dataclass(frozen=True, eq=False)
class Decoded:
    image: Image.Image
    tags: Tags
    alpha: np.ndarray | None = None  # Beside the image, since Pillow has no CMYK with alpha.
    scale: Scale | None = None
    clipped: float = 0.0
    pixels: np.ndarray | None = None  # If given, the image holds only their size and mode.
    projection: Projection | None = None
    samples: np.ndarray | None = None  # The bands that a projection mixed or calibrated.


def interleaved(samples: np.ndarray, bits: int, origin: Origin) -> Raster:
    """The raster of gray or RGB samples, which may have an alpha last."""
    samples = np.atleast_3d(samples)
    channels = 1 if samples.shape[2] < 3 else 3
    return Raster(
        samples[..., :channels],
        "gray" if channels == 1 else "rgb",
        bits,
        samples[..., channels] if samples.shape[2] > channels else None,
        origin=origin,
    )


def render(raster: Raster, tags: Tags, scale: Scale | None) -> Decoded:
    """The raster in 8 bits. It may overwrite the samples."""
    missing = raster.gaps()
    if raster.premultiplied:
        _divide_by_alpha(raster)
    if raster.model in ("bands", "lab"):
        tags = replace(tags, profile=None)
    alpha = raster.alpha
    if missing is not None:
        opaque = np.min_scalar_type(raster.opaque).type(raster.opaque)
        alpha = ~missing * (opaque if alpha is None else alpha)
        tags.notes.append(Note("no-data", "Pixels marked as no data are transparent."))

    if raster.model == "lab":
        colors = lab_to_srgb(raster.samples)
        alpha = None if alpha is None else _stretch(alpha, raster.bits)
        tags.notes.append(Note("color", "Converted to sRGB from CIELAB."))
    elif raster.samples.dtype == np.uint8:
        colors = _stretch(raster.samples, raster.bits)
        colors = 255 - colors if raster.model == "inverted" else colors
        alpha = None if alpha is None else _stretch(alpha, raster.bits)
    else:
        return _render_deep(replace(raster, alpha=alpha), tags, scale)
    if colors.shape[2] == 3 and alpha is None:  # Pillow would copy the pixels three times.
        image = Image.new("RGB", colors.shape[1::-1], None)
        return Decoded(image, tags, pixels=np.ascontiguousarray(colors))
    return Decoded(_image(colors), tags, _compact(alpha))


def _render_deep(raster: Raster, tags: Tags, scale: Scale | None) -> Decoded:
    samples, channels = raster.samples, raster.samples.shape[2]
    fixed = raster.fixed_scale(tags)
    pixels, used, note = to_eight_bits(
        samples, raster.alpha, scale, bits=raster.bits, origin=raster.origin, fixed=fixed
    )
    tags.notes.append(note)
    clipped = clipped_share(samples, pixels, used)
    colors = pixels[..., :channels]
    alpha = pixels[..., channels] if pixels.shape[2] > channels else None
    low, high = used
    if raster.model == "inverted":
        colors, low, high = 255 - colors, high, low

    mode = {1: "L", 4: "CMYK"}.get(channels, "RGB")
    if convert := deep_converter(mode, tags.profile, tags.notes):
        colors = colors[..., :3] if channels >= 3 else np.empty((*colors.shape[:2], 3), np.uint8)
        for rows in _strips(samples):
            unit = (samples[rows].astype(np.float32) - low) / (high - low)
            colors[rows] = convert(np.nan_to_num(unit).clip(0, 1))
    tags = replace(tags, profile=None)
    return Decoded(_image(colors), tags, _compact(alpha), used, clipped)


def _strips(samples: np.ndarray) -> Iterable[slice]:
    return spans(len(samples), max(_PIXELS_PER_STRIP // samples.shape[1], 1))


def _stretch(samples: np.ndarray, bits: int) -> np.ndarray:
    if bits == 8:
        return samples
    levels: np.ndarray = to_bytes(np.arange(2**bits) * 255 / (2**bits - 1))[samples]
    return levels


def _divide_by_alpha(raster: Raster) -> None:
    assert raster.alpha is not None
    for rows in _strips(raster.samples):
        share = raster.alpha[rows, :, None].astype(np.float32) / raster.opaque
        colors = raster.samples[rows] / np.where(share > 0, share, 1)
        if raster.samples.dtype.kind != "f":
            colors = np.rint(colors).clip(None, raster.full_range[1])
        raster.samples[rows] = colors


def _compact(alpha: np.ndarray | None) -> np.ndarray | None:
    """A view would keep all the other channels in memory."""
    return None if alpha is None else np.ascontiguousarray(alpha)


def _image(colors: np.ndarray) -> Image.Image:
    if colors.shape[2] == 2:
        colors = np.pad(colors, ((0, 0), (0, 0), (0, 1)))
    if colors.shape[2] == 4:
        return Image.fromarray(colors, "CMYK")
    return Image.fromarray(colors[..., 0] if colors.shape[2] == 1 else colors)
