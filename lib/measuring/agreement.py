"""How well measured classes agree with a reference mask."""

from statistics import fmean

import numpy as np

from lib.measuring.areas import Row
from lib.measuring.rois import Roi
from lib.model.picture import ImageError, whole_window
from lib.model.result import Result
from lib.runtime.threads import spans

_PIXELS_PER_RUN = 2**18


def count_confusion(result: Result, marks: np.ndarray, roi: Roi | None = None) -> np.ndarray:
    """(K, K + 1) pixels, by the class marked and the class found. The last is the unclassified.

    Mark k is entry k - 1. Unmarked and transparent pixels are left out. Tiles' counts add.
    """
    classes, (height, width) = len(result.model), result.labels.shape
    if marks.shape != (height, width):
        raise ImageError(
            f"Its reference is {marks.shape[1]} × {marks.shape[0]}, not {width} × {height}."
        )
    counts = np.zeros((classes + 1) ** 2, np.int64)
    down, across = roi.window(marks.shape) if roi else whole_window(marks.shape)
    for rows in spans(down.stop - down.start, max(_PIXELS_PER_RUN // width, 1)):
        window = slice(down.start + rows.start, down.start + rows.stop), across
        found, marked = result.labels[window].astype(np.intp), marks[window].astype(np.intp)
        if result.mask is not None:
            found[~result.mask[window]] = classes
        if result.labeling.solid is not None:
            marked *= result.labeling.solid[window]
        if roi:
            marked *= roi.mask(window)
        counts += np.bincount((marked * (classes + 1) + found).ravel(), minlength=len(counts))
    return counts.reshape(classes + 1, -1)[1:]


def with_agreement(rows: list[Row], confusion: np.ndarray) -> list[Row]:
    """One image's rows, with each class's Dice and area error. They are None where undefined."""
    scored = list(rows)
    for index, both in enumerate(confusion.diagonal().tolist()):
        marked, found = int(confusion[index].sum()), int(confusion[:, index].sum())
        scored[index] = rows[index] | {
            "reference_pixels": marked,
            "dice": 2 * both / (marked + found) if marked + found else None,
            "area_error_percent": 100 * (found - marked) / marked if marked else None,
        }
    return scored


def mean_agreement(images: list[list[Row]]) -> list[Row]:
    """A row for each class, from the rows of each image. Errors count without their sign."""
    means = []
    for rows in zip(*images, strict=True):
        dice, errors = (
            [abs(row[column]) for row in rows if row.get(column) is not None]
            for column in ("dice", "area_error_percent")
        )
        if dice:
            means.append(
                {
                    "class": rows[0]["class"],
                    "images": len(dice),
                    "mean_dice": fmean(dice),
                    "mean_area_error_percent": fmean(errors) if errors else None,
                }
            )
    return means
