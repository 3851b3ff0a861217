"""A real JupyterLab on loopback, with a notebook open in headless Chromium."""

import json
import os
import secrets
import subprocess
import sys
import time
from contextlib import contextmanager

from tests.playground.hand import PATIENCE, PROJECTOR, Hand, chromium

IMPORTS = "import numpy as np, svmqp; from svmqp.playground import Playground"

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


@contextmanager
def jupyterlab(folder):
    """Serve `folder`, apart from the user's own settings and kernels. Yields (address, token)."""
    for plugin, values in SETTINGS.items():
        _write(folder / f"settings/@jupyterlab/{plugin}.jupyterlab-settings", values)
    argv = [sys.executable, "-m", "ipykernel_launcher", "-f", "{connection_file}"]
    kernel = {"argv": argv, "display_name": "svmqp", "language": "python"}
    _write(folder / "data/kernels/svmqp/kernel.json", kernel)
    token = secrets.token_hex()
    places = {
        "JUPYTER_CONFIG_DIR": "config",
        "JUPYTER_DATA_DIR": "data",
        "JUPYTER_RUNTIME_DIR": "runtime",
        "JUPYTERLAB_SETTINGS_DIR": "settings",
        "JUPYTERLAB_WORKSPACES_DIR": "workspaces",
        "IPYTHONDIR": "ipython",
    }
    variables = {name: str(folder / place) for name, place in places.items()}
    options = [
        "--no-browser",
        "--allow-root",
        "--ip=127.0.0.1",
        "--port=0",
        "--expose-app-in-browser",
        "--LabApp.news_url=",
        "--LabApp.check_for_updates_class=jupyterlab.NeverCheckForUpdate",
        "--LabApp.extension_manager=readonly",
    ]
    log = folder / "server.log"
    with log.open("w") as output:
        server = subprocess.Popen(
            [sys.executable, "-m", "jupyterlab", *options],
            cwd=folder,
            env=os.environ | variables | {"JUPYTER_TOKEN": token},
            stdin=subprocess.DEVNULL,
            stdout=output,
            stderr=output,
        )
    try:
        yield _address(server, folder / "runtime", log), token
    finally:
        server.terminate()
        try:
            server.wait(30)
        except subprocess.TimeoutExpired:
            server.kill()
            server.wait()


def _address(server, runtime, log):
    deadline = time.monotonic() + PATIENCE
    while server.poll() is None and time.monotonic() < deadline:
        # The server announces itself in the log once it listens, and after it wrote its port.
        if "is running at" in log.read_text():
            (record,) = runtime.glob("jpserver-*.json")
            return f"http://127.0.0.1:{json.loads(record.read_text())['port']}"
        time.sleep(0.1)
    raise RuntimeError(f"JupyterLab did not start:\n{log.read_text()}")


def _write(path, values):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(values))


@contextmanager
def notebook(folder):
    """An open notebook whose first cell shows the variable `playground`."""
    cell = {"cell_type": "code", "id": "show", "source": "playground", "outputs": []}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "svmqp", "display_name": "svmqp"}},
        "cells": [cell | {"metadata": {}, "execution_count": None}],
    }
    _write(folder / "lecture.ipynb", document)
    with chromium("anywidget", "jupyterlab") as browser, jupyterlab(folder) as (address, token):
        page = browser.new_page(**PROJECTOR)
        page.set_default_timeout(1000 * PATIENCE)
        yield Notebook(page, address, token)


class Notebook(Hand):
    def __init__(self, page, address, token):
        super().__init__(page)
        self.errors, self.elsewhere = [], []
        page.on("request", lambda request: self._note(request.url, address))
        page.goto(f"{address}/lab/tree/lecture.ipynb?token={token}")
        page.wait_for_function(
            """() => {
                const panel = window.jupyterapp?.shell.currentWidget;
                const kernel = panel?.sessionContext?.session?.kernel;
                return kernel?.connectionStatus === "connected" && kernel.status === "idle";
            }"""
        )
        page.evaluate("() => jupyterapp.restored.then(() => jupyterapp.shell.collapseLeft())")
        self.run(IMPORTS)
        # Only the widget's module has a blob for its address.
        page.on("pageerror", lambda e: "blob:" in (e.stack or "") and self.errors.append(e.stack))

    def _note(self, url, address):
        if not url.removeprefix("blob:").startswith((address, "data:")):
            self.elsewhere.append(url)

    def run(self, code, expression="None"):
        """Run code in the notebook's kernel, and return the value of an expression."""
        wanted = f"__import__('json').dumps({expression}).encode().hex()"
        reply = self.page.evaluate(
            """async ([code, value]) => {
                const { kernel } = jupyterapp.shell.currentWidget.sessionContext.session;
                const request = kernel.requestExecute({ code, user_expressions: { value } });
                return (await request.done).content;
            }""",
            [code, wanted],
        )
        assert reply["status"] == "ok", reply
        value = reply["user_expressions"]["value"]
        assert value["status"] == "ok", value
        return json.loads(bytes.fromhex(value["data"]["text/plain"].strip("'")))

    def value(self, expression):
        return self.run("pass", expression)

    def command(self, name, **arguments):
        execute = "async ([name, args]) => void await jupyterapp.commands.execute(name, args)"
        self.page.evaluate(execute, [name, arguments])

    def write(self, *sources):
        """Put these cells in place of the notebook's."""
        self.page.evaluate(
            """(sources) => {
                const { content } = jupyterapp.shell.currentWidget;
                const cells = content.model.sharedModel;
                const old = cells.cells.length;
                cells.insertCells(old, sources.map((source) => ({ cell_type: "code", source })));
                cells.deleteCellRange(0, old);
                content.activeCellIndex = 0;
            }""",
            list(sources),
        )

    def show(self, source):
        """Display a new playground in place of the last."""
        self.write("playground", "# another cell")
        self.widget.first.wait_for(state="detached")
        self.run(f"playground = {source}")
        self.command("notebook:run-cell")
        self.settle()
