"""Uploads, with the network and the server held up at the worst moments."""

import re
import sys
import time

from playwright.sync_api import expect

from benchmarks.server import serving, wait_until_drawn
from tests.support.driver import see, upload, visit
from tests.support.helpers import encoded, photo

MINE = encoded(photo(step=8))
SETTINGS = "/Segmentation?clusters=3"
MEASURED = "Images to measure"

# As on a busy machine, a run that has drawn its page is slow to clear up, if it finds this file.
SLOW_TO_END = """
import sys, time
from pathlib import Path
from streamlit.runtime.scriptrunner.script_runner import ScriptRunner
from streamlit.web.cli import main

sign, end = Path(sys.argv[1]), ScriptRunner._on_script_finished

def end_late(*arguments):
    if sign.exists() and not sign.read_text():
        sign.write_text("held")
        time.sleep(4)
        sign.unlink(missing_ok=True)
    end(*arguments)

ScriptRunner._on_script_finished = end_late
main(["run", "streamlit_app.py"])
"""


def wait_for(page, condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        page.wait_for_timeout(50)


def hold_uploads(page):
    """Returns a function that waits for the next file to be sent, and gives its held request."""
    held = []
    page.route("**/upload_file/**", lambda route: held.append(route))

    def sent():
        wait_for(page, lambda: held)
        return held.pop(0)

    return sent


def measures(page, *names):
    expect(page.get_by_role("region", name="Areas")).to_contain_text(re.compile(".*".join(names)))
    expect(page.get_by_text("was not opened")).to_have_count(0)


def test_a_run_that_ends_late_does_not_spoil_the_next_upload(page, tmp_path):
    sign = tmp_path / "sign"
    with serving((sys.executable, "-c", SLOW_TO_END, str(sign))) as server:
        visit(page, server.url + SETTINGS)
        sent = hold_uploads(page)
        upload(page, "a.png", MINE, MEASURED)
        request = sent()
        wait_until_drawn(page)
        sign.touch()
        page.get_by_text("Leave out objects on the border").click()
        wait_for(page, lambda: not sign.exists() or sign.read_text())
        request.continue_()
        wait_for(page, lambda: not sign.exists())
        measures(page, "a.png")
        wait_until_drawn(page)

        upload(page, "b.png", MINE, MEASURED)
        request = sent()
        page.wait_for_timeout(1000)
        request.continue_()
        measures(page, "a.png", "b.png")


def test_an_upload_asks_again_for_an_address_that_never_came(page):
    page.add_init_script(
        """WebSocket = class extends WebSocket {
            send(data) {
                if (window.isLost || !new TextDecoder().decode(data).includes("mine.png")) {
                    return super.send(data);
                }
                window.isLost = true;
            }
        }"""
    )
    visit(page, SETTINGS)
    upload(page, "mine.png", MINE)
    see(page, "64 × 64")
    assert page.evaluate("isLost")


def test_a_file_chosen_before_the_last_one_is_answered(page):
    page.add_init_script(
        """WebSocket = class extends WebSocket {
            send(data) { window.held ? held.push(() => super.send(data)) : super.send(data) }
        }"""
    )
    visit(page, SETTINGS)
    sent = hold_uploads(page)
    upload(page, "a.png", MINE, MEASURED)
    request = sent()
    page.evaluate("window.held = []")
    request.continue_()
    page.wait_for_function("held.length")
    upload(page, "b.png", MINE, MEASURED)
    page.evaluate("const sends = held; held = null; sends.forEach((send) => send())")
    measures(page, "a.png")
    sent().continue_()
    measures(page, "a.png", "b.png")


def test_a_file_on_its_way_follows_to_the_next_page_and_is_named_after_a_reload(page):
    visit(page, "/")
    sent = hold_uploads(page)
    upload(page, "mine.png", MINE)
    sent()
    page.get_by_role("link", name="Segmentation").first.click()
    sent().continue_()
    see(page, "64 × 64")

    upload(page, "late.png", MINE)
    sent()
    page.reload()
    see(page, "late.png was not opened. It did not reach the server.")


def test_a_dropped_folder_gives_its_files(page, tmp_path):
    (tmp_path / "day 2").mkdir()
    for name in "a.png", "day 2/b.png":
        (tmp_path / name).write_bytes(MINE)
    (tmp_path / ".DS_Store").write_bytes(b"No picture")
    visit(page, SETTINGS)
    zone = page.get_by_label(MEASURED, exact=True)
    zone.scroll_into_view_if_needed()
    box, chromium = zone.bounding_box(), page.context.new_cdp_session(page)
    drag = {"x": box["x"] + 200, "y": box["y"] + 20}
    drag["data"] = {"items": [], "files": [str(tmp_path)], "dragOperationsMask": 1}
    for step in "dragEnter", "dragOver", "drop":
        chromium.send("Input.dispatchDragEvent", {"type": step} | drag)
    measures(page, "a.png", "b.png")
