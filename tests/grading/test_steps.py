"""check_steps on iterations that were worked by hand, and on those of svmqp.train."""

from contextlib import suppress
from fractions import Fraction as F
from itertools import islice

import numpy as np
import pytest

import svmqp
from svmqp import QP, check_steps
from svmqp.train import active_set_steps, simplex_steps, smo_steps
from tests.grading.seeds import seeds

LP = QP(c=[-1, -1], G=[[1, 2], [3, 1]], h=[4, 6], lb=0)
WYNDOR = QP(c=[-3, -5], G=[[1, 0], [0, 2], [3, 2]], h=[4, 12, 18], lb=0)
# Nocedal and Wright's Example 16.4
PENTAGON = QP(P=2 * np.eye(2), c=[-2, -5], G=[[-1, 2], [1, 2], [1, -2]], h=[2, 6, 2], lb=0)
SVM = svmqp.soft_margin([0, 1, 2], [-1, 1, 1], C=1)
TABLEAUX = [
    "1 2 1 0 4; 3 1 0 1 6; -1 -1 0 0 0",
    "0, 5/3, 1, -1/3, 2; 1, 1/3, 0, 1/3, 2; 0, -2/3, 0, 1/3, 2",
    "0, 1, 3/5, -1/5, 6/5; 1, 0, -1/5, 2/5, 8/5; 0, 0, 2/5, 1/5, 14/5",
]


def outcome(*arguments, **options):
    report = check_steps(*arguments, **options)
    verdicts = [line.verdict for line in report.lines]
    assert report.passed == ("wrong" not in verdicts)
    return " ".join([*verdicts, *report.mistakes])


@pytest.mark.parametrize(
    ("iterates", "expected"),
    [
        ("(0,0), (2,0), (8/5, 6/5)", "right right right"),
        ("(0, 0) → (0, 2) → (1.6, 1.2)", "right right right"),
        ([(0, 0, 4, 6), (2, 0, 2, 0)], "right right"),
        ([(0, 0, 4, 6), (2, 0, 1, 0)], "right wrong"),
        ([(0, 0), (4, 0)], "right wrong ratio_test"),
        ([(0, 0), "8/5, 6/5"], "right wrong not_adjacent"),
        ([(2, 0), (0, 0), (0, 2)], "right wrong follows entering_variable"),
        ([(0, 0), (1, 0), (2, 0), (1.6, 1.2)], "right wrong unchecked follows"),
        ([(0, 0), (0, 0)], "right wrong"),
        ([(5, 5), (2, 0)], "wrong unchecked infeasible_start"),
    ],
)
def test_vertices(iterates, expected):
    assert outcome(LP, "simplex", iterates) == expected


def test_a_named_rule_allows_only_its_own_pivot():
    path = [(0, 0), (4, 0), (4, 3), (2, 6)]
    assert check_steps(WYNDOR, "simplex", path) and check_steps(
        WYNDOR, "simplex", path, rule="bland"
    )
    expected = "right wrong follows follows entering_against_rule"
    assert outcome(WYNDOR, "simplex", path, rule="dantzig") == expected


def test_tableaux_in_any_convention():
    ours = [svmqp.grading.typed.exact(text) for text in TABLEAUX]
    signs = np.array([[1], [1], [-1]])
    column = np.array([[0], [0], [1]])
    for change in [
        lambda T: T,
        lambda T: T[::-1],
        lambda T: T * signs,
        lambda T: np.hstack([column, T])[[2, 0, 1]],
        lambda T: T.astype(float).round(2),
    ]:
        assert outcome(LP, "simplex", [*map(change, ours)]) == "right right right"
    assert check_steps(LP, "simplex", "\n\n".join(TABLEAUX).replace("; ", "\n"))
    assert check_steps(LP, "simplex", TABLEAUX[1:])


