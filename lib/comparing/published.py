"""The tables that the two papers print, measured by their authors on their own images."""

MA_TABLE = {
    "Image": ["Door-Plate", "Lotus Flower", "A Girl"],
    "Colors": ["3", "86", "256"],
    "Octree": ["25.61", "15.16", "13.18"],
    "Fuzzy c-means": ["23.57", "11.08", "12.45"],
    "Kernel fuzzy": ["16.58", "9.24", "6.97"],
}
MA_NOTE = (
    "Ma (2011), Table 1. The values are too small to be eq. 17's squared errors, and the images "
    "are not available, so compare the order of the methods and not the numbers."
)

DONG_TABLE = {
    "Image": ["Table 1: 2000×3000, K = 3", "Table 2: 4000×2600, K = 4"],
    "k-means iterations": ["9", "16"],
    "Pyramid iterations": ["upper 10, lower 3", "upper 11, lower 1"],
    "k-means time": ["58 s", "144 s"],
    "Pyramid time": ["5 s", "7 s"],
    "Agreement χ": ["100%", "99.99%"],
}
DONG_NOTE = (
    "Dong et al., Tables 1 and 2, on a Pentium 4. Our copy of Table 1 prints the pyramid's time as "
    "“58”, which we read as “5s”."
)
