"""The lesson on Dong's lookup table: how many operations one step of k-means takes."""

_ENTRIES_PER_CENTER = 3 * 256


def operations_without_table(pixels: int, clusters: int) -> int:
    """A squared distance takes three subtractions, three multiplications and two additions."""
    return 8 * pixels * clusters


def operations_with_table(pixels: int, clusters: int) -> int:
    """An entry takes a subtraction and two multiplications, and a distance two additions."""
    return (3 * _ENTRIES_PER_CENTER + 2 * pixels) * clusters
