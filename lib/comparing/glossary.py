"""The terms that the app's help and docs/glossary.md explain.

`python -m lib.comparing.glossary > docs/glossary.md` writes the page.
"""

GLOSSARY = {
    "Agreement χ": "Chi, Dong's measure: the share of pixels that two runs put in the same "
    "cluster. At 100% no pixel differs.",
    "Aver": "Ma's name for the average distance between an image's colors, in NBS. It weights each "
    "pair by its pixels, and leaves out pairs that look alike.",
    "Center": "The color that stands for a cluster. In k-means it is the mean of the cluster's "
    "pixels.",
    "CIEDE2000": "The International Commission on Illumination's formula, from 2000, for how "
    "different two colors look. About 1 is just noticeable. Lower is better.",
    "Cluster": "A group of pixels whose colors lie close together. Clustering is finding such "
    "groups.",
    "Dithering": "Mixing dots of the palette's colors, which the eye blends into the shades "
    "between them.",
    "Dong's paper": "Liju Dong and others, “A fast algorithm for color image segmentation”. It "
    "speeds up k-means by running it on a small copy of the image first, and by looking distances "
    "up in a table.",
    "Eq. 17": "Equation 17 of Ma's paper, which is the squared error. Lower is better.",
    "Error": "The distance in NBS from a pixel's color to the palette color that replaces it.",
    "Fuzziness": "The number m, which says how evenly fuzzy clustering shares a pixel. Near 1, "
    "each pixel has one cluster.",
    "Fuzzy c-means": "The usual name of fuzzy clustering without a kernel. Fewhue runs it in RGB.",
    "Fuzzy clustering": "Clustering in which every pixel belongs partly to every cluster.",
    "Hard clustering": "Clustering in which each pixel belongs wholly to its nearest center, as in "
    "k-means.",
    "K": "The number of clusters, and so of colors in the palette.",
    "k-means": "A way to find K clusters. Give each pixel to its nearest center, move each center "
    "to the mean of its pixels, and repeat until nothing moves.",
    "Kernel": "A weight, written G, that is 1 at a center and fades toward 0 beyond a distance of "
    "about σ (sigma), so that far colors hardly pull on the center. Ma's paper writes it K.",
    "Kernel clustering": "Ma's method: fuzzy clustering in Munsell space, in which distances go "
    "through the kernel.",
    "Kernel fuzzy": "The name of kernel clustering in the lists of methods.",
    "Lookup table": "Dong's list of the squared differences between each center and each level of "
    "red, green and blue. Three of its entries add up to a squared distance.",
    "Lower layer": "The larger image of a pyramid, which is the image itself.",
    "Ma's paper": "Ma Yu-jie, “A New Color Image Quantization Algorithm Based on Fuzzy Kernel "
    "Clustering”. It lets the image decide how many colors it needs, and finds them by fuzzy "
    "clustering in Munsell space.",
    "Ma's rule": "Ma's way to choose K. Go through the octree's colors, the most frequent first, "
    "and take each as a seed that lies at least Aver from the seeds so far.",
    "Mean error": "The average of the pixels' errors, in NBS. Comparison calls it the NBS "
    "error. Lower is better.",
    "Median cut": "A way to find K colors: cut the box around the image's colors in two, with half "
    "of the pixels on each side, and repeat.",
    "Membership": "How much a color belongs to a cluster, from 0 to 1. A color's memberships of "
    "all the clusters add up to 1.",
    "Munsell notation": "A color's name as hue, value/chroma. 5R 4/14 is a red (5R), a little "
    "darker than middle gray (4 of 10) and very strong (14). N 5 is a neutral gray.",
    "Munsell space": "Colors arranged by how they look: hue goes around a wheel, value rises from "
    "black (0) to white (10), and chroma grows outward from gray (0).",
    "NBS": "A unit of color difference, named for the US National Bureau of Standards. Ma takes "
    "colors under 3 NBS apart to be alike, and over 6 to be clearly different. Black to white is "
    "48.",
    "Octree": "A way to group colors by cutting the RGB cube into eight, and each part into eight "
    "again.",
    "Outlier": "A color that lies far from all the groups.",
    "Palette": "The short list of colors that an image is reduced to.",
    "Pass": "One reading of all the image's pixels. Unlike a time, a count of passes is the same "
    "in every run.",
    "Perceptual": "Fewhue's own method: k-means in a space where distance follows the eye.",
    "PSNR": "Peak signal-to-noise ratio: the squared RGB error on a logarithmic scale, in decibels "
    "(dB). Higher is better, and 3 dB more is half the squared error.",
    "Pyramid": "An image together with a smaller copy of it.",
    "Quantization": "Replacing each of an image's many colors with one from a palette.",
    "RGB": "A color as its amounts of red, green and blue, each from 0 to 255.",
    "Seed": "A center that the clustering starts from.",
    "Segmentation": "Splitting an image into a few clusters or classes, in order to tell its parts "
    "apart.",
    "Squared error": "The squared RGB distance from a pixel to the color that replaces it, "
    "averaged over the pixels. Lower is better.",
    "SSIM": "Structural similarity: how well small patches keep their brightness, contrast and "
    "pattern. Higher is better, and identical images score 1.",
    "Step": "One round of clustering: the pixels are assigned, and the centers are moved. It is "
    "also called an iteration.",
    "Threshold": "The least distance between two seeds, in NBS.",
    "Tolerance": "The error that you accept for 99% of the pixels.",
    "Upper layer": "The smaller image of a pyramid, in which each block of 4 × 4 pixels has become "
    "one.",
}


def explain(*terms: str) -> str:
    """Markdown with a paragraph for each term, as a widget's `help` takes it."""
    return "\n\n".join(f"**{term}.** {GLOSSARY[term]}" for term in terms)


def as_page() -> str:
    entries = (f"## {term}\n\n{meaning}\n" for term, meaning in GLOSSARY.items())
    return "\n".join(["# Glossary\n", *entries])


if __name__ == "__main__":
    print(as_page(), end="")
