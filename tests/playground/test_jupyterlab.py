"""The playground in real JupyterLab. The window is a projector's, 1024 × 768."""

import numpy as np
import pytest

from tests.playground import lab

pytestmark = pytest.mark.slow

TRIANGLE = "[[0, 0], [2, 0], [0, 2]], [-1, 1, 1]"


@pytest.fixture(scope="module")
def opened(tmp_path_factory):
    with lab.notebook(tmp_path_factory.mktemp("jupyterlab")) as notebook:
        yield notebook


@pytest.fixture
def notebook(opened):
    yield opened
    assert opened.errors == [] and opened.elsewhere == []


def test_add_drag_move_C_and_read_back(notebook):
    notebook.show(f"Playground({TRIANGLE})")
    notebook.press("Add negative points")
    notebook.click((0.5, 0.2))
    assert notebook.value("playground.y.tolist()") == [-1, 1, 1, -1]
    assert notebook.value("playground.X[3].tolist()") == pytest.approx([0.5, 0.2], abs=0.02)
    notebook.drag((0.5, 0.2), (0.5, 0.5))
    assert notebook.value("playground.X[3].tolist()") == pytest.approx([0.5, 0.5], abs=0.02)

    slider = notebook.widget.get_by_role("slider", name="C")
    box = slider.bounding_box()
    y = box["y"] + box["height"] / 2
    notebook.page.mouse.move(box["x"] + box["width"] / 2, y)
    notebook.page.mouse.down()
    notebook.page.mouse.move(box["x"] + box["width"], y, steps=10)
    notebook.page.mouse.up()
    assert notebook.text(".headline") == "Optimal: every check passes"
    assert notebook.count(".checks tr.passed") == 6
    assert notebook.count(".picture .ring") == 3
    assert notebook.value("playground.svm.C.tolist()") == [1000] * 4
    # The point (s, t) faces the line x₁ + x₂ = 2, so w = (2, 2)/(2 − s − t).
    w = 2 / (2 - sum(notebook.value("playground.X[3].tolist()")))
    assert notebook.value("playground.model.w.tolist()") == pytest.approx([w, w])
    assert float(notebook.text(".figures b >> nth=0")) == pytest.approx(w**2, rel=1e-5)

    notebook.press("Undo")
    assert notebook.value("playground.svm.C[0]") == 1
    notebook.page.keyboard.press("Control+z")
    notebook.settle()
    assert notebook.value("playground.X[3].tolist()") == pytest.approx([0.5, 0.2], abs=0.02)
    notebook.click((0.5, 0.2), button="right")
    assert notebook.count(".picture .marker") == 3


def test_hulls_appear_and_go(notebook):
    notebook.show("Playground(preset='separable')")
    notebook.choose("Margin", "hard")
    start, end = notebook.value("[playground.X[0].tolist(), playground.X[1::2].mean(0).tolist()]")
    notebook.drag(start, end)
    assert "Not separable" in notebook.text(".headline")
    assert [notebook.count(f".picture .{k}") for k in ("hull", "star", "boundary")] == [2, 1, 0]
    notebook.choose("Margin", "soft")
    assert [notebook.count(f".picture .{k}") for k in ("hull", "star", "boundary")] == [0, 0, 1]


def test_pointing_lights_up_alpha_and_the_row_of_G(notebook):
    notebook.show(f"Playground({TRIANGLE}, C=np.inf)")
    notebook.point_at((2, 0))
    assert notebook.widget.locator(".staircase .lit").get_attribute("data-point") == "1"
    assert "α = 0.5" in notebook.text(".caption")
    assert notebook.text(".matrix .lit").split()[-4:] == ["−2", "0", "−1", "−1"]


def test_stepping_through_smo(notebook):
    notebook.show(f"Playground({TRIANGLE}, C=np.inf)")
    notebook.press("Step through SMO")
    notebook.press("Next")
    assert notebook.text(".headline") == "SMO step 1: not yet optimal"
    assert notebook.count(".picture .marked") == 2
    assert notebook.value("playground.model.alpha.tolist()") == [0.5, 0.5, 0]
    notebook.press("Play")
    notebook.widget.locator(".headline.passed").wait_for()
    notebook.press("Leave SMO")
    assert "Solved by smo" in notebook.text(".sentence")


def test_typed_values_and_labels_stay_text(notebook):
    label = "<img src=x onerror=alert(1)>"
    notebook.show(f"Playground([[0, 0], [1, 1]], [{label!r}, 'z'])")
    assert label in notebook.text(".tools") and notebook.count("img") == 0
    notebook.type("C", label)
    assert label in notebook.text(".refusal") and notebook.count("img") == 0
    notebook.type("C", "0.25")
    assert notebook.value("playground.svm.C[0]") == 0.25


def test_keys_go_to_the_controls_and_not_to_the_notebook(notebook):
    notebook.show("Playground()")
    notebook.widget.get_by_role("slider", name="C").focus()
    for key in ("x", "ArrowRight"):  # JupyterLab's x cuts the cell
        notebook.page.keyboard.press(key)
    notebook.settle()
    assert notebook.value("playground.svm.C[0]") == 1.1


