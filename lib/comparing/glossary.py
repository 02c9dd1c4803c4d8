"""The terms that the app's help and docs/glossary.md explain.

`python -m lib.comparing.glossary > docs/glossary.md` writes the page.
"""

GLOSSARY = {
    "Agreement χ": "Chi, Dong's measure: the share of pixels that two runs put in the same class. "
    "At 100% no pixel differs.",
    "Aver": "Ma's name for the average distance between an image's colors, in NBS. It weights each "
    "pair by its pixels, and leaves out pairs that look alike. Ma's rule keeps only starting "
    "colors that are at least this far apart.",
    "Center": "The color that stands for a cluster. In k-means it is the mean of the cluster's "
    "pixels.",
    "CIEDE2000": "The International Commission on Illumination's formula, from 2000, for how "
    "different two colors look. About 1 is just noticeable. Lower is better.",
    "Cluster": "A group of pixels whose colors lie close together. Clustering is finding such "
    "groups.",
    "Dong's paper": "Liju Dong and others, “A fast algorithm for color image segmentation”. It "
    "speeds up k-means by running it on a small copy of the image first, and by looking "
    "distances up in a table.",
    "Eq. 17": "Equation 17 of Ma's paper, its measure of error: the squared RGB distance from a "
    "pixel to the color that replaces it, averaged over the pixels. Lower is better.",
    "Fuzzy c-means": "k-means in which every pixel belongs partly to every cluster. The larger "
    "the fuzziness m, the more evenly it is shared.",
    "K": "The number of clusters, and so of colors in the palette.",
    "k-means": "A way to find K clusters. Give each pixel to its nearest center, move each center "
    "to the mean of its pixels, and repeat until nothing moves.",
    "Kernel": "A weight, written G, that is 1 at a center and fades toward 0 beyond a distance of "
    "about σ (sigma), so that far colors hardly pull on the center. Ma's paper writes it K.",
    "Ma's paper": "Ma Yu-jie, “A New Color Image Quantization Algorithm Based on Fuzzy Kernel "
    "Clustering”. It lets the image decide how many colors it needs, and finds them by fuzzy "
    "clustering in Munsell space.",
    "Membership": "How much a color belongs to a cluster, from 0 to 1. A color's memberships of "
    "all the clusters add up to 1.",
    "Munsell notation": "A color's name as hue, value/chroma. 5R 4/14 is a red (5R), a little "
    "darker than middle gray (4 of 10) and very strong (14). N 5 is a neutral gray.",
    "Munsell space": "Colors arranged by how they look: hue goes around a wheel, value rises from "
    "black (0) to white (10), and chroma grows outward from gray (0).",
    "NBS": "A unit of color difference, named for the US National Bureau of Standards. Ma takes "
    "colors under 3 NBS apart to be alike, and over 6 to be clearly different. Black to white "
    "is 48.",
    "Octree": "A way to group colors by cutting the RGB cube into eight, and each part into eight "
    "again.",
    "Palette": "The short list of colors that an image is reduced to.",
    "PSNR": "Peak signal-to-noise ratio: the squared RGB error on a logarithmic scale, in decibels "
    "(dB). Higher is better, and 3 dB more is half the squared error.",
    "Pyramid": "An image together with a smaller copy of it, the upper layer.",
    "Quantization": "Replacing each of an image's many colors with one from a palette.",
    "RGB": "A color as its amounts of red, green and blue, each from 0 to 255.",
    "Segmentation": "Sorting an image's pixels into classes, here by their color.",
    "SSIM": "Structural similarity: how well small patches keep their brightness, contrast and "
    "pattern. Higher is better, and identical images score 1.",
}


def explain(*terms: str) -> str:
    """Markdown with a paragraph for each term, as a widget's `help` takes it."""
    return "\n\n".join(f"**{term}.** {GLOSSARY[term]}" for term in terms)


def as_page() -> str:
    entries = (f"## {term}\n\n{meaning}\n" for term, meaning in GLOSSARY.items())
    return "\n".join(["# Glossary\n", *entries])


if __name__ == "__main__":
    print(as_page(), end="")
