"""The app in Chromium: each page's cold start, redraws, and each feature on small and large files.

A cold start is the first page of a fresh server, with nothing compiled. Other times are on a warm
server, from the user's action to the finished page or download.
"""

import argparse
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager
from functools import cache, partial
from pathlib import Path
from tempfile import TemporaryDirectory
from time import perf_counter

from PIL import Image
from playwright.sync_api import Browser, Page

from benchmarks.classroom import wait_until_idle
from benchmarks.server import PATIENCE_MS, Server, browsing, serving, wait_until_drawn
from benchmarks.sources import quarters, write_source
from lib import load_image
from lib.ui.page import PAGES

PARTS = "cold", "features"
_COMMAND = sys.executable, "-m", "lib", "app", "--no-browser"
_INKS = "#000000 #ffffff #c83c28 #14305c #e6c850 #508c46"
_WARM_UP = 0.3  # Megapixels
_PAINTING = "Segmentation?classes=painted"

# It names each step when that is done. What comes before an empty name is not timed.
Task = Callable[[Page, Path], Iterator[str]]


@contextmanager
def visiting(browser: Browser, server: Server, address: str) -> Iterator[Page]:
    with browser.new_context(viewport={"width": 1400, "height": 1500}) as context:
        page = context.new_page()
        page.set_default_timeout(PATIENCE_MS)
        page.goto(f"{server.url}/{address}")
        wait_until_drawn(page)
        yield page


def see(page: Page, text: str) -> None:
    page.get_by_text(text).filter(visible=True).first.wait_for()
    wait_until_drawn(page)


def upload(page: Page, path: Path, label: str = "Your image") -> None:
    field = page.get_by_test_id("stFileUploader").filter(has=page.get_by_text(label, exact=True))
    field.locator("input").set_input_files(path)


def open_image(page: Page, path: Path) -> None:
    upload(page, path)
    see(page, "{} × {}".format(*Image.open(path).size))


def download(page: Page, label: str, target: Path) -> None:
    with page.expect_download() as started:
        page.get_by_role("button", name=label).click()
    started.value.save_as(target)


def redraw(page: Page, path: Path, slider: str, shown: str) -> Iterator[str]:
    open_image(page, path)
    yield "open"
    page.get_by_role("slider", name=slider).press("ArrowRight")
    page.locator(".tag.right", has_text=shown).wait_for()
    wait_until_drawn(page)
    yield "one color more"


def shrink(page: Page, path: Path) -> Iterator[str]:
    open_image(page, path)
    yield "open and shrink"


def dither(page: Page, path: Path) -> Iterator[str]:
    open_image(page, path)
    (inks := Path("inks.txt")).write_text(_INKS.replace(" ", "\n"))
    yield ""
    upload(page, inks, "Palette file")
    page.locator(".tag.right", has_text=re.compile(r"\b6 colors")).wait_for()
    wait_until_drawn(page)
    yield "dither to a given palette"


def print_inks(page: Page, path: Path) -> Iterator[str]:
    open_image(page, path)
    yield "open and find the inks"
    page.get_by_text("Paper and films", exact=True).click()
    page.get_by_role("textbox", name="Width of the print").fill("200 mm")
    page.get_by_role("button", name="Export").click()
    download(page, "Films (PDF)", Path("films.pdf"))
    yield "check, and download the films"


def paint(page: Page, path: Path) -> Iterator[str]:
    open_image(page, path)
    picture = page.get_by_alt_text("Result").first
    for number in 1, 2:
        page.get_by_role("button", name=f"Paint Class {number}", exact=True).click()
        picture.hover(position={"x": 100 * number, "y": 50}, force=True)
        page.mouse.down()
        picture.hover(position={"x": 100 * number, "y": 200}, force=True)
        yield ""
        page.mouse.up()
    see(page, "2 classes in")
    yield "learn from strokes"
    page.get_by_role("button", name="Export").click()
    download(page, "Save project", path.with_suffix(".zip"))
    yield "save the project"


def open_project(page: Page, path: Path) -> Iterator[str]:
    """The one that `paint` has saved."""
    upload(page, path.with_suffix(".zip"))
    see(page, "2 classes in")
    yield "open the project"


def measure(page: Page, path: Path) -> Iterator[str]:
    open_image(page, path)
    Image.fromarray(quarters(Image.open(path).size[::-1])).save(regions := Path("regions.png"))
    page.get_by_text("Upload, name or remove regions").click()
    yield ""
    upload(page, regions, "Mask or GeoJSON of regions")
    see(page, "rows for 4 regions")
    yield "measure regions"
    page.get_by_text("Count objects", exact=True).last.click()
    see(page, "Download objects")
    yield "count objects"


TASKS: list[tuple[str, str, Task]] = [
    ("Quantization?colors=16", "photo", partial(redraw, slider="Colors", shown="17 colors")),
    ("Segmentation", "photo", partial(redraw, slider="Clusters K", shown="5 classes")),
    ("Quantization?purpose=smaller", "photo", shrink),
    ("Quantization?purpose=smaller", "clip", shrink),
    ("Quantization?colors=16&dither=floyd-steinberg", "photo", dither),
    ("Quantization?purpose=inks", "scan", print_inks),
    (_PAINTING, "plants", paint),
    ("Segmentation", "plants", open_project),
    ("Segmentation?clusters=2", "plants", measure),
]


def step_times(page: Page, task: Task, path: Path) -> dict[str, float]:
    times, started = {}, perf_counter()
    for step in task(page, path):
        times[step], started = perf_counter() - started, perf_counter()
    return {step: seconds for step, seconds in times.items() if step}


def print_cold_starts(browser: Browser, plants: Path) -> None:
    for name in PAGES:
        with TemporaryDirectory() as empty, serving(NUMBA_CACHE_DIR=empty) as server:
            started = perf_counter()
            with visiting(browser, server, name.replace("Home", "")):
                print(f"{name}, first page of a fresh server: {perf_counter() - started:.1f} s")
            if name == "Segmentation":
                with visiting(browser, server, _PAINTING) as page:
                    wait_until_idle(server)
                    seconds = step_times(page, paint, plants)["learn from strokes"]
                print(f"The first strokes, once it has warmed up: {seconds:.1f} s")


def print_features(browser: Browser, file: Callable[..., Path], sizes: list[float]) -> None:
    print("| Step |", " | ".join(f"{size:g} MP" for size in sizes), "|")
    print("|---" * (len(sizes) + 1) + "|")
    with serving(_COMMAND) as server:

        def run(address: str, task: Task, path: Path) -> dict[str, float]:
            with visiting(browser, server, address) as page:
                wait_until_idle(server)
                return step_times(page, task, path)

        for address, source, task in TASKS:
            # The first file may compile, and is of another size so that no result is kept.
            _, *times = (run(address, task, file(source, size)) for size in (_WARM_UP, *sizes))
            for step in times[0]:
                cells = " | ".join(f"{own[step]:.1f} s" for own in times)
                print(f"| {address}, {source}: {step} | {cells} |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photo", type=Path, help="a photo of about 24 MP")
    parser.add_argument("--megapixels", type=float, nargs="+", default=[1, 12])
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    options = parser.parse_args()
    file = cache(partial(write_source, Image.fromarray(load_image(options.photo).rgb)))
    with TemporaryDirectory() as scratch, browsing() as browser, chdir(scratch):
        if "cold" in options.parts:
            print_cold_starts(browser, file("plants", 1))
        if "features" in options.parts:
            print_features(browser, file, options.megapixels)


if __name__ == "__main__":
    main()
