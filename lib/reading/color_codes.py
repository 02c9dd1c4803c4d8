"""Color spaces that a file names by a code, as ICC profiles.

HEIF's and AVIF's nclx and PNG's cICP use the numbers of ITU-T H.273.
"""

import struct

import numpy as np

from lib.color.srgb import to_linear
from lib.model.picture import ImageError
from lib.reading.profiles import srgb_profile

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
_D50 = np.array([0.9642, 1.0, 0.8249])
_BRADFORD = np.array(
    [[0.8951, 0.2664, -0.1614], [-0.7502, 1.7135, 0.0367], [0.0389, -0.0685, 1.0296]]
)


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


def adobe_rgb_profile() -> bytes:
    primaries = "Adobe RGB", (0.64, 0.33), (0.21, 0.71), (0.15, 0.06), _D65
    return _matrix_profile(primaries, _UNIT ** (563 / 256))


def _matrix_profile(primaries: _Primaries, light: np.ndarray) -> bytes:
    """A version 2 display profile, with the name that the note will give."""
    name, *chromaticities = primaries
    xyz = np.array([[x / y, 1, (1 - x - y) / y] for x, y in chromaticities]).T
    colorants, white = xyz[:, :3], xyz[:, 3]
    gains = (_BRADFORD @ _D50) / (_BRADFORD @ white)
    to_d50 = np.linalg.solve(_BRADFORD, gains[:, None] * _BRADFORD)
    columns = (to_d50 @ (colorants * np.linalg.solve(colorants, white))).T

    def fixed(values: np.ndarray) -> bytes:
        return bytes(np.rint(values * 65536).astype(">i4").tobytes())

    curve = (
        struct.pack(">4s4xI", b"curv", len(light)) + np.rint(light * 65535).astype(">u2").tobytes()
    )
    tags = {
        b"desc": struct.pack(">4s4xI96s", b"desc", len(name) + 1, name.encode()),
        b"wtpt": b"XYZ \0\0\0\0" + fixed(_D50),
    }
    for letter, column in zip((b"r", b"g", b"b"), columns, strict=True):
        tags |= {letter + b"XYZ": b"XYZ \0\0\0\0" + fixed(column), letter + b"TRC": curve}
    table, end = b"", 132 + 12 * len(tags)
    for signature, data in tags.items():
        table += struct.pack(">4sII", signature, end, len(data))
        end += len(data)
    header = struct.pack(
        ">I4xI12s12x4s28x12s48xI", end, 0x02400000, b"mntrRGB XYZ ", b"acsp", fixed(_D50), len(tags)
    )
    return header + table + b"".join(tags.values())
