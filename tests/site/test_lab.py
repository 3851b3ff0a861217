"""Lessons in JupyterLite. SVMQP_LAB_LESSONS=all runs every one, and not only three."""

import json
import os

import pytest

from tests.notebooks.claims import CLAIMS
from tests.notebooks.course import LESSONS, is_exercise, solutions_of
from tests.playground.hand import PHONE
from tests.site.visit import visitor

pytestmark = pytest.mark.slow

SAYS = {
    "02_qp": "cvxpy is not loaded",
    "10_digits": "Using 8x8 digits",
    "11_proteins": "Using Made-up sequences",
}
FEW = ["02_qp", "09_practice", "12_playground"]


def shown(*cells):
    return json.dumps([cell["outputs"] for cell in cells], ensure_ascii=False)


def test_the_lab_opens_the_welcome_page_rendered(browser, server):
    with visitor(browser, server) as student:
        student.go("lab/")
        student.page.get_by_role("heading", name="The course").wait_for()
        assert student.elsewhere == []


@pytest.mark.parametrize("lesson", LESSONS if os.environ.get("SVMQP_LAB_LESSONS") else FEW)
def test_a_lesson_and_its_exercises_run(lesson, browser, server):
    solutions = list(solutions_of(lesson).values())
    widget = ["Playground(C=np.inf)"] if lesson == "12_playground" else []
    with visitor(browser, server) as student:
        cells = student.run_lesson(lesson, [CLAIMS[lesson], *widget, *solutions])
        outputs = [output for cell in cells for output in cell["outputs"]]
        assert [out for out in outputs if "ename" in out or out.get("name") == "stderr"] == []
        assert all(cell["execution_count"] for cell in cells)
        assert "image/png" in shown(*cells) and SAYS.get(lesson, "") in shown(*cells)
        assert all("not answered yet" in shown(cell) for cell in cells if is_exercise(cell))
        for cell in cells[-len(solutions) :]:
            assert "PASSED" in shown(cell) and "NOT PASSED" not in shown(cell)
        if widget:
            last = student.widget.last
            last.get_by_role("combobox", name="Example", exact=True).select_option("XOR")
            last.get_by_text("Not separable").first.wait_for()
        assert student.elsewhere == []


NEW_NOTEBOOK = [
    "import svmqp\nprint(svmqp.solve_exact(svmqp.hard_margin([1, 3], [-1, 1])).b)",
    "%pip install svmqp\nprint(svmqp.SVC().fit([[0], [1]], [0, 1]).predict([[1]]))",
]


def test_a_new_notebook_has_svmqp_and_is_saved_within_seconds(browser, server):
    with visitor(browser, server) as student:
        first, second = student.run_lesson(None, NEW_NOTEBOOK)[-2:]
        assert '"-2\\n"' in shown(first) and '"[1]\\n"' in shown(second)
        # Nothing saves it but the timer, which by default would wait for two minutes.
        is_saved = "!jupyterapp.shell.currentWidget.context.model.dirty"
        student.page.wait_for_function(is_saved, polling=500, timeout=60_000)
        student.go("lab/lab/index.html?path=Untitled.ipynb")
        student.page.get_by_text("hard_margin").first.wait_for()
        assert student.elsewhere == []


def test_a_lesson_fills_a_phone_and_opens_without_set_up_code(browser, server):
    with visitor(browser, server, PHONE) as student:
        student.go(f"lab/lab/index.html?path={LESSONS[0]}.ipynb")
        student.page.wait_for_function("document.querySelector('.jp-Notebook')?.offsetWidth > 250")
        cells = student.page.evaluate(
            "jupyterapp.shell.currentWidget.context.ready.then(() => "
            "jupyterapp.shell.currentWidget.content.model.toString())"
        )
        assert "in this browser only" in cells and "SOURCE" not in cells
