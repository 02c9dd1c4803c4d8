"""ICC profiles, CMYK and CIELAB to sRGB."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageCms

from lib.model.notes import Note
from lib.reading.failures import decoding

_GRAY_MODES = "1", "L", "LA"
_INTENT = ImageCms.Intent.RELATIVE_COLORIMETRIC
_FLAGS = ImageCms.Flags.BLACKPOINTCOMPENSATION


class NamedProfile(bytes):
    """A profile that we made. Little CMS describes every one as "RGB built-in"."""

    name: str


def converter(
    mode: str, profile: bytes | None, notes: list[Note]
) -> Callable[[Image.Image], Image.Image]:
    """A function from an image of Pillow's `mode` to sRGB. What it converts is added to `notes`."""
    if transform := _transform(mode, profile, notes):
        return lambda image: transform.apply(in_mode(image, transform.input_mode))
    if mode == "CMYK":
        text = "CMYK without a profile was converted by formula, so colors are approximate."
        notes.append(Note("cmyk-formula", text))
    return as_rgb


def as_rgb(image: Image.Image) -> Image.Image:
    return in_mode(image, "RGB")


def in_mode(image: Image.Image, mode: str) -> Image.Image:
    with decoding():  # Pillow first looks at a file's palette and transparency here.
        return image if image.mode == mode else image.convert(mode)


def deep_converter(
    mode: str, profile: bytes | None, notes: list[Note]
) -> Callable[[np.ndarray], np.ndarray] | None:
    """The same for (H, W, C) floats from 0 to 1, or None if the profile changes nothing."""
    transform = _transform(mode, profile, notes)
    if not profile or not transform:
        return None
    space = "gray" if transform.input_mode == "L" else transform.input_mode.lower()

    def convert(unit: np.ndarray) -> np.ndarray:
        words = np.rint(unit * 65535).astype(np.uint16)
        if mode == "L":
            words = words[..., 0] if space == "gray" else words.repeat(3, axis=2)
        return _to_srgb(words, profile, space)

    return convert


def lab_to_srgb(samples: np.ndarray) -> np.ndarray:
    """(H, W, 3) CIELAB under D50, in ICC's encoding of 8 or 16 bits."""
    return _to_srgb(
        samples, ImageCms.ImageCmsProfile(ImageCms.createProfile("LAB")).tobytes(), "lab"
    )


def srgb_profile() -> bytes:
    return ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()


def _to_srgb(samples: np.ndarray, profile: bytes, space: str) -> np.ndarray:
    # Pillow's binding of Little CMS takes only 8 bits. This one is slow to import.
    import imagecodecs  # noqa: PLC0415

    samples, target = np.ascontiguousarray(samples), srgb_profile()
    with decoding():
        return imagecodecs.cms_transform(
            samples,
            bytes(profile),
            target,
            colorspace=space,
            planar=False,
            outcolorspace="rgb",
            outdtype=np.uint8,
            intent=int(_INTENT),
            # Optimizing samples the transform on a grid, which is too coarse for linear shadows.
            flags=int(_FLAGS | ImageCms.Flags.NOOPTIMIZE),
        )


def _transform(
    mode: str, profile: bytes | None, notes: list[Note]
) -> ImageCms.ImageCmsTransform | None:
    if not profile:
        return None
    try:
        source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
        description = source.profile.profile_description or "unnamed"
        is_gray = mode in _GRAY_MODES and source.profile.xcolor_space == "GRAY"
        base = "L" if is_gray else "CMYK" if mode == "CMYK" else "RGB"
        transform = ImageCms.buildTransform(
            source, ImageCms.createProfile("sRGB"), base, "RGB", _INTENT, flags=_FLAGS
        )
    except (OSError, ValueError, ImageCms.PyCMSError):
        notes.append(
            Note("profile-ignored", "Its color profile cannot be used, so it was ignored.")
        )
        return None
    if base != "CMYK" and not _changes_colors(transform, base):
        return None
    name = profile.name if isinstance(profile, NamedProfile) else description.strip()
    text = f"Converted to sRGB from its {'gray' if is_gray else base} profile, {name}."
    notes.append(Note("profile", text))
    return transform


def _changes_colors(transform: ImageCms.ImageCmsTransform, mode: str) -> bool:
    """False for the many spellings of sRGB, whose rounding would shift exact inks by a level."""
    levels = np.arange(0, 256, 15, dtype=np.uint8)
    grid = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(1, -1, 3)
    probe = Image.fromarray(grid).convert(mode)
    shift = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"), int)
    return bool(np.abs(shift).mean() > 0.5)
