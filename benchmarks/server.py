"""A real server on loopback and a real browser, for benchmarks and tests."""

import os
import shutil
import socket
import subprocess
import sys
import time
import urllib.request
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser, Page, sync_playwright

ROOT = Path(__file__).parent.parent
BARE_COMMAND = sys.executable, "-m", "streamlit", "run", "streamlit_app.py"
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
PATIENCE_MS = 180_000


@dataclass(frozen=True)
class Server:
    url: str
    pid: int


@contextmanager
def serving(
    command: Sequence[str] = BARE_COMMAND, folder: Path = ROOT, **environment: str
) -> Iterator[Server]:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        port = environment.get("STREAMLIT_SERVER_PORT", probe.getsockname()[1])
    environment |= {
        "STREAMLIT_SERVER_PORT": str(port),
        "STREAMLIT_SERVER_ADDRESS": "127.0.0.1",
        "STREAMLIT_SERVER_HEADLESS": "true",
    }
    process = subprocess.Popen(
        command, cwd=folder, env=os.environ | environment, stdout=subprocess.DEVNULL
    )
    server = Server(f"http://127.0.0.1:{port}", process.pid)
    try:
        for _ in range(600):
            with suppress(OSError), urllib.request.urlopen(f"{server.url}/_stcore/health"):
                break
            if process.poll() is not None:
                raise RuntimeError("The server stopped.")
            time.sleep(0.1)
        yield server
    finally:
        process.terminate()
        process.wait()


@contextmanager
def browsing() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=CHROMIUM)
        yield browser
        browser.close()


def wait_until_drawn(page: Page) -> None:
    page.wait_for_selector("h1", timeout=PATIENCE_MS)
    page.wait_for_selector("[data-test-script-state=notRunning]", timeout=PATIENCE_MS)
