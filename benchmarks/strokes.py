"""How many wide logos keep all their pieces and holes when they are traced from 200 pixels."""

import numpy as np
from scipy.ndimage import label

from benchmarks.common import folder_argument
from benchmarks.outlines import render
from lib import quantize
from lib.writing.svg import svg_bytes

_WIDTH, _ZOOM = 200, 8
_WIDE = 2  # Times the height
_INKED = 200  # Levels. A pixel with a darker channel is not the white ground.
_DUST = 16  # Pixels of the large drawing, or a quarter of one that was traced


def pieces_and_holes(svg: str) -> tuple[int, int]:
    is_ink = np.pad(np.asarray(render(svg, _WIDTH * _ZOOM)).min(axis=2) < _INKED, 1)
    pieces, grounds = (
        int(np.count_nonzero(np.bincount(areas.ravel())[1:] >= _DUST))
        for areas in (label(is_ink, np.ones((3, 3)))[0], label(~is_ink)[0])
    )
    return pieces, grounds - 1


def main() -> None:
    logos = sorted(folder_argument(f"{__doc__} The folder holds SVG files.").glob("*.svg"))
    whole = []
    for logo in logos:
        small = render(svg := logo.read_text(), _WIDTH)
        if small.width >= _WIDE * small.height:
            traced = svg_bytes(quantize(np.asarray(small), kind="artwork")).decode()
            found, true = pieces_and_holes(traced), pieces_and_holes(svg)
            whole.append(found == true)
            if found != true:
                print(f"{logo.stem}: {found} pieces and holes for {true}")
    print(f"Whole: {np.mean(whole):.1%} ({sum(whole)}/{len(whole)})")


if __name__ == "__main__":
    main()
