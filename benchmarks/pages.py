"""Each page's cold start, and how long a redraw of a 1 MP image takes, in Chromium."""

import io
import tempfile
from time import perf_counter

from PIL import Image
from playwright.sync_api import Page

from benchmarks.common import folder_argument, images_in
from benchmarks.server import browsing, serving, wait_until_drawn
from lib.ui.page import PAGES


def redraws(page: Page, slider: str, noun: str, start: int) -> list[float]:
    """Seconds from a key press on the slider to the finished page, for the next few counts."""
    times = []
    for count in range(start + 1, start + 5):
        started = perf_counter()
        page.get_by_role("slider", name=slider).press("ArrowRight")
        page.locator(".tag.right", has_text=f"{count} {noun}").wait_for()
        wait_until_drawn(page)
        times.append(round(perf_counter() - started, 2))
        page.wait_for_timeout(1500)
    return times


def main() -> None:
    rgb = next(images_in(folder_argument(__doc__)))[1]
    photo = io.BytesIO()
    Image.fromarray(rgb).resize((1224, 816)).save(photo, "JPEG", quality=92)
    with browsing() as browser:
        for name in PAGES:
            with tempfile.TemporaryDirectory() as cache, serving(NUMBA_CACHE_DIR=cache) as server:
                page = browser.new_page()
                started = perf_counter()
                page.goto(f"{server.url}/{name.replace('Home', '')}")
                wait_until_drawn(page)
                print(f"{name}, first page of a fresh server: {perf_counter() - started:.1f} s")
                page.close()
        with serving() as server:
            for name, key, slider, noun in (
                ("Quantization", "colors", "Colors", "colors"),
                ("Segmentation", "clusters", "Clusters K", "classes"),
            ):
                for start in 4, 60:
                    page = browser.new_page()
                    page.goto(f"{server.url}/{name}?{key}={start}")
                    wait_until_drawn(page)
                    page.locator("input[type=file]").first.set_input_files(
                        {"name": "photo.jpg", "mimeType": "image/jpeg", "buffer": photo.getvalue()}
                    )
                    page.get_by_text("1224 × 816").wait_for()
                    wait_until_drawn(page)
                    page.wait_for_timeout(1500)
                    print(f"{name}, from {start}: {redraws(page, slider, noun, start)} s")
                    page.close()


if __name__ == "__main__":
    main()