def test_a_slow_solver_gets_only_the_newest_position(notebook, tmp_path):
    gate = tmp_path / "open"
    gate.touch()
    notebook.run(
        "import os, time\n"
        "def gated(qp):\n"
        f"    while not os.path.exists({str(gate)!r}): time.sleep(0.02)\n"
        "    seen.append(playground.X[1].tolist())\n"
        "    solution = svmqp.solve(qp)\n"
        "    return solution.x, solution.lam, solution.nu\n"
        "seen = []; svmqp.register_backend('gated', gated)"
    )
    notebook.show(f"Playground({TRIANGLE})")
    notebook.choose("Solver", "gated")
    notebook.run("seen.clear()")
    target = notebook.pixel((1, 1.5))
    notebook.point_at((2, 0))
    gate.unlink()
    try:
        notebook.page.mouse.down()
        notebook.page.mouse.move(*target, steps=20)
        notebook.page.mouse.up()
        notebook.widget.get_by_text("Waiting for Python").wait_for()
    finally:
        gate.touch()
    notebook.settle()
    seen = notebook.value("seen")
    assert len(np.unique(seen, axis=0)) == 2
    assert seen[-1] == pytest.approx([1, 1.5], abs=0.02)
    assert notebook.widget.get_by_text("Waiting for Python").is_hidden()


IRIS = (
    "Playground(pd.DataFrame([[2011, 5.1], [2012, 7.3], [2013, 4.9], [2014, 8.2]], columns=['year "
    "of the harvest', 'petal length (cm)']), ['Iris-versicolor', 'Iris-virginica'] * 2)"
)


def test_no_value_or_label_is_cut_and_the_verdict_is_in_view(notebook):
    notebook.run("import pandas as pd")
    notebook.show(IRIS)
    assert notebook.cut() == []
    for place in (".tools", ".legend"):
        assert {"Iris-versicolor", "Iris-virginica"} <= set(notebook.text(place).split())
    assert {"2011", "−2012", "2013", "−2014"} <= set(notebook.text(".matrix").split())
    for part in (".headline", ".checks", ".picture"):
        box = notebook.widget.locator(part).bounding_box()
        assert 0 < box["y"] < box["y"] + box["height"] < 740
    notebook.choose("Kernel", "polynomial")
    for gamma in ("0.0019", "0.000030517", "1.23456789e-7"):
        typed = {"γ": gamma, "r": "0.25", "C": "123456.789"}
        for name, text in typed.items():
            notebook.type(name, text)
        for name, text in typed.items():
            box = notebook.widget.get_by_label(f"Value of {name}", exact=True)
            assert float(box.input_value()) == float(text)
        assert notebook.cut() == []
    notebook.choose("Problem", "QP")
    assert notebook.cut() == []


def test_shift_click_selects_no_cell_and_undo_keeps_working(notebook):
    notebook.show(f"Playground({TRIANGLE})")
    notebook.command("notebook:move-cursor-down")
    notebook.page.keyboard.down("Shift")
    notebook.click((0.5, 0.2))
    notebook.page.keyboard.up("Shift")
    assert notebook.page.locator(".jp-mod-multiSelected").count() == 0
    assert notebook.value("playground.y.tolist()") == [-1, 1, 1, -1]
    for _ in range(2):
        notebook.page.keyboard.press("Control+z")
        assert notebook.count(".picture .marker") == 3
        notebook.press("Redo")  # the last one, so the button is disabled
        assert notebook.count(".picture .marker") == 4


def test_a_restart_is_named_and_the_picture_can_still_be_saved(notebook):
    notebook.show(f"Playground({TRIANGLE})")
    notebook.page.evaluate("() => jupyterapp.shell.currentWidget.sessionContext.restartKernel()")
    notebook.widget.get_by_text("run this cell again").wait_for()
    with notebook.page.expect_download() as download:
        notebook.press("Save")
    notebook.run(lab.IMPORTS)
    notebook.show(f"Playground.load({str(download.value.path())!r})")
    notebook.click((0.5, 0.2))
    assert notebook.value("playground.X[:3].tolist()") == [[0, 0], [2, 0], [0, 2]]
    assert notebook.count(".picture .marker") == 4


def test_every_widget_lives_after_run_all_on_a_slow_processor(notebook):
    page = notebook.page
    notebook.run(
        "class Unaided(Playground):\n"
        "    _esm = Playground._esm.replace('reviveMessages(model);', '')"
    )
    notebook.write(*[f"Playground({TRIANGLE})"] * 3, f"Unaided({TRIANGLE})")
    # anywidget waits 2 s for a module. Throttling alone passes that only now and then.
    page.evaluate(
        """() => {
            window.usualTimeout = AbortSignal.timeout;
            AbortSignal.timeout = () => {
                const early = new AbortController();
                queueMicrotask(() => early.abort());
                return early.signal;
            };
        }"""
    )
    processor = page.context.new_cdp_session(page)
    processor.send("Emulation.setCPUThrottlingRate", {"rate": 4})
    try:
        notebook.command("notebook:run-all-cells")
        notebook.widget.nth(3).wait_for()
    finally:
        processor.send("Emulation.setCPUThrottlingRate", {"rate": 1})
        page.evaluate("() => void (AbortSignal.timeout = usualTimeout)")
    # The last widget shows that the fault was there, and what is said if it is not mended.
    replies = [*["SMO step 0"] * 3, "run this cell again"]
    for widget, reply in zip(notebook.widget.all(), replies, strict=True):
        widget.get_by_role("button", name="Step through SMO").click()
        widget.get_by_text(reply).wait_for(timeout=60_000)
