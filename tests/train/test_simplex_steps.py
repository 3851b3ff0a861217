"""The simplex method, against tableaux worked by hand and against SciPy's linprog."""

from fractions import Fraction as F

import numpy as np
import pytest
from scipy.optimize import linprog

import svmqp
from svmqp import QP
from svmqp.train import simplex_steps

COURSE = QP(c=[-1, -1], G=[[1, 2], [3, 1]], h=[4, 6], lb=0)


def test_the_tableaux_of_a_course_problem():
    first, second, last = simplex_steps(COURSE)
    assert first.tableau.entries.tolist() == [[1, 2, 1, 0, 4], [3, 1, 0, 1, 6], [-1, -1, 0, 0, 0]]
    assert (first.ratios, first.leaving) == ({0: 4, 1: 2}, "s2")
    assert second.tableau.entries[0].tolist() == [0, F(5, 3), 1, F(-1, 3), 2]
    assert second.ratios == {0: F(6, 5), 1: 6}
    assert last.is_optimal and last.x.tolist() == [F(8, 5), F(6, 5)]
    assert last.lam.tolist() == [F(2, 5), F(1, 5), 0, 0]
    assert "ratio" in repr(first) and "optimal" in last._repr_html_()


def test_the_rules_choose_different_columns():
    lp = QP(c=[-3, -5], G=[[1, 0], [0, 2], [3, 2]], h=[4, 12, 18], lb=0)
    assert [tuple(s.x) for s in simplex_steps(lp)] == [(0, 0), (0, 6), (2, 6)]
    assert [tuple(s.x) for s in simplex_steps(lp, "Bland's rule")] == [
        (0, 0),
        (4, 0),
        (4, 3),
        (2, 6),
    ]


def test_blands_rule_takes_over_where_dantzigs_cycles():
    G = [[F(1, 4), -60, F(-1, 25), 9], [F(1, 2), -90, F(-1, 50), 3], [0, 0, 1, 0]]
    steps = list(simplex_steps(QP(c=[F(-3, 4), 150, F(-1, 50), 6], G=G, h=[0, 0, 1], lb=0)))
    assert [step.rule for step in steps[:7]] == ["dantzig"] * 6 + ["bland"]
    assert steps[-1].objective == F(-1, 20)


@pytest.mark.parametrize("rule", ["dantzig", "bland"])
def test_random_programs_agree_with_linprog(rule):
    rng, outcomes = np.random.default_rng(0), set()
    for _ in range(120):
        n, p, q = rng.integers(1, 4), rng.integers(0, 4), rng.integers(0, 3)
        signs = np.diag(rng.choice([-2, -1, -1, 0, 1], n))
        G, h = np.vstack([rng.integers(-2, 3, (p, n)), signs]), np.zeros(p + n, int)
        h[:p], c = rng.integers(-2, 5, p), rng.integers(-3, 4, n)
        A, k = rng.integers(-1, 2, (q, n)), rng.integers(-1, 2, q)
        peer = linprog(c, G, h, A, k, bounds=(None, None), options={"presolve": False})
        try:
            *_, last = simplex_steps(QP(c=c, G=G, h=h, A=A, k=k), rule)
        except svmqp.InfeasibleError as error:
            lam, nu = error.certificate.lam, error.certificate.nu
            assert min(lam) >= 0 and not (lam @ G + nu @ A).any() and lam @ h + nu @ k < 0
            assert peer.status == 2
        except svmqp.UnboundedError as error:
            x, v = error.certificate.point, error.certificate.direction
            assert all(G @ x <= h) and all(G @ v <= 0) and not (A @ v).any() and c @ v < 0
            assert peer.status == 3
        else:
            assert last.objective == pytest.approx(peer.fun) == c @ last.x
            assert all(G @ last.x <= h) and all(A @ last.x == k) and min(last.lam) >= 0
            assert not (c + last.lam @ G + last.nu @ A).any()
            assert -(last.lam @ h) - last.nu @ k == last.objective
        outcomes.add(peer.status)
    assert outcomes == {0, 2, 3}


@pytest.mark.parametrize(
    ("problem", "rule", "words"),
    [
        (QP(P=[[1]]), "bland", "quadratic term"),
        (COURSE, "steepest", "'dantzig' or 'bland'"),
        (QP(c=np.ones(101)), "bland", "limited to 100 variables"),
    ],
)
def test_refusals(problem, rule, words):
    with pytest.raises(svmqp.InputError, match=words):
        simplex_steps(problem, rule)
