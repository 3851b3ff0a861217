"""The playground's page, with its Python in the browser."""

import json
import shutil

import pytest
from builder import apps, runtime

from svmqp.playground import points, program
from svmqp.playground.board import Board
from svmqp.web.links import document_of, link_of
from svmqp.web.playground import PREFIX
from tests.playground.hand import PHONE
from tests.site.visit import serve, visitor

pytestmark = pytest.mark.slow

NAMES = {"Kernel": "kernel", "Solver": "backend", "Margin": "margin", "Problem": "scene"}


@pytest.fixture(scope="module")
def phone(browser, server):
    with visitor(browser, server, PHONE) as visit:
        visit.go("playground/")
        visit.at_first = visit.count(".picture .marker"), visit.text(".headline")
        assert visit.wait_for_python() == "ready", visit.page.inner_text("#words")
        visit.downloaded = sum(file.stat().st_size for file in server.asked if file.is_file())
        yield visit


def follow(visit, link, words):
    visit.page.evaluate("(link) => (location.hash = link)", link)
    visit.widget.get_by_text(words).first.wait_for()


def test_a_picture_comes_first_and_then_a_verdict(phone):
    assert phone.at_first == (40, "Starting Python…")
    assert phone.text(".headline") == "Optimal: every check passes"
    assert phone.page.evaluate("document.getElementById('progress').value") == 1
    assert phone.downloaded < 32e6 and phone.elsewhere == []


def test_a_tap_adds_a_point_and_the_address_follows(phone):
    phone.page.touchscreen.tap(*phone.pixel((-3, 2)))
    phone.page.wait_for_function("location.hash")
    scene = json.loads(document_of(phone.page.evaluate("location.hash")))
    assert scene["SVM"]["x"][80:] == pytest.approx([-3, 2], abs=0.05)
    assert phone.count(".picture .marker") == 41 and phone.cut() == []
    assert phone.page.evaluate("document.body.scrollWidth") <= PHONE["viewport"]["width"]


def test_a_link_is_only_text(phone):
    document = json.loads(Board().scene["document"])
    document["SVM"]["classes"] = ["<img src=x>", "<b>b</b>"]
    follow(phone, link := link_of(json.dumps(document), PREFIX), "<img src=x>")
    assert phone.count("img") == 0
    follow(phone, link[:-30], "damaged or cut short")


def test_every_choice_gives_the_verdict_that_it_gives_outside_a_browser(phone):
    """So no part of SciPy that was left out is needed."""
    follow(phone, link_of(Board().scene["document"].replace("x\\u2081", "anew"), PREFIX), "anew")
    outside = Board(time_limit=60)
    presets = [("Example", name) for name in points.PRESETS]
    kernels = [("Kernel", name) for name in ("polynomial", "sigmoid", "RBF", "linear")]
    backends = [("Solver", name) for name in ("active-set", "ipm", "smo")]
    choices = [*kernels, *backends, *presets, ("Margin", "hard"), *presets[::-1], *kernels]
    for label, value in [*choices, ("Problem", "QP"), *(("Example", n) for n in program.PRESETS)]:
        phone.choose(label, value)
        event = {"type": "set", "name": NAMES.get(label), "value": value}
        outside.handle([{"type": "preset", "name": value} if label == "Example" else event])
        assert phone.text(".headline") == outside.scene["verdict"]["headline"], value


def test_a_shared_link_opens_its_scene(browser, server):
    board = Board()
    board.handle([{"type": "set", "name": "scene", "value": "QP"}])
    with visitor(browser, server) as student:
        student.go("playground/" + link_of(board.scene["document"], PREFIX))
        assert student.page.locator("#note").is_visible()
        assert student.wait_for_python() == "ready"
        assert student.text(".headline") == board.scene["verdict"]["headline"]
        assert student.count(".picture .wall") and not student.count(".picture .ring")


def test_the_page_for_the_official_distribution_runs_on_a_stand_in(
    browser, site, tmp_path, monkeypatch
):
    (wheel,) = site.glob("*.whl")
    if not all((site / "pyodide" / name).exists() for name in runtime.OFFICIAL_WHEELS.values()):
        pytest.skip("The site has another version of Pyodide than the pinned one.")
    (tmp_path / "official").symlink_to((site / "pyodide").resolve())
    shutil.copy(wheel, tmp_path)
    with serve(tmp_path) as stand_in, visitor(browser, stand_in) as student:
        monkeypatch.setattr(runtime, "OFFICIAL", stand_in.address + "official/")
        apps.write(tmp_path, wheel, None)
        student.go("playground/")
        assert student.wait_for_python() == "ready"
        assert student.text(".headline") == "Optimal: every check passes"


def test_a_file_that_does_not_come_is_named(browser, server, monkeypatch):
    monkeypatch.setattr(server, "withheld", {"pyodide.asm.wasm"})
    with visitor(browser, server) as student:
        student.go("playground/")
        assert student.wait_for_python() == "failed"
        assert "pyodide.asm.wasm could not be fetched" in student.page.inner_text("#words")
