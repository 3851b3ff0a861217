"""A built site, served from a subfolder on loopback, and a visitor in headless Chromium."""

import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from tests.playground.hand import PATIENCE, PROJECTOR, Hand

SUBFOLDER = "/a/course/"


class _Handler(SimpleHTTPRequestHandler):
    def translate_path(self, path):
        inside = path.startswith(SUBFOLDER)
        file = super().translate_path(path.removeprefix(SUBFOLDER) if inside else "nowhere")
        self.server.asked.append(Path(file))
        return "" if Path(file).name in self.server.withheld else file

    def log_message(self, *arguments):
        pass


@contextmanager
def serve(folder):
    """A server with its `address`, the files `asked` for, and names of files to be `withheld`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, directory=folder)) as server:
        server.address = f"http://127.0.0.1:{server.server_port}{SUBFOLDER}"
        server.asked, server.withheld = [], set()
        threading.Thread(target=server.serve_forever).start()
        try:
            yield server
        finally:
            server.shutdown()


class Visitor(Hand):
    """`elsewhere` lists what the page asked of any other place. None of it is let out."""

    def __init__(self, context, address):
        super().__init__(context.new_page())
        self.address, self.elsewhere = address, []
        context.set_default_timeout(1000 * PATIENCE)
        context.route(lambda url: not url.startswith(address), self._stop)

    def _stop(self, route):
        self.elsewhere.append(route.request.url)
        route.abort()

    def go(self, path):
        self.page.goto(self.address + path)

    def wait_for_python(self):
        """The state of the playground's page once it has stopped loading."""
        body = self.page.locator('body:is([data-state="ready"], [data-state="failed"])')
        return body.get_attribute("data-state")

    def idle(self):
        """Wait until the page solve/ has all its replies."""
        self.page.locator('body[data-state="ready"][aria-busy="false"]').wait_for()

    def press_button(self, label):
        self.page.get_by_role("button", name=label, exact=True).click()

    def run_lesson(self, name, more=()):
        """Open a lesson, or a new notebook, add cells, and Run All. Gives the code cells."""
        self.go("lab/lab/index.html" + (f"?path={name}.ipynb" if name else ""))
        if not name:
            self.page.locator('.jp-LauncherCard[data-category="Notebook"]').first.click()
        # Without a GPU, the kernel's spinner takes more of the processor than the kernel does.
        self.page.add_style_tag(content="* { animation: none !important }")
        kernel = "window.jupyterapp?.shell.currentWidget?.sessionContext?.session?.kernel"
        self.page.wait_for_function(f"Boolean({kernel})", polling=500)
        self.page.evaluate(
            """async (more) => {
                const panel = jupyterapp.shell.currentWidget;
                await Promise.all([jupyterapp.restored, panel.context.ready]);
                const cells = panel.content.model.sharedModel;
                for (const source of more) cells.addCell({ cell_type: "code", source });
                const finish = () => (window.ran = panel.content.model.toJSON().cells);
                jupyterapp.commands.execute("notebook:run-all-cells").finally(finish);
            }""",
            list(more),
        )
        ran = self.page.wait_for_function("window.ran", polling=500, timeout=5000 * PATIENCE)
        return [cell for cell in ran.json_value() if cell["cell_type"] == "code"]


@contextmanager
def visitor(browser, server, device=PROJECTOR):
    with browser.new_context(**device) as context:
        yield Visitor(context, server.address)
