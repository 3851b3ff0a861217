"""Lessons in JupyterLite. SVMQP_LAB_LESSONS=all runs every one, and not only three."""

import json
import os

import pytest

from tests.notebooks.claims import CLAIMS
from tests.notebooks.course import LESSONS, is_exercise, solutions_of
from tests.site.visit import visitor

pytestmark = pytest.mark.slow

SAYS = {
    "02_qp": "cvxpy's solvers are not present",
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
