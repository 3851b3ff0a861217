"""A lecturer's own questions. The expected answers are worked out here by hand."""

import re
import shutil
import subprocess
import sys
from fractions import Fraction
from pathlib import Path

import pytest

from svmqp import homework
from tests.homework.desk import ONE_QUESTION, outcome, rows, write

STORED = Path(__file__).parent / "stored" / "format_2"
BAKERY = r"""
name = "bakery"
text = 'A loaf earns {{p}} and a cake 2. There are {{f}} bags of flour. Write $\lambda$ for it.'
problem = "max p x + 2 y st flour: 2x + y <= f; oven: x + 3y <= 15; x, y >= 0"
draw = { p = [2, 3], f = [10, 15, 20] }
marks = { x = 2, y = 2, "price of flour" = 2, objective = 1, dual = 3 }
"""
POINTS = """
points = ["-a", "a + 2", 9]
labels = [-1, 1, 1]
draw = { a = { from = 0, to = 5 } }
marks = { w = 1, b = 1 }
"""


@pytest.fixture
def setting(tmp_path, run):
    def setting(question, step="make", students=6):
        head = ONE_QUESTION.partition("kind")[0].replace("format = 1", "format = 2")
        (tmp_path / "hw").mkdir(exist_ok=True)
        (tmp_path / "hw/assignment.toml").write_text(head + question, encoding="utf-8")
        write(tmp_path / "hw/roster.csv", [["id"], *([f"s{i}"] for i in range(students))])
        status, said = run(step, tmp_path / "hw")
        return tmp_path / "hw", status, " ".join(said.split())

    return setting


def numbers_on(course, student):
    text = (course / f"sheets/{student}.tex").read_text("utf-8")
    return map(Fraction, re.search(r"earns (\d+) .* are (\d+) bags", text).groups())


def test_each_student_is_marked_on_the_numbers_of_their_sheet(setting, run, tmp_path):
    course, status, said = setting(BAKERY)
    assert status == 0, said
    table = [rows(course / "answers.csv")[0]]
    for student in (f"s{i}" for i in range(6)):
        p, f = numbers_on(course, student)
        x, y = (3 * f - 15) / 5, (30 - f) / 5  # where both rows hold with equality
        dual = f"min {f}u + 15v st 2u + v >= {p}; u + 3v >= 2; u, v >= 0"
        table.append([student, "", x, y, (3 * p - 2) / 5, p * x + 2 * y, dual])
    table[1][-1] = table[1][-1].replace("u + 3v", "u + 4v")
    table[2][-1] = table[2][-1].replace("u", "p").replace("v", "f")  # the sheet has no p or f
    assert run("mark", course, write(tmp_path / "a.csv", table))[0] == 0
    assert [total for _, total in outcome(course).values()] == ["7", *["10"] * 5]
    assert "Write $\\lambda$ for" in (course / "sheets/s0.tex").read_text("utf-8")

    assert "--redraw" in setting(BAKERY.replace("3y", "4y"))[2]
    assert "Change it back" in " ".join(run("mark", course)[1].split())
    assert setting(BAKERY.replace("cake", "bun").replace("x = 2", "x = 5"))[1] == 0


LISTED = "problem = 'hard margin: {{-a}}-, {{a + 2}}+, 9+'\ndraw" + POINTS.partition("draw")[2]


@pytest.mark.parametrize("question", [POINTS, LISTED], ids=["points", "problem"])
def test_points_with_a_margin(setting, question):
    course, _, _ = setting(question)
    for student, _, w, b in rows(course / "key/key.csv")[1:]:
        text = (course / f"sheets/{student}.tex").read_text("utf-8")
        a = -int(re.search(r"\\hline 1 & (-?\d)", text)[1])
        assert [Fraction(v.lstrip("'")) for v in (w, b)] == [Fraction(s, a + 1) for s in (1, -1)]


@pytest.mark.parametrize(
    ("required", "draw", "kept"),
    [
        ("unique = true", "p = [3, 4], f = [10]", {(3, 10)}),  # at p = 4 a whole edge is optimal
        ("tidy = 1", "p = [3, 5], f = [11, 12]", set()),
        ("tidy = 2", "p = [3, 5], f = [11, 12]", {(5, 11), (5, 12)}),
        ("active = ['flour', 'oven']", "p = [3], f = [10, 40]", {(3, 10)}),
        ("active = [2, 4]", "p = [3], f = [10, 40]", {(3, 40)}),
        ("", "p = [3], f = [10, -1]", {(3, 10)}),
    ],
)
def test_draws_that_fail_a_requirement_are_discarded(setting, required, draw, kept):
    question = re.sub("draw = .*", f"draw = {{{draw}}}\nrequire = {{{required}}}", BAKERY)
    course, status, said = setting(question.replace(", dual = 3", ""))
    if kept:
        assert {tuple(numbers_on(course, f"s{i}")) for i in range(6)} == kept
    else:
        assert status == 2 and "0 of 4 draws" in said and "a denominator above 1 (4)" in said
        assert not (course / "sheets").exists()


def test_too_few_draws_are_refused_until_the_lecturer_accepts_them(setting):
    question = POINTS + "require = { tidy = 2 }"  # α = 2/(2a + 2)², so only a = 0 is left
    assert "1 of 6 draws, and the class needs 3" in setting(question)[2]
    assert "q1 has 1 variant" in setting(question.replace("tidy", "variants = 1, tidy"))[2]