# The columns are x1, x2, a surplus, two artificial variables and a slack. The objective is first.
MIXED = "min 4x1 + x2 st 3x1 + x2 = 3; 4x1 + 3x2 >= 6; x1 + 2x2 <= 4; x >= 0"
FIRST_ROWS = "3 1 0 1 0 0 3; 4 3 -1 0 1 0 6; 1 2 0 0 0 1 4"
SECOND_ROWS = "1 1/3 0 1/3 0 0 1; 0 5/3 -1 -4/3 1 0 2; 0 5/3 0 -1/3 0 1 3"
THIRD_ROWS = "1 0 1/5 3/5 -1/5 0 3/5; 0 1 -3/5 -4/5 3/5 0 6/5; 0 0 1 1 -1 1 1"
BIG_M = [
    f"-4 -1 0 -M -M 0 0; {FIRST_ROWS}",
    f"7M - 4, 4M - 1, -M, 0, 0, 0, 9M; {FIRST_ROWS}",
    f"0 (1+5M)/3 -M (4-7M)/3 0 0 4+2M; {SECOND_ROWS}",
    f"0 0 1/5 8/5-M -1/5-M 0 18/5; {THIRD_ROWS}",
    "0 0 0 -1/5 17/5; 1 0 0 -1/5 2/5; 0 1 0 3/5 9/5; 0 0 1 1 1",
]


def test_big_m_tableaux():
    assert svmqp.check(MIXED, simplex_steps=BIG_M) and check_steps(MIXED, "simplex", BIG_M[1:])
    assert svmqp.check(MIXED, simplex_steps=BIG_M[:-1]).mistakes == ("unfinished",)
    with_100 = [f"696 399 -100 0 0 0 900; {FIRST_ROWS}", f"0 167 -100 -232 0 0 204; {SECOND_ROWS}"]
    assert check_steps(MIXED, "simplex", with_100)
    for right, slip in [("4+2M", "4+3M"), ("4+2M", "5+2M")]:
        report = check_steps(MIXED, "simplex", [BIG_M[1], BIG_M[2].replace(right, slip)])
        assert report.mistakes == ("row_operations",) and "should be 2M+4" in str(report)
    rewarded = f"-4 -1 0 M M 0 0; {FIRST_ROWS}"
    assert check_steps(MIXED, "simplex", [rewarded]).mistakes == ("first_tableau",)


def test_big_m_ends_with_an_artificial_variable_if_nothing_is_feasible():
    steps = ["1 1 0 0 1; 1 0 -1 1 2; 1-M 0 M 0 -2M", "1 1 0 0 1; 0 -1 -1 1 1; 0 M-1 M 0 -M-1"]
    assert "infeasible" in str(check_steps("min x st x <= 1; x >= 2; x >= 0", "simplex", steps))


def test_two_phases_with_each_objective_before_its_elimination():
    rows = "1 0 1/5 0 3/5; 0 1 -3/5 0 6/5; 0 0 1 1 1"
    steps = [
        f"0 0 0 -1 -1 0 0; {FIRST_ROWS}",
        f"7 4 -1 0 0 0 9; {FIRST_ROWS}",
        f"0 5/3 -1 -7/3 0 0 2; {SECOND_ROWS}",
        f"0 0 0 -1 -1 0 0; {THIRD_ROWS}",
        f"-4 -1 0 0 0; {rows}",
        f"0 0 1/5 0 18/5; {rows}",
        BIG_M[-1],
    ]
    assert svmqp.check(MIXED, simplex_steps=steps)


def test_a_printed_tableau_is_read_with_its_labels():
    assert check_steps(LP, "simplex", "\n\n".join(str(s.tableau) for s in simplex_steps(LP)))


def test_a_point_that_cannot_be_checked_does_not_pass():
    assert svmqp.check(MIXED, simplex_steps="(0, 0), (1, 0), (3/5, 6/5), (2/5, 9/5)")
    for path in ["(0, 0), (9, 9), (3/5, 6/5), (2/5, 9/5)", "(0, 0), (7, 1), (2/5, 9/5)"]:
        assert svmqp.check(MIXED, simplex_steps=path).verdict == "undecided"


