"""How color clustering works, as a course of short lessons."""

from lib.ui.lessons.menu import show_lessons
from lib.ui.page import open_page, working
from lib.ui.widgets.picker import choose_image, tell_if_first_frame

open_page(
    "Lessons",
    "How color clustering works. Each lesson runs the real code, on a small copy of the image.",
)
source = choose_image()

with working():
    show_lessons(source)
    tell_if_first_frame(source)
