"""Color spaces that a file names by a code, as ICC profiles.

HEIF's and AVIF's nclx and PNG's cICP use the numbers of ITU-T H.273.
"""

import numpy as np

from lib.color.srgb import to_linear
from lib.model.picture import ImageError
from lib.reading.profiles import NamedProfile, srgb_profile

_D65, _C = (0.3127, 0.3290), (0.310, 0.316)
_P3 = (0.680, 0.320), (0.265, 0.690), (0.150, 0.060)
_SMPTE_C = "SMPTE C", (0.630, 0.340), (0.310, 0.595), (0.155, 0.070), _D65
# A name, then the chromaticities of red, green, blue and white.
_Primaries = tuple[str, *tuple[tuple[float, float], ...]]
_BT709: _Primaries = "BT.709", (0.64, 0.33), (0.30, 0.60), (0.15, 0.06), _D65
_PRIMARIES: dict[int, _Primaries] = {
    1: _BT709,
    2: _BT709,  # Unspecified.
    4: ("BT.470 M", (0.67, 0.33), (0.21, 0.71), (0.14, 0.08), _C),
    5: ("BT.601", (0.64, 0.33), (0.29, 0.60), (0.15, 0.06), _D65),
    6: _SMPTE_C,
    7: _SMPTE_C,
    8: ("film", (0.681, 0.319), (0.243, 0.692), (0.145, 0.049), _C),
    9: ("BT.2020", (0.708, 0.292), (0.170, 0.797), (0.131, 0.046), _D65),
    11: ("DCI-P3", *_P3, (0.314, 0.351)),
    12: ("Display P3", *_P3, _D65),
    22: ("EBU 3213", (0.630, 0.340), (0.295, 0.605), (0.155, 0.077), _D65),
}
# Video's curves describe the camera. A computer shows such pictures with sRGB's curve.
_SRGB_CURVES = {1, 2, 6, 7, 11, 12, 13, 14, 15}
_GAMMAS = {4: 2.2, 5: 2.8, 8: 1.0}
HDR_CURVES = {16: "PQ", 18: "HLG"}
_UNIT = np.linspace(0, 1, 1024)


def coded_profile(primaries: int, curve: int, full_range: bool = True) -> bytes:
    if curve in HDR_CURVES:
        raise ImageError(
            f"The image is HDR ({HDR_CURVES[curve]}), which Fewhue does not read. Export it as SDR."
        )
    primaries, curve = primaries or 2, curve or 2  # Some encoders write 0 for unspecified.
    if primaries not in _PRIMARIES or curve not in {*_SRGB_CURVES, *_GAMMAS}:
        raise ImageError(
            f"Fewhue does not read this color space (H.273 primaries {primaries}, "
            f"transfer {curve}). Export the image as sRGB."
        )
    if _PRIMARIES[primaries] is _BT709 and curve in _SRGB_CURVES and full_range:
        return srgb_profile()
    unit = _UNIT if full_range else np.clip((_UNIT * 255 - 16) / 219, 0, 1)
    light = unit ** _GAMMAS[curve] if curve in _GAMMAS else to_linear(unit * 255)
    return _matrix_profile(_PRIMARIES[primaries], light)


def gamma_profile(gamma: float, chromaticity: tuple[float, ...] | None) -> bytes | None:
    """For a PNG's gAMA, and its cHRM of white, red, green and blue. None if they mean sRGB."""
    if not 0.01 <= gamma <= 100:  # It is nonsense, such as 0.
        return None
    points = np.array(_BT709[1:])
    if chromaticity and len(chromaticity) == 8:
        stated = np.roll(np.reshape(chromaticity, (4, 2)), -1, axis=0)
        spans_colors = abs(np.linalg.det(stated[1:3] - stated[0])) > 1e-3 and stated[3].min() > 0
        if spans_colors and stated.max() <= 1 and np.abs(stated - points).max() > 0.005:
            points = stated
    if np.array_equal(points, _BT709[1:]) and abs(2.2 * gamma - 1) < 0.05:
        return None
    name = f"gamma {1 / gamma:.3g}"
    return _matrix_profile((name, *map(tuple, points.tolist())), _UNIT ** (1 / gamma))


def adobe_rgb_profile() -> bytes:
    primaries = "Adobe RGB", (0.64, 0.33), (0.21, 0.71), (0.15, 0.06), _D65
    return _matrix_profile(primaries, _UNIT ** (563 / 256))


def _matrix_profile(primaries: _Primaries, light: np.ndarray) -> bytes:
    import imagecodecs  # noqa: PLC0415 (It is slow to import.)

    name, *chromaticities = primaries
    profile = NamedProfile(
        imagecodecs.cms_profile(
            "rgb",
            whitepoint=chromaticities[3],
            primaries=np.ravel(chromaticities[:3]).tolist(),
            transferfunction=np.rint(light * 65535).astype(np.uint16),
        )
    )
    profile.name = name
    return profile