def test_a_slip_in_a_tableau_is_placed_and_carried_on():
    slip = "0, 5/3, 1, -1/3, 3; 1, 1/3, 0, 1/3, 2; 0, -2/3, 0, 1/3, 2"
    after = "0, 1, 3/5, -1/5, 9/5; 1, 0, -1/5, 2/5, 7/5; 0, 0, 2/5, 1/5, 16/5"
    steps = [TABLEAUX[0], slip, after]
    assert outcome(LP, "simplex", steps) == "right wrong follows row_operations"
    assert "row of s1, the right side should be 2" in str(check_steps(LP, "simplex", steps))
    wrong_row = "1, 2, 1, 0, 4; 0, -5, -3, 1, -6; 0, 1, 1, 0, 4"
    assert outcome(LP, "simplex", [TABLEAUX[0], wrong_row]) == "right wrong ratio_test"


@pytest.mark.parametrize(
    ("iterates", "expected"),
    [
        ([(2, 0), (2, 0), (1, 0), (1, 0), (1, 1.5), (1.4, 1.7)], " ".join(["right"] * 6)),
        ([(2, 0), (1, 0), (1, 1.5), (1.4, 1.7)], " ".join(["right"] * 4)),
        ("(2, 0), W = {3, 5}\n(2, 0), W = {5}\n(1, 0), W = {5}", "right right right"),
        ([((2, 0), {3, 5}), ((2, 0), {3})], "right right"),
        ([((1, 0), []), ((1, 2.5), [])], "right wrong blocking_row"),
        ([((1, 0), []), ((1, 1), []), ((1, 1.5), [1])], "right wrong follows step_length"),
        ([((1, 0), []), ((1, 1.5), [])], "right wrong working_set"),
        ([((0, 1), [1, 4]), ((0, 1), [4])], "right wrong dropped_row"),
        ([(9, 9), (1.4, 1.7)], "wrong wrong infeasible_start"),
    ],
)
def test_the_active_set_method(iterates, expected):
    assert outcome(PENTAGON, "active-set", iterates) == expected


def test_the_most_negative_multiplier_leaves_if_the_question_says_so():
    steps = [((2, 0), {3, 5}), ((2, 0), {3})]  # λ3 = −2 and λ5 = −1
    assert outcome(PENTAGON, "active-set", steps, rule="most negative") == "right wrong dropped_row"


@pytest.mark.parametrize(
    ("iterates", "expected"),
    [
        ([(1, 1, 0)], "right"),  # η = 2 is clipped to C
        (["1/2, 0, 1/2", "1/2, 1/2, 0"], "right right"),
        ([(2, 2, 0)], "wrong not_clipped"),
        ([(0.25, 0, 0.25), (0.25, 0.25, 0)], "wrong follows step_length"),
        ([(-0.5, 0, 0.5)], "wrong labels_in_update"),
        ([(1, 0, 0)], "wrong not_a_pair"),
        ([(1, 0.5, 0.5)], "wrong not_a_pair"),
    ],
)
def test_smo(iterates, expected):
    assert outcome(SVM, "smo", [(0, 0, 0), *iterates]) == f"right {expected}"


def test_smo_by_a_rule():
    steps = [(0, 0, 0), (0.5, 0, 0.5)]  # points 2 and 3 tie in t, and point 2 is nearer to point 1
    assert check_steps(SVM, "smo", steps, rule="most-violating")
    assert check_steps(SVM, "smo", steps, rule=[(0, 2)])
    assert outcome(SVM, "smo", steps, rule=[(0, 1)]) == "right wrong pair_against_rule"


def until_refused(steps):
    found = []
    with suppress(svmqp.InfeasibleError, svmqp.UnboundedError):
        found.extend(islice(steps, 12))
    return found


