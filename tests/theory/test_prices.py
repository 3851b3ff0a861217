import numpy as np
import pytest

import svmqp
from svmqp import QP, InputError, solve
from svmqp.theory import sensitivity
from tests.problems import BACKENDS, EXACT, blobs, public_data


def rows(qp, backend="clarabel", **options):
    return sensitivity(solve(qp, backend), **options).to_records()


@pytest.mark.parametrize("backend", BACKENDS)
def test_active_inactive_and_equality_rows(backend):
    # The optimum of x² + y² with x ≥ a, x ≤ 5 and y = e is a² + e².
    qp = QP(P=2 * np.eye(2), G=[[-1, 0], [1, 0]], h=[-1, 5], A=[[0, 1]], k=[3])
    table = sensitivity(solve(qp, backend), step=0.1)
    assert table["state"] == ["active", "inactive", "equality"]
    assert table["multiplier"] == pytest.approx([2, 0, -6])
    assert table["predicted"] == pytest.approx([-0.2, 0, 0.6])
    assert table["found"] == pytest.approx([0.9**2 - 1, 0, 3.1**2 - 9])
    assert table["note"] == ["", "", ""]


def test_a_step_past_the_slack_is_noted():
    (row,) = rows(QP(P=[[2]], G=[[1]], h=[1]), step=-3)
    assert (row["predicted"], row["found"]) == pytest.approx((0, 4))
    assert "slack of 1" in row["note"]


def test_a_repeated_row_is_free_to_loosen_and_dear_to_tighten():
    qp = QP(P=[[2]], G=[[-1], [-1]], h=[-1, -1])
    for row in rows(qp, step=0.1):
        assert (row["price"], row["found"]) == pytest.approx((0, 0))
        assert "not unique: from 0 to 2" in row["note"]
    for row in rows(qp, step=-0.1):
        assert (row["predicted"], row["found"]) == pytest.approx((0.2, 0.21))


@pytest.mark.parametrize(
    "qp",
    [QP(P=[[2]], G=[[-1], [1]], h=[-1, 1]), QP(P=[[2]], A=[[1], [1]], k=[1, 1])],
    ids=["pinched", "repeated equality"],
)
def test_an_infeasible_step_has_an_infinite_price(qp):
    for row in rows(qp, step=-0.1):
        assert row["predicted"] == row["found"] == np.inf
        assert "infeasible" in row["note"]


def test_the_range_of_alpha_in_a_degenerate_svm():
    qp = EXACT["many alphas"].svm().primal()  # α = (1/2, t, 1/2 − 2t, t), 0 ≤ t ≤ 1/4
    assert [row["price"] for row in rows(qp)] == pytest.approx([0.5, 0, 0, 0], abs=1e-9)
    assert [row["price"] for row in rows(qp, step=-0.01)] == pytest.approx([0.5, 0.25, 0.5, 0.25])


def test_an_unpolished_solution_gets_the_polished_price():
    raw = solve(EXACT["idle point"].svm().primal(), polish=False, tol=1e-3)
    table = sensitivity(raw)
    assert table["multiplier"] == raw.lam.tolist()
    assert table["price"] == pytest.approx([0.5, 0.5, 0], abs=1e-9)


@pytest.mark.parametrize("scale", [1e-4, 1, 1e4])
def test_units_and_a_large_constant_change_nothing(scale):
    qp = QP(P=[[2 / scale**2]], d=1e9, G=[[-1], [1]], h=[-scale, 1.001 * scale])
    table = sensitivity(solve(qp), step=1e-4 * scale)
    assert table["state"] == ["active", "inactive"]
    assert table["found"] == pytest.approx([0.9999**2 - 1, 0], rel=1e-8)


@pytest.mark.parametrize("step", [1e-6, -1e-6])
@pytest.mark.parametrize("form", ["primal", "dual"])
def test_a_small_step_bears_the_prediction_out(form, step):
    qp = getattr(svmqp.soft_margin(*blobs(8, gap=1.5)), form)()
    table = sensitivity(solve(qp), step=step)
    assert np.divide(table["found"], step) == pytest.approx(-np.array(table["price"]), abs=1e-3)


@pytest.mark.parametrize("name", ["HS35MOD", "HS52", "HS76", "HS118"])
def test_the_prediction_is_a_lower_bound_on_published_problems(name):
    table = sensitivity(solve(QP.load(public_data(f"maros_meszaros/{name}.npz"))), step=1e-4)
    excess = np.subtract(table["found"], table["predicted"])
    assert excess.min() > -1e-10
    assert excess.max() < 1e-6


def test_constraints_picks_rows_by_number():
    qp = QP(P=[[2]], G=[[-1], [1]], h=[-1, 5], inequality_names=["floor", "ceiling"])
    assert sensitivity(solve(qp), constraints=[1])["constraint"] == ["ceiling"]


@pytest.mark.parametrize(
    "options", [{"step": 0}, {"step": np.nan}, {"constraints": [1]}, {"constraints": ["a"]}]
)
def test_bad_options_are_refused(options):
    with pytest.raises(InputError, match=next(iter(options))):
        sensitivity(solve(QP(P=[[2]], G=[[-1]], h=[-1])), **options)


def test_what_has_no_prices_is_refused():
    svm = EXACT["idle point"].svm()
    with pytest.raises(InputError, match="Expected the solution"):
        sensitivity(svm)
    with pytest.raises(InputError, match="failed its checks"):
        sensitivity(solve(svm.primal(), polish=False, tol=1e-14, strict=False))
    with pytest.raises(InputError, match="no constraints"):
        sensitivity(solve(QP(P=[[2]], c=[1])))
    with pytest.raises(InputError, match="limit of 500"):
        sensitivity(solve(QP(P=[[2]], G=np.ones((501, 1)), h=np.arange(501))))


def test_a_maximum_with_a_lower_limit_keeps_its_signs():
    table = sensitivity(solve("max 5a + 4b st a + b <= 5; b >= 3"), step=0.5)
    assert table["multiplier"] == pytest.approx([5, 1]) and table["price"] == pytest.approx([5, -1])
    assert table["predicted"] == pytest.approx([2.5, -0.5])
    assert table["found"] == pytest.approx([2.5, -0.5])
