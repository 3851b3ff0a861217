"""On QPs with a planted optimum, no right answer is blamed and no mistake is made up."""

import numpy as np
import pytest

from svmqp import QP, check
from tests.grading.seeds import seeds

SEEDS = seeds(80, quick=4)


def planted(seed):
    """A QP, one optimum, and a direction along which the objective rises or a row is broken.

    P may be singular or 0, and rows may be repeated, or active with λ = 0, or very far away.
    """
    rng = np.random.default_rng(seed)
    n, p, q = rng.integers(1, 5), rng.integers(1, 6), rng.integers(2)
    root, G, A = (rng.integers(-3, 4, (rows, n)) for rows in (rng.integers(n + 1), p, q))
    x, nu = rng.integers(-3, 4, n), rng.integers(-3, 4, q)
    slack = rng.choice([0, 0, 0, 2, 10**7], p)
    lam = rng.integers(0, 4, p) * (slack == 0)
    G[0, 0], slack[0], lam[0] = 2, 0, 3
    P = root.T @ root
    qp = QP(P=P, c=-(P @ x + lam @ G + nu @ A), G=G, h=G @ x + slack, A=A, k=A @ x)
    return qp, {"x": x, "lam": lam} | ({"nu": nu} if q else {}), G[0]


@pytest.mark.parametrize("seed", SEEDS)
def test_no_right_part_is_blamed(seed):
    qp, answer, outwards = planted(seed)
    for names in (answer, ["x"], ["lam"]):
        report = check(qp, {name: answer[name] for name in names})
        assert report and all(report.parts.values()) and not report.mistakes, report
    for name, error in {"x": 0.0371 * outwards, "lam": -7.31}.items():
        report = check(qp, answer | {name: answer[name] + error})
        assert not report and report.parts == {key: key != name for key in answer}, report
        assert not report.mistakes


@pytest.mark.parametrize("seed", SEEDS)
def test_a_mistake_is_named_only_if_it_was_made(seed):
    qp, answer, _ = planted(seed)
    assert check(qp, answer | {"lam": -answer["lam"]}).mistakes == ("sign_of_lam",)
    halved = check(qp, {name: v if name == "x" else v / 2 for name, v in answer.items()})
    gradient = qp.P @ answer["x"] + qp.c  # where it is 0, any multiple of the multipliers fits
    assert halved.passed == (not gradient.any())
    if "nu" in answer and check(qp, x=answer["x"], lam=answer["lam"] / 2, nu=-answer["nu"] / 2):
        assert not halved.mistakes  # the other sign of ν would mend it too, so neither is certain
    else:
        assert halved.passed or halved.mistakes in [("multipliers_halved",), ("multiplier_order",)]
    rng = np.random.default_rng(seed)
    noisy = {name: v + rng.uniform(0.2, 0.4, len(v)) for name, v in answer.items()}
    assert not check(qp, noisy).mistakes


@pytest.mark.parametrize("seed", SEEDS)
def test_nothing_passes_once_the_qp_is_barely_infeasible(seed):
    qp, answer, row = planted(seed)
    h = np.append(qp.h, round(-qp.h[0] - 1e-9, 9))
    broken = QP(P=qp.P, c=qp.c, G=np.vstack([qp.G, -row]), h=h, A=qp.A, k=qp.k)
    assert not check(broken, answer | {"lam": np.append(answer["lam"], 0)})
    assert not check(broken, x=answer["x"])