@pytest.mark.parametrize("seed", seeds(25, quick=4))
def test_our_own_steps_pass_and_a_changed_one_does_not(seed):
    rng = np.random.default_rng(seed)
    n, q = rng.integers(2, 4), seed % 2
    rows = {"G": rng.integers(-2, 4, (3, n)), "h": rng.integers(-1, 6, 3)}
    rows |= {"A": rng.integers(0, 3, (q, n)), "k": rng.integers(0, 3, q)}
    rows |= {"c": rng.integers(-4, 2, n), "lb": [0] * (n - 1) + [0 if seed % 3 else -np.inf]}
    lp, qp, rule = QP(**rows), QP(P=np.eye(n), **rows), ("dantzig", "bland")[seed % 4 // 2]
    svm = svmqp.soft_margin(rng.integers(-3, 4, (5, 2)), [1, -1, 1, -1, 1], 0.5)
    pairs = ("most-violating", "second-order")[seed % 2]
    pivots = until_refused(simplex_steps(lp, rule))
    vertices = [step.x for step in pivots if step.phase == 2 or step.row is not None]
    walk = until_refused(active_set_steps(qp))
    alphas = [np.zeros(5), *(step.alpha for step in until_refused(smo_steps(svm, pairs)))]
    for problem, method, steps, named in [
        (lp, "simplex", [step.tableau.entries for step in pivots], rule),
        (lp, "simplex", vertices, rule),
        (qp, "active-set", [step.x for step in walk], None),
        (svm, "smo", alphas, pairs),
    ]:
        if len(steps) > 1:
            assert check_steps(problem, method, steps, rule=named), (method, steps)
            changed = steps[-1].copy()
            changed.flat[rng.integers(changed.size)] += F(3, 7)
            report = check_steps(problem, method, [*steps[:-1], changed])
            assert report.lines[-1].verdict != "right"
    assert len(walk) < 2 or check_steps(qp, "active-set", walk)


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ((LP, "newton", [(0, 0)]), "'simplex', 'active-set' or 'smo'"),
        ((LP, "simplex", []), "no iterates"),
        ((LP, "simplex", [(0, 0), (1, 2, 3)]), "Step 1"),
        ((LP, "simplex", ["1 2; 3 4"]), "columns x1, x2, s1, s2 and the right side"),
        ((PENTAGON, "simplex", [(0, 0)]), "linear objective"),
        ((PENTAGON, "active-set", [((2, 0), [0])]), "numbered from 1 to 5"),
        ((PENTAGON, "smo", [(0, 0)]), "SVM"),
    ],
)
def test_bad_input(arguments, words):
    with pytest.raises(svmqp.InputError, match=words):
        check_steps(*arguments)


def test_a_start_alone_does_not_pass():
    assert not check_steps(LP, "simplex", [(0, 0)])


def test_smo_takes_the_svm_in_any_form():
    for problem in (SVM.primal(), SVM.dual()):
        assert next(smo_steps(problem, [(0, 1)])).alpha.tolist() == [1, 1, 0]
        assert check_steps(problem, "smo", [(0, 0, 0), (1, 1, 0)])


@pytest.mark.parametrize(("entry", "verdict"), [(-1, "right"), (1, "wrong")])
def test_rows_may_be_scaled_to_avoid_fractions(entry, verdict):
    tableaux = [
        "1 2 1 0 0 4; 3 1 0 1 0 6; -1 -1 0 0 1 0",
        "0 5 3 -1 0 6; 3 1 0 1 0 6; 0 -2 0 1 3 6",
        f"0 5 3 -1 0 6; 15 0 {3 * entry} 6 0 24; 0 0 6 3 15 42",
    ]
    report = check_steps(LP, "simplex", tableaux)
    assert [line.verdict for line in report.lines] == ["right", "right", verdict]
