"""The size, shape and color of numbered objects. Each depends on its own pixels alone."""

import numpy as np

from lib.runtime.compiled import frozen, kernel


def empty_sums(count: int) -> np.ndarray:
    """For each object: its area, first pixel's row and column, edges, moments, and color."""
    return np.zeros((count, 13))


def add_rows(
    sums: np.ndarray, numbers: np.ndarray, rgb: np.ndarray, above: np.ndarray, top: int
) -> None:
    """Add an image's next rows to the sums. `above` has the numbers of the row before them."""
    _add(sums, frozen(numbers), frozen(rgb), frozen(above), top)


def shape_columns(sums: np.ndarray) -> dict[str, np.ndarray]:
    """Columns with an entry for each object, from the sums of objects that have pixels.

    The perimeter is Crofton's, in four directions, and the axes are those of the ellipse with the
    same second moments. Both are as in scikit-image's `regionprops`.
    """
    sums = sums.T
    pixels, top, left, straight, diagonal = sums[:5]
    y, x, yy, xx, xy = sums[5:10] / pixels
    tall, wide, skew = yy - y * y, xx - x * x, xy - x * y
    middle, gap = (tall + wide) / 2, np.hypot((tall - wide) / 2, skew)
    return {
        "x": left + x,
        "y": top + y,
        "pixels": pixels.astype(np.int64),
        "perimeter_pixels": np.pi / 8 * (straight + diagonal / np.sqrt(2)),
        "major_axis_pixels": 4 * np.sqrt(middle + gap),
        "minor_axis_pixels": 4 * np.sqrt(np.maximum(middle - gap, 0)),
        "mean_red": sums[10] / pixels,
        "mean_green": sums[11] / pixels,
        "mean_blue": sums[12] / pixels,
    }


@kernel
def _add(
    sums: np.ndarray, numbers: np.ndarray, rgb: np.ndarray, above: np.ndarray, top: int
) -> None:
    """Moments are about an object's first pixel. Two pixels that meet each lose an edge."""
    height, width = numbers.shape
    for y in range(height):
        for x in range(width):
            number = numbers[y, x]
            if number == 0:
                continue
            i = number - 1
            if sums[i, 0] == 0:
                sums[i, 1], sums[i, 2] = top + y, x
            straight, diagonal = 4 - 2 * (x > 0 and numbers[y, x - 1] == number), 4
            for column in range(max(x - 1, 0), min(x + 2, width)):
                is_own = (numbers[y - 1, column] if y else above[column]) == number
                straight -= 2 * (is_own and column == x)
                diagonal -= 2 * (is_own and column != x)
            down, across = top + y - sums[i, 1], x - sums[i, 2]
            sums[i, 0] += 1
            sums[i, 3] += straight
            sums[i, 4] += diagonal
            sums[i, 5] += down
            sums[i, 6] += across
            sums[i, 7] += down * down
            sums[i, 8] += across * across
            sums[i, 9] += down * across
            for channel in range(3):
                sums[i, 10 + channel] += rgb[y, x, channel]
