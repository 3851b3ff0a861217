"""A hand that works the playground in headless Chromium, and eyes that see what is cut."""

import json
import os
import shutil
from contextlib import contextmanager
from importlib.util import find_spec

import pytest

from svmqp.playground import assets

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

PROJECTOR = {"viewport": {"width": 1024, "height": 768}}
PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "is_mobile": True}

CUT = """(root) => {
    const faults = [], ruler = document.createElement("canvas").getContext("2d");
    const inside = (a, b) => a.left >= b.left - 1 && a.right <= b.right + 1
        && a.top >= b.top - 3 && a.bottom <= b.bottom + 3;
    for (const node of root.querySelectorAll("input[type=text], select")) {
        if (!node.checkVisibility()) continue;
        const style = getComputedStyle(node), arrow = node.matches("select") ? 14 : 0;
        ruler.font = `${style.fontWeight} ${style.fontSize} ${style.fontFamily}`;
        const room = node.clientWidth - 2 * parseFloat(style.paddingLeft) - arrow;
        if (ruler.measureText(node.value).width > room) faults.push(node.value);
    }
    const texts = document.createTreeWalker(root, NodeFilter.SHOW_TEXT), range = new Range();
    while (texts.nextNode()) {
        const text = texts.currentNode, parent = text.parentElement;
        if (parent.closest("select, .matrix") || !parent.checkVisibility()) continue;
        range.selectNode(text);
        const holders = [root, parent.closest("svg, button, .left > *, .right > *") ?? root];
        const box = range.getBoundingClientRect();
        if (!holders.every((h) => inside(box, h.getBoundingClientRect()))) faults.push(text.data);
    }
    const apart = (a, b) =>
        a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
    for (const plot of root.querySelectorAll(".picture, .staircase")) {
        for (const a of plot.querySelectorAll("text.name, .star")) {
            for (const b of plot.querySelectorAll("text")) {
                if (a !== b && !apart(a.getBoundingClientRect(), b.getBoundingClientRect())) {
                    faults.push(`${b.textContent} touches ${a.textContent || "the star"}`);
                }
            }
        }
    }
    return faults;
}"""


@contextmanager
def chromium(*packages):
    """A browser. Where one is missing this skips, or fails if SVMQP_REQUIRE_BROWSER is set."""
    program = shutil.which("chromium") or shutil.which("chromium-browser")
    missing = [name for name in ("playwright", *packages) if not find_spec(name)]
    if missing := missing + ([] if program else ["chromium on PATH"]):
        stop = pytest.fail if os.environ.get("SVMQP_REQUIRE_BROWSER") else pytest.skip
        stop(f"The browser test needs {', '.join(missing)}.")
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=program, args=OFFLINE)
        try:
            yield browser
        finally:
            browser.close()


@contextmanager
def plain_page(browser, board, device):
    """The playground on a page without Jupyter, where `board` answers its messages."""
    with browser.new_context(**device) as context:
        page = context.new_page()
        page.set_default_timeout(1000 * PATIENCE)
        page.expose_function("answer", lambda message: json.dumps(board.answer(message)))
        head = '<!doctype html><meta name="viewport" content="width=device-width">'
        page.set_content(f"{head}<style>{assets.style()}</style>")
        page.evaluate(
            """async ([script, first]) => {
                const file = new Blob([script], { type: "text/javascript" });
                const { default: playground } = await import(URL.createObjectURL(file));
                let scene = JSON.parse(first), draw;
                const send = async (message) => draw((scene = JSON.parse(await answer(message))));
                const model = { get: () => scene, on: (_, f) => (draw = f), send };
                playground.render({ model, el: document.body });
            }""",
            [assets.script(), json.dumps(board.scene)],
        )
        yield Hand(page)


class Hand:
    def __init__(self, page):
        self.page, self.widget = page, page.locator(".svmqp-playground")

    def cut(self):
        """The values and labels that cannot be read whole."""
        self.settle()
        return self.widget.evaluate(CUT)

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
