"""ICC profiles and CMYK to sRGB."""

import io
from collections.abc import Callable

import numpy as np
from PIL import Image, ImageCms

_GRAY_MODES = "1", "L", "LA"


def converter(
    mode: str, profile: bytes | None, notes: list[str]
) -> Callable[[Image.Image], Image.Image]:
    """A function from an image of Pillow's `mode` to sRGB. What it converts is added to `notes`."""
    if profile:
        try:
            source = ImageCms.ImageCmsProfile(io.BytesIO(profile))
            is_gray = mode in _GRAY_MODES and source.profile.xcolor_space == "GRAY"
            base = "L" if is_gray else "CMYK" if mode == "CMYK" else "RGB"
            transform = ImageCms.buildTransform(
                source,
                ImageCms.createProfile("sRGB"),
                base,
                "RGB",
                ImageCms.Intent.RELATIVE_COLORIMETRIC,
                flags=ImageCms.Flags.BLACKPOINTCOMPENSATION,
            )
        except (OSError, ValueError, ImageCms.PyCMSError):
            notes.append("Its color profile cannot be used, so it was ignored.")
        else:
            if base == "CMYK" or _changes_colors(transform, base):
                name = (source.profile.profile_description or "unnamed").strip()
                notes.append(
                    f"Converted to sRGB from its {base if base != 'L' else 'gray'} profile, {name}."
                )
                return lambda image: transform.apply(image.convert(base))
    if mode == "CMYK":
        notes.append("CMYK without a profile was converted by formula, so colors are approximate.")
    return lambda image: image.convert("RGB")


def _changes_colors(transform: ImageCms.ImageCmsTransform, mode: str) -> bool:
    """False for the many spellings of sRGB, whose rounding would shift exact inks by a level."""
    levels = np.arange(0, 256, 15, dtype=np.uint8)
    grid = np.stack(np.meshgrid(levels, levels, levels), axis=-1).reshape(1, -1, 3)
    probe = Image.fromarray(grid).convert(mode)
    shift = np.asarray(transform.apply(probe), int) - np.asarray(probe.convert("RGB"), int)
    return bool(np.abs(shift).mean() > 0.5)
