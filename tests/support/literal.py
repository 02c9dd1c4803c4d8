"""Slow, literal versions of what the library does by blocks. Each sees the whole image at once."""

import numpy as np
from scipy import ndimage

from lib.measuring.cutting import cut_grid, grid_step, may_be_cut
from lib.measuring.objects import typical_radius

CORNERS = np.ones((3, 3))


def objects_of(area, options):
    """The mask of each object of one class, in the reading order of their first pixels."""
    regions, count = ndimage.label(area, CORNERS)
    radius = typical_radius(np.bincount(regions.ravel(), minlength=count + 1)[1:])

    def is_inside(mask):
        return mask.sum() == mask[1:-1, 1:-1].sum()

    def is_large(mask):
        usual = np.pi * radius**2 * (0.25 if is_inside(mask) else 0.1)
        return mask.sum() >= max(usual if options.min_size is None else options.min_size, 1)

    found = []
    for number, box in enumerate(ndimage.find_objects(regions), 1):
        region = regions[box] == number
        parts = region.astype(int)
        if options.cut and may_be_cut(region.sum(), region.size) and is_large(regions == number):
            step = grid_step(radius, region.size)
            if (grid := cut_grid(region[::step, ::step], radius, step)) is not None:
                parts *= grid.repeat(step, 0).repeat(step, 1)[: len(region), : region.shape[1]]
        for part in range(1, parts.max() + 1):
            own = np.zeros(area.shape, bool)
            own[box] = parts == part
            if is_large(own) and (is_inside(own) or not options.exclude_border):
                found.append(own)
    return sorted(found, key=np.argmax)
