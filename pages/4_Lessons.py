"""How color clustering works, in five lessons."""

from lib.ui.lessons import claims, count, distance, octree, outlier, pyramid
from lib.ui.page import open_page, working
from lib.ui.widgets.picker import choose_image

open_page(
    "Lessons",
    "How color clustering works. Each lesson runs the real code, on a small copy of the image.",
)
source = choose_image()

with working(source):
    distance.show()
    octree.show(source)
    count.show(source)
    outlier.show()
    pyramid.show(source)
    claims.show(source)