@pytest.mark.parametrize("table", ["key.csv", "key.xlsx"])
def test_an_answer_of_several_lines_survives_a_table(setting, run, table):
    course, _, _ = setting(
        re.sub("marks = .*", "marks = { simplex_steps = 3 }", BAKERY), students=1
    )
    assert rows(course / "key/key.csv")[1][2].startswith("(0, 0)\n(")
    assert run("mark", course, course / "key" / table)[0] == 0
    assert outcome(course) == {"s0": ("marked", "3")}


def test_a_formula_that_cannot_be_decided_waits_for_a_person(setting, run, tmp_path):
    course, _, _ = setting(BAKERY.replace("[2, 3]", "[3]").replace(", 15, 20", ""), students=1)
    table = rows(course / "key/key.csv")
    table[1][-1] = "min 10u + 15v st 2u + v - s = 3; u + 3v >= 2; u, v, s >= 0"
    table[1][-1] += "; (u + v + s + 1)^400 >= 0"
    assert run("mark", course, write(tmp_path / "a.csv", table))[0] == 1
    assert outcome(course) == {"s0": ("undecided", "")}


def test_a_formula_with_two_readings_waits_for_a_person(setting, run, tmp_path):
    course, _, _ = setting(BAKERY.replace("[2, 3]", "[3]").replace(", 15, 20", ""), students=1)
    table = rows(course / "key/key.csv")
    table[1][-1] = "min 10u + 30/2v st 2u + v >= 3; u + 3v >= 2; u, v >= 0"
    assert run("mark", course, write(tmp_path / "a.csv", table))[0] == 1
    assert outcome(course) == {"s0": ("undecided", "")}
    assert "\\n" not in (course / "marks/class.html").read_text("utf-8")


def test_preview_shows_variants_with_their_answers(setting):
    course, status, said = setting(
        BAKERY.replace("[2, 3]", "[3]").replace(", 15, 20", ""), "preview"
    )
    assert status == 0 and "bakery.price of flour: 7/5 bakery.objective: 17" in said
    assert "<math" in (course / "key/preview.html").read_text("utf-8")
    assert not (course / "sheets").exists()


@pytest.mark.parametrize(
    ("question", "old", "new", "message"),
    [
        (BAKERY, "{{p}}", "{{q}}", "{{q}} in its text"),
        (BAKERY, "draw = {", "draw = { g = [1],", "never uses it"),
        (BAKERY, "[2, 3]", "2", "A fixed number goes in data"),
        (BAKERY, "[2, 3]", "{ from = 3, to = 2 }", "range is empty"),
        (BAKERY, "[2, 3]", "[true]", "is no number"),
        (BAKERY, 'of flour" =', 'of sugar" =', "Choose from"),
        (BAKERY, "draw =", "require = { tidyy = true }\ndraw =", "require has no 'tidyy'"),
        (BAKERY, "draw =", "require = { active = ['flower'] }\ndraw =", "'flour', 'oven'"),
        (BAKERY, "draw =", "by_hand = { x = 1 }\ndraw =", "both marks and by_hand"),
        (BAKERY, "problem =", "problme =", "Give it a problem"),
        (BAKERY, r"\lambda", r"\lamda", r"\lamda is unknown"),
        (POINTS, "[-1, 1, 1]", "[-1, 1]", "a label for each"),
        (POINTS, "labels", "margin = 'soft'\nlabels", "needs C"),
        (POINTS, "[-1, 1, 1]", "[1, -1, 1]", "infeasible (6)"),
        (POINTS, "labels", r'text = "$a \times \nu$"' "\nlabels", "'single quotes'"),
        (POINTS, "labels", "C = [1]\nlabels", "C must be one number"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_slip_is_named(setting, question, old, new, message):
    _, status, said = setting(question.replace(old, new))
    assert status == 2 and message in said


def test_stored_files_of_format_2_still_give_their_problems_and_marks(tmp_path, run):
    course = shutil.copytree(STORED, tmp_path / "hw")
    assert run("make", course)[0] == 0  # it would refuse other problems than those recorded
    run("mark", course, course / "handed_in")
    # 001 is in the ledger, with 1.5 by hand. 002 handed in late, and waits for that mark.
    assert [*outcome(course).values()] == [("marked", "13.5"), ("by hand", "")]


def test_practice_gives_a_problem_with_its_text():
    question = homework.practice("lagrangian", seed=3)
    assert question.text == homework.practice("lagrangian", seed=3).text
    shown = re.search(r"(\d*)x\^\{2\} \+ (\d*)y\^\{2\}.*x \+ y \\ge (\d+)", question.text, re.S)
    a, b, r = (int(number or 1) for number in shown.groups())
    marks = homework.mark(question.problem, {"x": f"{r * b}/{a + b}"}, question.points)
    assert marks.verdicts["x"] == "right" and question.prompts.keys() == question.points.keys()


@pytest.mark.slow
def test_generate_needs_only_numpy_and_scipy():
    code = """if True:
        import sys
        for name in "lark sympy latex2mathml pandas sklearn cvxpy matplotlib openpyxl".split():
            sys.modules[name] = None
        from svmqp import homework
        homework.generate("soft_margin", seed=1), homework.generate("qp", seed=1)"""
    subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[2], check=True)
