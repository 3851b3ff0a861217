"""A real JupyterLab on loopback, and a hand that works the playground in headless Chromium."""

import json
import os
import secrets
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from importlib.util import find_spec

# Generous, because every wait ends as soon as its condition holds.
PATIENCE = 180

OFFLINE = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]

SETTINGS = {
    "apputils-extension/notification": {"fetchNews": "false", "checkForUpdates": False},
    "notebook-extension/tracker": {"windowingMode": "none"},
    "docmanager-extension/plugin": {"autosave": False},
}


def chromium():
    return shutil.which("chromium") or shutil.which("chromium-browser")


def missing():
    """The names of whatever the browser test needs and cannot find."""
    packages = [name for name in ("anywidget", "jupyterlab", "playwright") if not find_spec(name)]
    return packages + ([] if chromium() else ["chromium on PATH"])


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
    """An open notebook whose one cell shows the variable `playground`."""
    from playwright.sync_api import sync_playwright

    cell = {"cell_type": "code", "id": "show", "source": "playground", "outputs": []}
    document = {
        "nbformat": 4,
        "nbformat_minor": 5,
        "metadata": {"kernelspec": {"name": "svmqp", "display_name": "svmqp"}},
        "cells": [cell | {"metadata": {}, "execution_count": None}],
    }
    _write(folder / "lecture.ipynb", document)
    with jupyterlab(folder) as (address, token), sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium(), args=OFFLINE)
        try:
            page = browser.new_page(viewport={"width": 1600, "height": 1400})
            page.set_default_timeout(1000 * PATIENCE)
            yield Notebook(page, address, token)
        finally:
            browser.close()


class Notebook:
    def __init__(self, page, address, token):
        self.page, self.widget = page, page.locator(".svmqp-playground")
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
        self.run("import numpy as np, svmqp; from svmqp.playground import Playground")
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

    def show(self, source):
        """Display a new playground in place of the last."""
        self.command("notebook:clear-all-cell-outputs")
        self.widget.wait_for(state="detached")
        self.run(f"playground = {source}")
        self.command("notebook:run-cell")
        self.settle()

    def settle(self):
        """Wait until Python has answered every event."""
        self.page.locator('.svmqp-playground[aria-busy="false"]').wait_for()

    def text(self, selector):
        self.settle()
        return self.widget.locator(selector).inner_text()

    def count(self, selector):
        self.settle()
        return self.widget.locator(selector).count()

    def press(self, label):
        self.widget.get_by_role("button", name=label, exact=True).click()
        self.settle()

    def choose(self, label, option):
        self.widget.get_by_role("combobox", name=label, exact=True).select_option(option)
        self.settle()

    def type(self, label, text):
        box = self.widget.get_by_label(f"Value of {label}", exact=True)
        box.fill(text)
        box.press("Enter")
        self.settle()

    def pixel(self, x):
        """Where the point x lies on the page, as a reader would find it from the axes' ticks."""
        self.settle()
        ticks = self.widget.locator(".picture").evaluate(
            """(picture) => [...picture.querySelectorAll(".grid")].map((line) => {
                const { x, y, width, height } = line.getBoundingClientRect();
                const value = Number(line.nextSibling.textContent.replace("−", "-"));
                return width < height ? [0, value, x + width / 2] : [1, value, y + height / 2];
            })"""
        )
        place = []
        for axis in (0, 1):
            (a, at_a), *_, (b, at_b) = [tick[1:] for tick in ticks if tick[0] == axis]
            place.append(at_a + (x[axis] - a) / (b - a) * (at_b - at_a))
        return place

    def click(self, x, button="left"):
        self.page.mouse.click(*self.pixel(x), button=button)
        self.settle()

    def point_at(self, x):
        self.page.mouse.move(*self.pixel(x))

    def drag(self, start, end):
        target = self.pixel(end)
        self.point_at(start)
        self.page.mouse.down()
        self.page.mouse.move(*target, steps=20)
        self.page.mouse.up()
        self.settle()
