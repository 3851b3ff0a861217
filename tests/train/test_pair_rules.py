"""The rules that choose SMO's pair."""

from itertools import combinations, cycle, pairwise

import numpy as np
import pytest

import svmqp
from svmqp.kernels import RBF
from svmqp.train import smo_steps
from tests.problems import EXACT, blobs

RULES = ["most-violating", "second-order", "platt"]
LINE = svmqp.hard_margin([1, 3, 5], [-1, 1, 1])


@pytest.mark.parametrize("rule", [*RULES, "every pair in turn"])
@pytest.mark.parametrize("name", EXACT)
def test_each_rule_reaches_the_exact_optimum(name, rule):
    svm = EXACT[name].svm()
    rule = rule if rule in RULES else cycle(combinations(range(len(svm.y)), 2))
    steps = list(smo_steps(svm, rule))
    assert all(b.dual_objective >= a.dual_objective - 1e-14 for a, b in pairwise(steps))
    assert steps[-1].dual_objective == pytest.approx(float(EXACT[name].objective))
    assert steps[-1].violation <= 1e-9


@pytest.mark.parametrize("rule", RULES)
def test_a_named_rule_wastes_no_step_on_repeats_and_unequal_C(rule):
    X, y = blobs(16, gap=1)
    X, y = np.vstack([X, X[:4]]), np.r_[y, y[:2], -y[2:4]]
    svm = svmqp.soft_margin(X, y, np.linspace(0.5, 2, 20), kernel=RBF())
    steps = list(smo_steps(svm, rule=rule))
    assert min(step.step for step in steps) > 0
    assert svmqp.check(svm, alpha=steps[-1].alpha)


def test_the_second_order_rule_takes_the_nearer_partner():
    # Both negative points have the same slope, and the nearer one has less curvature.
    svm = svmqp.hard_margin([-5, -1, 1], [-1, -1, 1])
    assert next(smo_steps(svm)).pair == (2, 0)
    assert [step.pair for step in smo_steps(svm, "Second order")] == [(2, 1)]


def test_platt_takes_the_violators_in_their_order():
    # After the pair (0, 1), f = x/9. Point 2 comes next, although point 3 violates more.
    svm = svmqp.hard_margin([9, -9, 5, 1], [1, -1, 1, 1])
    first, second, *_ = smo_steps(svm, "platt")
    assert first.pair == (0, 1) and second.pair[0] == 2
    assert list(smo_steps(svm))[1].pair[0] == 3


def test_a_list_keeps_its_order_and_shows_a_pair_that_cannot_move():
    stuck, moved = smo_steps(LINE, np.array([(1, 2), (0, 2)]))
    assert (stuck.pair, stuck.step, stuck.alpha.tolist()) == ((1, 2), 0, [0, 0, 0])
    assert (moved.pair, moved.eta, moved.clipped) == ((0, 2), -1 / 8, False)
    assert moved.alpha.tolist() == [1 / 8, 0, 1 / 8]


def test_a_function_sees_each_state_and_may_stop():
    seen = []

    def once(state):
        seen.append(state)
        return (2, 0) if state.updates == 0 else None

    assert len(list(smo_steps(LINE, once))) == 1
    assert [state.t.tolist() for state in seen] == [[-1, 1, 1], [-1.5, -0.5, -1.5]]
    assert seen[1].can_fall.tolist() == [True, False, True] and seen[1].violation == 1
    with pytest.raises(ValueError, match="read-only"):
        seen[1].t[0] = 0


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("fastest", "second-order"),
        (None, "unknown"),
        ((0, 1), "two whole numbers"),
        ([(0.5, 1)], "two whole numbers"),
        ([(1, 3)], "from 0 to 2"),
        ([(-1, 0)], "from 0 to 2"),
        (lambda _: (1, 1), "two different points"),
    ],
)
def test_a_bad_rule_is_explained(rule, cause):
    with pytest.raises(svmqp.InputError, match=cause):
        next(smo_steps(LINE, rule))
