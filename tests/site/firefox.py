"""The system's own Firefox, through WebDriver BiDi. Playwright drives only a build of its own."""

import json
import os
import shutil
import subprocess
import time
from contextlib import closing, contextmanager
from itertools import count

import pytest

from tests.playground.hand import PATIENCE


class Firefox:
    def __init__(self, socket):
        self.socket, self.numbers = socket, count()
        self.command("session.new", capabilities={})
        self.tab = self.command("browsingContext.create", type="tab")["context"]

    def command(self, method, **params):
        number = next(self.numbers)
        self.socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (reply := json.loads(self.socket.recv())).get("id") != number:
            pass
        assert reply["type"] == "success", reply
        return reply["result"]

    def go(self, address):
        self.command("browsingContext.navigate", context=self.tab, url=address, wait="complete")

    def value(self, expression):
        target = {"context": self.tab}
        done = self.command(
            "script.evaluate", expression=expression, target=target, awaitPromise=True
        )
        assert done["type"] == "success", done
        return done["result"].get("value")

    def wait_for(self, expression):
        """The first value of the expression that is true."""
        return _first(lambda: self.value(expression), expression)


def _first(look, what):
    end = time.monotonic() + PATIENCE
    while not (found := look()):
        assert time.monotonic() < end, f"Firefox never had {what}"
        time.sleep(0.2)
    return found


@contextmanager
def firefox(profile):
    """A browser. Where it is missing this skips, or fails if SVMQP_REQUIRE_BROWSER is set."""
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        stop = pytest.fail if os.environ.get("SVMQP_REQUIRE_BROWSER") else pytest.skip
        stop("This test needs firefox-esr on the PATH.")
    websocket = pytest.importorskip("websocket")  # which JupyterLab brings
    options = ["--headless", "--no-remote", "--remote-debugging-port=0", "--profile", profile]
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([program, *options, "about:blank"], **quiet) as process:
        try:
            note = profile / "WebDriverBiDiServer.json"
            port = json.loads(_first(lambda: note.exists() and note.read_text(), "a port"))[
                "ws_port"
            ]
            address = f"ws://127.0.0.1:{port}/session"
            socket = websocket.create_connection(address, PATIENCE, suppress_origin=True)
            with closing(socket):
                yield Firefox(socket)
        finally:
            process.terminate()
