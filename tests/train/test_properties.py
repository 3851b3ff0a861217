import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

import svmqp
from svmqp import fit, hard_margin, soft_margin
from svmqp.kernels import RBF, Linear, Polynomial
from tests.problems import blobs

seeded = settings(derandomize=True, max_examples=20, deadline=None, database=None)
seeds, prices = st.integers(0, 10_000), st.sampled_from([0.01, 1.0, 100.0])
kernels = st.sampled_from([Linear(), RBF(gamma=0.5), Polynomial(degree=2)])


@seeded
@given(seeds, prices, kernels, st.sampled_from(["permute", "rotate", "swap", "translate"]))
def test_invariance(seed, C, kernel, change):
    assume(change != "translate" or not isinstance(kernel, Polynomial))
    (X, y), rng = blobs(20, 3, gap=1.5, seed=seed), np.random.default_rng(seed)
    order = rng.permutation(20) if change == "permute" else np.arange(20)
    Z = X @ np.linalg.qr(rng.normal(size=(3, 3)))[0] if change == "rotate" else X
    Z = Z + 1e3 * rng.normal(size=3) if change == "translate" else Z
    sign = -1 if change == "swap" else 1
    before = fit(soft_margin(X, y, C, kernel=kernel))
    after = fit(soft_margin(Z[order], sign * y[order], C, kernel=kernel))
    assert after.objective == pytest.approx(before.objective, rel=1e-9)
    assert sign * after.decision_function(Z) == pytest.approx(before.decision_function(X), abs=1e-7)


@seeded
@given(seeds, kernels)
def test_a_large_C_gives_the_hard_margin(seed, kernel):
    X, y = blobs(20, gap=10, seed=seed)
    hard, soft = fit(hard_margin(X, y, kernel=kernel)), fit(soft_margin(X, y, 1e7, kernel=kernel))
    assert soft.yf == pytest.approx(hard.yf)
    assert not soft.xi.any()


@seeded
@given(seeds, prices)
def test_a_point_that_is_no_support_vector_can_go(seed, C):
    model = fit(soft_margin(*blobs(20, gap=3, seed=seed), C))
    idle = np.setdiff1d(np.arange(20), model.support)
    without = fit(model.svm.subset(np.arange(20) != idle[seed % len(idle)]))
    assert [*without.w, without.objective] == pytest.approx([*model.w, model.objective])


@seeded
@given(seeds, prices, st.sampled_from(["w", "alpha"]))
def test_a_perturbed_optimum_fails(seed, C, part):
    model = fit(soft_margin(*blobs(20, gap=1.5, seed=seed), C))
    numbers = {"w": model.w, "b": model.b, "alpha": model.alpha}
    assert svmqp.check(model.svm, **numbers)
    noise = np.random.default_rng(seed).choice([-1e-3, 1e-3], len(numbers[part]))
    assert not svmqp.check(model.svm, **numbers | {part: numbers[part] * (1 + noise)})
