"""check_formulation with any reference, any order of variables, and cvxpy work."""

import numpy as np
import pytest

import svmqp
from svmqp import QP, check, check_formulation, hard_margin, problems, soft_margin
from svmqp.kernels import RBF, Polynomial
from tests.grading.test_check_formulation import ALL, X, Y, disguised, dual, primal
from tests.problems import XOR

GENERAL = {
    "P": np.array([[2.0, 1, 0], [1, 4, 0], [0, 0, 0]]),
    "c": np.array([1.0, -2, 3]),
    "G": np.array([[1.0, 2, 0], [0, 0, -1], [-1, 0, 0]]),
    "h": np.array([4.0, 0, 1e7]),
    "A": np.array([[1.0, 1, 1]]),
    "k": np.array([1.0]),
}


def reordered(qp, order):
    changed = {key: qp[key][..., order] for key in ("c", "q", "G", "A") if key in qp}
    return qp | changed | {"P": qp["P"][np.ix_(order, order)]}


def matrices(qp):
    return {name: np.array(getattr(qp, name)) for name in "PcGhAk"}


def test_the_report_names_the_order_that_it_found():
    svm = ALL["blobs"]
    report = check_formulation(svm, reordered(primal(svm), [0, 1, 2, *range(4, 16), 3]))
    assert report and report.notes == ("The variables were read in the order (w, ξ, b).",)
    wrong = reordered(GENERAL, [2, 0, 1])
    wrong["h"] = np.array([5, 0, 1e7])
    report = check_formulation(QP(**GENERAL), wrong)
    assert report.order == ("x3", "x1", "x2") and [line.name for line in report.failures] == ["h"]


@pytest.mark.parametrize("name", ALL)
def test_an_svm_in_any_order(name):
    svm, rng = ALL[name], np.random.default_rng(1)
    for form, qp in {"primal": primal(svm), "dual": dual(svm)}.items():
        shuffled = reordered(qp, rng.permutation(len(qp["q"])))
        assert check_formulation(svm, shuffled, form=form)


@pytest.mark.parametrize("seed", range(12))
def test_a_qp_in_any_order_and_never_with_a_wrong_entry(seed):
    rng, n = np.random.default_rng(seed), 2 + seed
    root, G = rng.integers(-1, 2, (seed % 3, n)), rng.integers(-1, 2, (n, n))
    if seed % 4 == 3:  # a ring, in which every variable looks the same
        root, G = np.eye(n), np.eye(n) + 2 * np.roll(np.eye(n), 1, axis=1)
    qp = QP(P=root.T @ root, c=np.ones(n), G=G, h=np.ones(n), A=np.ones((1, n)), k=[1], lb=0)
    work = reordered(disguised(matrices(qp), rng), rng.permutation(n))
    work["k"] = work["A"][:, 0]
    assert check_formulation(qp, work)
    work["c"][0] = 1.37
    assert (report := check_formulation(qp, work)).verdict == "fail" and not report.mistakes


@pytest.mark.parametrize(
    ("change", "names"),
    [
        ({"P": np.triu(GENERAL["P"])}, ["P_triangular"]),
        ({"P": np.tril(GENERAL["P"]) / 2}, ["P_triangular", "P_halved"]),
        ({"P": 2 * GENERAL["P"]}, ["P_doubled"]),
        ({"c": -GENERAL["c"]}, ["objective_sign"]),
        ({"G": -GENERAL["G"]}, ["G_sign"]),
        ({"h": [4, 5, 1e7]}, []),
        ({"h": [4.002, 0, 1e7]}, []),
        ({"P": [[2, 3, 0], [0, 4, 0], [0, 0, 0]]}, []),
    ],
)
def test_mistakes_on_a_general_qp(change, names):
    report = check_formulation(QP(**GENERAL), GENERAL | change)
    assert not report and list(report.mistakes) == names


def test_other_ways_to_write_a_qp():
    qp, (G, h, A, k) = QP(**GENERAL), (GENERAL[name] for name in "GhAk")
    assert check_formulation(qp, GENERAL | {"P": "[2 2 0; 0 4 0; 0 0 0]"})
    pair = {"G": np.vstack([G, A, -A]), "h": np.r_[h, k, -k], "A": None, "k": None}
    assert check_formulation(qp, GENERAL | pair)
    assert check_formulation(QP(c=[1, 2], lb=0, G=[[1, 1]], h=[np.inf]), {"c": [1, 2], "lb": 0})
    for reduced in (True, False):
        assert check_formulation(qp, qp.dual(reduced=reduced), form="dual")
    assert not check_formulation(qp, qp, form="dual")


@pytest.mark.parametrize("name", ["blobs", "triangle", "rbf"])
def test_a_label_left_off_b_and_a_triangle_of_Q(name):
    svm, qp = ALL[name], primal(ALL[name])
    qp["G"][: len(svm.y), np.count_nonzero(qp["P"])] = -1
    assert check_formulation(svm, qp).mistakes == ("label_off_b",)
    if name != "triangle":  # whose Q is diagonal
        qp = dual(svm) | {"P": np.triu(dual(svm)["P"])}
        assert check_formulation(svm, qp, form="dual").mistakes == ("P_triangular",)


