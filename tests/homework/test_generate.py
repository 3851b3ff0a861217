"""The problems have the structure that was asked for, by solvers that know nothing of the plant."""

import json
from fractions import Fraction
from pathlib import Path

import numpy as np
import pytest

import svmqp
from svmqp import InputError, SolverError, homework
from svmqp.homework.planting.kinds import KINDS, plan, plant

SEEDS = json.loads((Path(__file__).parent / "stored" / "seeds.json").read_text())


def data_of(problem):
    if isinstance(problem, svmqp.SVM):
        return {"X": problem.X, "y": problem.y}
    if isinstance(problem, svmqp.QP):
        return {name: getattr(problem, name) for name in "PcGhAk"}
    names = ("X", "t", "point", "G", "h", "A", "k")
    return {n: v for n, v in problem.arguments.items() if n in names and v is not None}


def answer_of(problem):
    exact = svmqp.solve_exact(problem)
    names = ("w", "b", "alpha", "alpha_star", "xi", "xi_star", "x", "lam", "nu", "objective")
    return {n: np.ravel(v).tolist() for n in names if (v := getattr(exact, n, None)) is not None}


def is_unique(problem):
    exact = svmqp.solve_exact(problem.dual() if isinstance(problem, svmqp.SVM) else problem)
    exact = getattr(exact, "solution", exact)
    return exact.x_is_unique and exact.lam_is_unique and exact.nu_is_unique


@pytest.mark.parametrize("case", SEEDS, ids=lambda case: f"{case['kind']}-{case['seed']}")
def test_a_seed_gives_the_problem_that_it_always_gave(case):
    problem = homework.generate(case["kind"], seed=case["seed"], **case["structure"])
    assert {name: np.array(v).tolist() for name, v in data_of(problem).items()} == case["data"]


@pytest.mark.parametrize("kind", KINDS)
def test_problems_are_tidy_and_have_one_answer(kind):
    for seed in range(4):
        problem = homework.generate(kind, seed=seed)
        numbers = np.concatenate([np.ravel(v) for v in data_of(problem).values()])
        assert np.array_equal(numbers, numbers.round()) and abs(numbers).max() <= 45
        answer = answer_of(problem)
        assert max(v.denominator for values in answer.values() for v in values) <= 12
        assert any(answer.get("w") or answer.get("x") or answer["alpha"])
        assert is_unique(problem)


@pytest.mark.parametrize("kind", KINDS)
def test_degeneracy_comes_when_it_is_asked_for(kind):
    assert not any(is_unique(homework.generate(kind, seed=s, degenerate=True)) for s in range(3))


def test_without_a_free_vector_b_is_an_interval():
    svm = homework.generate("soft_margin", seed=1, free=0, at_C=2, degenerate=True)
    low, high = svmqp.solve_exact(svm).b_interval
    assert low < high


@pytest.mark.parametrize(("free", "at_C", "C"), [(2, 0, 1), (2, 2, "1/2"), (3, 1, 2)])
def test_scikit_learn_finds_the_support_vectors_that_were_asked_for(free, at_C, C):
    from sklearn.svm import SVC

    for seed in range(3):
        svm = homework.generate("soft_margin", seed=seed, points=7, free=free, at_C=at_C, C=C)
        price = float(Fraction(C))
        alpha = abs(SVC(kernel="linear", C=price, tol=1e-9).fit(svm.X, svm.y).dual_coef_[0])
        bound = alpha > price - 1e-3
        assert (len(svm.y), bound.sum(), (alpha[~bound] > 1e-3).sum()) == (7, at_C, free)


@pytest.mark.parametrize(
    ("kind", "variables", "active", "equalities"),
    [("qp", 2, 0, 0), ("qp", 3, 2, 1), ("lp", 3, 2, 1), ("projection", 2, 2, 0), ("qp", 1, 1, 0)],
)
def test_the_active_rows_are_as_many_as_were_asked_for(kind, variables, active, equalities):
    options = {"variables": variables, "active": active, "equalities": equalities}
    problem = homework.generate(kind, seed="x", inequalities=2, **options)
    qp = problem if kind != "projection" else problem.primal()
    found = svmqp.solve(qp, "active-set")
    assert (abs(qp.G @ found.x - qp.h) < 1e-9).sum() == (found.lam > 1e-9).sum() == active
    assert (len(found.x), len(found.nu), qp.P.any()) == (variables, equalities, kind != "lp")


@pytest.mark.slow
@pytest.mark.parametrize("kind", KINDS)
def test_a_class_gets_different_answers(kind):
    problems = [homework.generate(kind, seed=seed) for seed in range(200)]
    answers = [answer_of(problem) for problem in problems]
    assert len({str(answer) for answer in answers}) >= 190
    if kind == "kernel":
        for svm, answer in zip(problems, answers, strict=True):
            w = (np.array(answer["alpha"], float) * svm.y) @ svm.kernel.features(svm.X)
            answer["w"] = (w.round(6) + 0).tolist()
    assert len({str(answer.get("w") or answer["x"]) for answer in answers}) >= 20


def test_the_proof_refuses_a_wrong_plant():
    variant = plant(plan("hard_margin", {}), 0)
    variant.answer["b"] += 1
    with pytest.raises(SolverError, match="planted b"):
        variant.prove()


@pytest.mark.parametrize(
    ("kind", "options", "message"),
    [
        ("svm", {}, "no kind 'svm'"),
        ("qp", {"points": 4}, "no option 'points'"),
        ("soft_margin", {"free": 1}, "rules out free=1"),
        ("soft_margin", {"free": 0, "at_C": 2}, "degenerate=True"),
        ("soft_margin", {"points": 2}, "needs 3 points"),
        ("soft_margin", {"C": 0.001}, "not tidy"),
        ("soft_margin", {"C": -1}, "out of range"),
        ("hard_margin", {"support": 4}, "at most 3"),
        ("hard_margin", {"points": 10**9}, "from 2 to 20"),
        ("kernel", {"at_C": 1}, "Give a C"),
        ("lp", {"active": 1}, "vertex"),
        ("qp", {"active": 3}, "leave the multipliers open"),
        ("qp", {"seed": 1.5}, "neither a whole number nor text"),
    ],
)
def test_an_impossible_structure_is_refused(kind, options, message):
    with pytest.raises(InputError, match=message):
        homework.generate(kind, **{"seed": 0} | options)
