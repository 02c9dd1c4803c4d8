"""An ordinary Firefox, driven by WebDriver BiDi. Playwright needs a newer one than Debian's."""

import json
import subprocess
import time
from contextlib import contextmanager

from websockets.sync.client import connect

from benchmarks.server import FIREFOX, PATIENCE_MS


def eventually(find):
    deadline = time.monotonic() + PATIENCE_MS / 1000
    while not (found := find()):
        assert time.monotonic() < deadline, "It did not happen in time."
        time.sleep(0.1)
    return found


class Firefox:
    def __init__(self, socket):
        self._socket, self._count = socket, 0
        self._send("session.new", capabilities={})
        self._context = self._send("browsingContext.create", type="tab")["context"]

    def _send(self, method, **params):
        self._count += 1
        self._socket.send(json.dumps({"id": self._count, "method": method, "params": params}))
        while (answer := json.loads(self._socket.recv(PATIENCE_MS / 1000))).get(
            "id"
        ) != self._count:
            pass
        assert answer["type"] == "success", answer
        return answer["result"]

    def wait_for(self, expression):
        """The result of a JavaScript expression, once it is truthy."""

        def evaluate():
            script, target = f"({expression}) || null", {"context": self._context}
            answer = self._send(
                "script.evaluate", expression=script, target=target, awaitPromise=False
            )
            return answer["result"]["type"] != "null" and answer["result"]

        return eventually(evaluate)

    def wait_until_drawn(self, title):
        heading = "document.querySelector('[data-test-script-state=notRunning] h1')"
        self.wait_for(f"{heading}?.textContent === '{title}'")

    def visit(self, url):
        self._send("browsingContext.navigate", context=self._context, url=url, wait="interactive")

    def _act(self, kind, actions):
        source = {"type": kind, "id": kind, "actions": actions}
        self._send("input.performActions", context=self._context, actions=[source])

    def tap(self, element):
        """Press and release in one instant, on the element that an expression gives."""
        origin = {"type": "element", "element": {"sharedId": self.wait_for(element)["sharedId"]}}
        to = {"type": "pointerMove", "x": 0, "y": 0, "origin": origin}
        self._act("pointer", [to, *({"type": f"pointer{w}", "button": 0} for w in ("Down", "Up"))])

    def type(self, field, text):
        self.tap(field)
        self.wait_for(f"{field}.select() ?? true")
        self._act("key", [{"type": f"key{w}", "value": c} for c in text for w in ("Down", "Up")])


@contextmanager
def firefox_in(folder):
    """Its profile and its downloads go in `folder`."""
    prefs = {
        "browser.download.alwaysOpenPanel": False,
        "browser.download.folderList": 2,
        "browser.download.dir": str(folder),
    }
    (profile := folder / "profile").mkdir()
    (profile / "user.js").write_text(
        "".join(f'user_pref("{name}", {json.dumps(value)});\n' for name, value in prefs.items())
    )
    command = [FIREFOX, "--headless", "--profile", profile, "--remote-debugging-port", "0"]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            note = profile / "WebDriverBiDiServer.json"
            place = json.loads(eventually(lambda: note.exists() and note.read_text()))
            with connect("ws://{ws_host}:{ws_port}/session".format(**place), proxy=None) as socket:
                yield Firefox(socket)
        finally:
            process.terminate()