@pytest.mark.parametrize("year", [2020, 1e5, 1e7])
@pytest.mark.parametrize("form", ["primal", "dual"])
def test_large_entries_hide_no_other_problem(year, form):
    points = np.array([[year, 0], [year + 1, 0], [year, 1], [year + 1, 1]])
    svm, write = soft_margin(points, [-1, -1, 1, 1], 100), {"primal": primal, "dual": dual}[form]
    assert check_formulation(svm, disguised(write(svm), np.random.default_rng(0)), form=form)
    assert not check_formulation(svm, write(soft_margin(points * [1, 0], svm.y, 100)), form=form)


def test_a_small_shift_of_large_features_is_another_problem():
    svm = hard_margin([1e7, 1e7 + 2], [-1, 1])
    assert not check_formulation(svm, primal(hard_margin([1e7 + 1, 1e7 + 3], [-1, 1])))


@pytest.mark.parametrize("name", ["blobs", "rbf"])
def test_rounded_entries_of_a_sound_problem_pass(name):
    for form, qp in {"primal": primal(ALL[name]), "dual": dual(ALL[name])}.items():
        rounded = {key: value.round(9) for key, value in qp.items()}
        assert check_formulation(ALL[name], rounded, form=form)


def test_a_named_problem_with_any_factor_of_K():
    m, kernel = len(Y), RBF(gamma=0.3)
    problem, values_vectors = (
        problems.squared_hinge(X, Y, 2, kernel=kernel),
        np.linalg.eigh(kernel(X)),
    )
    Phi = values_vectors[1] * np.sqrt(values_vectors[0])
    G = -np.hstack([Y[:, None] * Phi, Y[:, None], np.eye(m)])
    work = {"P": np.diag([1] * m + [0] + [4] * m), "G": G, "h": -np.ones(m)}
    assert check_formulation(problem, disguised(work, np.random.default_rng(0)))
    assert not check_formulation(problem, work, offset="minus")
    assert not check_formulation(problems.squared_hinge(X, Y, 2, kernel=RBF()), work)
    assert check_formulation(problem, problem.dual(), form="dual")
    assert check_formulation(problem, problem.dual()).mistakes == ("other_form",)


def test_polynomial_features_by_name():
    assert Polynomial(degree=2, coef0=0, gamma=0.5).feature_names(2)[:2] == (
        "(1/2)·x₁²",
        "√(1/2)·x₁x₂",
    )
    svm, half = hard_margin(*XOR, kernel=Polynomial(degree=2)), 0.5**0.5
    assert check(svm, w=[0, 0, 0, 0, half, 0], b=0) and check(svm, w=[0, 0, 0, half, 0], b=0)
    report = check(svm, w=[0, 0, half, 0, 0, 0], b=0)
    assert report.mistakes == ("feature_order",) and "x₁², √2·x₁x₂ and x₂²" in report.hints[0]
    with pytest.raises(svmqp.InputError, match="√2·x₁x₂"):
        check(svm, w=[1, 2])


def test_cvxpy_work_on_the_svm():
    cp = pytest.importorskip("cvxpy")
    svm, b, w, alpha = soft_margin(X, Y, 2.5), cp.Variable(), cp.Variable(3), cp.Variable(12)
    yf, norm = cp.multiply(Y, X @ w + b), cp.sum_squares(w)

    def judged(objective, rows=(), problem=svm):
        return check_formulation(problem, cp.Problem(cp.Minimize(objective), list(rows)))

    assert judged(norm / 2 + 2.5 * cp.sum(cp.pos(1 - yf)))
    assert judged(norm + 2.5 * cp.sum(cp.pos(1 - yf))).mistakes == ("P_doubled",)
    assert judged(norm / 2 + cp.norm1(cp.maximum(0, 2.5 - 2.5 * yf)))
    assert not judged(norm / 2 + 2.5 * cp.sum(cp.pos(1 - yf[1:])))
    assert judged(norm, [cp.min(yf) >= 1], hard_margin(X, Y))
    gain = cp.sum(alpha) - cp.sum_squares(X.T @ cp.multiply(Y, alpha)) / 2
    rows = [alpha >= 0, alpha <= 2.5, Y @ alpha == 0]
    assert check_formulation(svm, cp.Problem(cp.Maximize(gain), rows), form="dual")


def test_cvxpy_work_with_other_helper_variables():
    cp = pytest.importorskip("cvxpy")
    w, b, t = cp.Variable(3), cp.Variable(), X[:, 0] ** 2
    lasso = cp.sum_squares(X @ w - t) / 2 + 3 * cp.norm1(w)
    svr = cp.sum_squares(w) / 2 + cp.sum(cp.pos(cp.abs(X @ w + b - t) - 0.5))
    for problem, objective, right in [
        (problems.lasso(X, t, 3), lasso, True),
        (problems.lasso(X, t, 2), lasso, False),
        (problems.svr(X, t, 1, 0.5), svr, True),
    ]:
        assert check_formulation(problem, cp.Problem(cp.Minimize(objective))).passed == right
