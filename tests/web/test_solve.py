"""The Python side of the page solve/. The expected answers were worked by hand."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import svmqp
from svmqp.homework import generate
from svmqp.web.examples import EXAMPLES, GUIDE
from svmqp.web.links import link_of
from svmqp.web.practice import KINDS
from svmqp.web.solve import PREFIX, link_to
from tests.web.requests import ask, headline, of_kind, rows

BAKERY = EXAMPLES["Linear program, with prices"]
STORED_LINK = (Path(__file__).parent / "link_format_1.txt").read_text().strip()
PYTHON = re.compile(r"\b[a-z_]{3,}=|svmqp\.|Error\b|Traceback|np\.|\(\)")


def test_an_answer_has_its_values_multipliers_and_prices():
    reply = ask("solve", problem="max 5a + 4b st total: a + b <= 5; least: b >= 3")
    assert headline(reply) == "The maximum is 22"
    assert rows(reply) == [["a", "2"], ["b", "3"], ["total", "5", "5"], ["least", "1", "-1"]]


def test_a_curved_problem_has_its_kkt_points_and_prices():
    reply = ask("solve", problem="max x + y st disc: x^2 + y^2 <= 2")
    assert headline(reply) == "The maximum is 2"
    assert rows(reply) == [["1", "1", "1", "1/2", "2", "global maximum"], ["disc", "1/2"]]


@pytest.mark.parametrize(
    ("problem", "words"),
    [
        ("min x st x >= 1; x <= 0", "The problem is infeasible"),
        ("min x^3 - 3x", "No point is proved to be a global minimum"),
        ("min x^2 + y^2 st x >= 1/7777777777777777777777777777777", "The minimum is ≈"),
        ("max x + y st x - y <= 1", "The problem is unbounded"),
        ("hard margin: 0+, 1-, 2+", "The classes are not separable"),
        ("hard margin, K = (1 + x·z)^2: (1,1)+, (-1,-1)+, (1,-1)-, (-1,1)-", "The minimum is 1/4"),
        # Both α are 1/(1 − 1/e), and so is the objective.
        ("hard margin, K = exp(-||x - z||^2): 0-, 1+", "The minimum is about 1.58198"),
    ],
)
def test_each_kind_of_verdict_is_in_plain_words(problem, words):
    reply = ask("solve", problem=problem)
    assert headline(reply).startswith(words) and of_kind("picture", reply)
    assert not PYTHON.search(" ".join(of_kind("text", reply)))


@pytest.mark.parametrize("problem", [*EXAMPLES.values(), *(sample for _, sample in GUIDE)])
def test_every_example_is_read_solved_and_worked(problem):
    assert ask("read", problem=problem)["isRead"]
    reply = ask("solve", problem=problem)
    assert headline(reply).startswith("The ")
    for method in reply["methods"]:
        worked = ask("derive", problem=problem, method=method, width=20)
        assert len(worked["steps"]) > 1 and worked["latex"].startswith(r"\documentclass")
        words = [c[::2] for s in worked["steps"] for k, c in s["blocks"] if k == "sentence"]
        assert not re.search(r"[$\\]", "".join(map("".join, words)))


def test_the_matrices_and_the_dual_are_shown():
    reply = ask("forms", problem=BAKERY, width=30)
    assert "2 & 1 & 10" in reply["matrices"][-1][1]
    assert re.search(r"10.*\+ 15", next(c for kind, c in reply["dual"] if kind == "formula"))


def test_a_mistake_is_shown_at_its_place_and_the_address_still_follows():
    reply = ask("read", problem=(text := "min x^2\n2 + (x >= 1"))
    (mistake,) = of_kind("mistake", reply)
    assert mistake["words"].startswith("Line 2: ") and "".join(mistake["line"]) == "2 + (x >= 1"
    assert not reply["isRead"] and ask("open", link=reply["link"]) == {"problem": text}


@pytest.mark.parametrize("text", ["", "hello", "min", "x >= 1", "min x\0", "(" * 999, "x" * 60_000])
def test_what_is_no_problem_gets_a_sentence(text):
    (mistake,) = of_kind("mistake", ask("solve", problem=text))
    assert "fault in svmqp" not in mistake["words"] and not PYTHON.search(mistake["words"])


@pytest.mark.parametrize(
    "text",
    [
        "0\t0\t-1\n2\t0\t1\n0\t2\t1\n",
        "width (cm)\theight\tclass\r\n0\t0\tno\r\n2\t0\tyes\r\n0\t2\tyes",
        "0,0\t0,0\t0\n2,0\t0,0\t1\n0,0\t2,0\t1",
        "hard margin\n0, 0, -1\n2, 0, +1\n\n0, 2, +1",
        "soft margin, C = 5:\n0 0 -\n2 0 +\n0 2 +",
        "hard margin:\n(0, 0)-\n(2, 0)+\n(0, 2)+",
    ],
)
def test_points_are_pasted_from_a_spreadsheet(text):
    assert rows(ask("read", problem=text))[1] == ["2", "(2, 0)", "+1"]
    assert "w = (1, 1), b = -1" in of_kind("text", ask("solve", problem=text))[0]


def test_a_table_with_a_fault_names_its_line_as_it_is_in_the_box():
    (mistake,) = of_kind("mistake", ask("read", problem="hard margin\n\n0\t0\t1\n2\t\t-1\n1\t1\t1"))
    assert "line 4" in mistake["words"].lower() and not PYTHON.search(mistake["words"])


@pytest.mark.parametrize("name", KINDS)
def test_an_exercise_is_the_generated_problem_and_has_hints(name):
    kind, structure, _ = KINDS[name]
    for seed in range(3):
        text = ask("practise", kind=name, seed=seed)["problem"]
        typed, made = map(svmqp.solve_exact, (text, generate(kind, seed=seed, **structure)))
        assert (typed.objective, typed.solution.x) == (made.objective, made.solution.x)
    assert len(ask("hints", problem=text, width=30)["steps"]) > 2


def test_a_stored_link_still_opens():
    assert ask("open", link=STORED_LINK) == {"problem": "min x² + 2y²\nst x + y ≥ 3"}


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (STORED_LINK[:-9], "cut short"),
        (PREFIX + "A" * 200_000, "longer than 100,000"),
        (link_of(" " * 200_000, PREFIX), "more than 100,000"),
        (link_of("[" * 50_000, PREFIX), "does not hold a problem"),
        (link_of('{"format": "svmqp problem", "version": 1, "problem": 5}', PREFIX), "not hold"),
        (link_of('{"format": "svmqp problem", "version": 2}', PREFIX), "version 2"),
    ],
    ids=range(6),
)
def test_a_bad_link_says_why(link, reason):
    assert reason in of_kind("mistake", ask("open", link=link))[0]["words"]


def test_no_link_is_made_that_would_not_open():
    assert link_to("≤" * 40_000) == ""


def test_a_qp_is_answered_without_the_packages_that_the_page_lacks_at_first():
    requests = [
        {"problem": problem, **request}
        for problem in (BAKERY, EXAMPLES["Quadratic program"], GUIDE[-1][1])
        for request in ({"do": "solve"}, {"do": "derive", "method": None, "width": 30})
    ]
    requests.append({"do": "check", "problem": BAKERY, "working": "bread = 3, cake = 5"})
    program = (
        "import sys\n"
        "lacking = 'sympy cvxpy matplotlib pandas sklearn rich threadpoolctl'\n"
        "sys.modules.update(dict.fromkeys(lacking.split()))\n"
        "from svmqp.web.solve import answer\n"
        "for request in sys.argv[1:]: assert '\"mistake\"' not in (r := answer(request)), r"
    )
    subprocess.run([sys.executable, "-c", program, *map(json.dumps, requests)], check=True)


def verdicts(problem, working):
    reply = ask("check", problem=problem, working=working)
    return [line["verdict"] for line in of_kind("line", reply)], reply


def test_numbers_must_belong_to_one_optimum_and_a_known_mistake_gets_its_hint():
    assert verdicts("min x + y st x + y >= 1; x, y >= 0", "x = 0\ny = 0")[0] == ["right", "wrong"]
    _, reply = verdicts("hard margin: 1-, 3+", "w = 1\nb = 2")
    assert "sign" in of_kind("line", reply)[1]["hint"]


def test_each_line_is_marked_and_no_reply_gives_the_answer_away():
    found, reply = verdicts(BAKERY, "bread = 3\n\ncake = 9\nobjective = 16\nnow I am stuck")
    assert found == ["right", "wrong", "wrong", "unchecked"]
    assert headline(reply) == "Look again at line 3"
    assert not re.search(r"17|7/5|\b4\b", json.dumps(reply, ensure_ascii=False))


@pytest.mark.parametrize(
    ("problem", "right", "wrong"),
    [
        (BAKERY, "price of flour = 7/5", "price of flour = 2"),
        (BAKERY, "bread = 3, cake = 4", "bread = 4, cake = 3"),
        ("min x^2 st 3x >= 1", "x = 0.33", "x = 0.35"),
        (BAKERY, "(3, 4)", "(4, 3)"),
        (BAKERY, "objective = 17", "infeasible"),
        (EXAMPLES["Infeasible"], "infeasible", "unbounded"),
        (EXAMPLES["Hard-margin SVM"], "alpha = (1, 1/2, 0.5, 0)", "w = (1, 2)"),
        ("min x^2 st x >= 1", "L = x^2 + l (1 - x)", "g(l) = 2l - l^2/2"),
    ],
)
def test_numbers_and_formulas_are_marked(problem, right, wrong):
    assert verdicts(problem, right)[0] == ["right"]
    assert verdicts(problem, wrong)[0] == ["wrong"]
