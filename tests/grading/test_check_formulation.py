"""check_formulation on matrices that are written out here as a student would write them."""

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import check_formulation, hard_margin, soft_margin
from svmqp.kernels import RBF, Linear, Polynomial, Precomputed, Sigmoid
from tests.grading.seeds import seeds
from tests.problems import EXACT, XOR, awkward_problems, blobs
from tests.train.test_exact_agreement import random_problem

X, Y = blobs(12, 3, gap=1.5)
SOFT = {
    "at C": EXACT["at C"].svm(),
    "blobs": soft_margin(X, Y, 2.5),
    "small units": soft_margin(1e-5 * X, Y, 1 + np.arange(12)),
    "rbf": soft_margin(X, Y, 3, kernel=RBF(gamma=0.3)),
}
HARD = {
    "two points": EXACT["two points"].svm(),
    "triangle": EXACT["triangle"].svm(),
    "wide": hard_margin(*blobs(5, 8)),
    "xor": EXACT["xor kernel"].svm(),
}
ALL = SOFT | HARD


def features(svm):
    if isinstance(svm.kernel, Linear):
        return svm.X
    values, vectors = np.linalg.eigh(svm.kernel(svm.X))
    return vectors * np.sqrt(values.clip(min=0))


def primal(svm, *, y=None, b=1, b_first=False):
    """b is the sign of the offset, or None to leave it out."""
    Phi, y, m = features(svm), svm.y if y is None else y, len(svm.y)
    parts = [(Phi, np.ones(Phi.shape[1]))] + [(np.full((m, 1), b), [0])] * (b is not None)
    columns, diagonal = zip(*(parts[::-1] if b_first else parts), strict=True)
    G, diagonal = -y[:, None] * np.hstack(columns), np.concatenate(diagonal)
    q, h = 0 * diagonal, -np.ones(m)
    if not svm.is_hard:
        G = np.block([[G, -np.eye(m)], [0 * G, -np.eye(m)]])
        diagonal, q, h = np.r_[diagonal, np.zeros(m)], np.r_[q, svm.C], np.r_[h, np.zeros(m)]
    return {"P": np.diag(diagonal), "q": q, "G": G, "h": h}


def dual(svm, y=None):
    y, m = svm.y if y is None else y, len(svm.y)
    G, h = -np.eye(m), np.zeros(m)
    if not svm.is_hard:
        G, h = np.vstack([G, -G]), np.r_[h, svm.C]
    P = np.outer(y, y) * svm.kernel(svm.X)
    return {"P": P, "q": -np.ones(m), "G": G, "h": h, "A": y[None].copy(), "b": np.zeros(1)}


WRITE = {"primal": primal, "dual": dual}


def disguised(qp, rng):
    order = rng.permutation(len(qp["h"]))
    scales = 10 ** rng.uniform(-3, 3, len(order))
    qp = qp | {"G": scales[:, None] * qp["G"][order], "h": scales * qp["h"][order]}
    return qp | ({"A": qp["A"] * rng.normal()} if "A" in qp else {})


def assert_named(svm, qp, form, *names):
    for version in (qp, disguised(qp, np.random.default_rng(0))):
        report = check_formulation(svm, version, form=form)
        assert not report.passed
        assert report.mistakes == names, report
        assert all(check.culprits for check in report.failures)


def assert_clean(svm, qp, **options):
    report = check_formulation(svm, qp, **options)
    assert report.passed, report
    assert report.hints == report.mistakes == ()
    return report


@pytest.mark.parametrize("seed", seeds(80, quick=6))
def test_correct_matrices_in_any_disguise(seed):
    svm, rng = random_problem(seed), np.random.default_rng(seed)
    offset, b = [("plus", 1), ("minus", -1)][rng.integers(2)]
    forms = {"primal": primal(svm, b=b, b_first=rng.random() < 0.5), "dual": dual(svm)}
    for form, qp in forms.items():
        assert_clean(svm, getattr(svm, form)(), form=form)
        assert_clean(svm, disguised(qp, rng), form=form, offset=offset)


@pytest.mark.parametrize("name", ["cancer", "times 1e-06, C=1", "shifted, C=inf", "duplicates"])
@pytest.mark.parametrize("form", WRITE)
@pytest.mark.slow
def test_any_units(name, form):
    svm = awkward_problems()[name]
    qp = disguised(WRITE[form](svm), np.random.default_rng(1))
    assert_clean(svm, qp, form=form)
    qp["P"][0, 0] *= 1.001
    assert not check_formulation(svm, qp, form=form)


@pytest.mark.parametrize("kernel", [RBF(gamma=0.5), RBF(gamma=50), Polynomial(degree=2)])
@pytest.mark.parametrize("C", [1, np.inf])
@pytest.mark.slow
def test_any_factor_of_K_on_symmetric_data(kernel, C):
    grid = np.array([[i, j] for i in range(-2, 3) for j in range(-2, 3)])
    svm = soft_margin(grid, grid.sum(axis=1) % 2, C, kernel=kernel)
    for seed in range(5):
        assert_clean(svm, disguised(primal(svm), np.random.default_rng(seed)))
    wrong = primal(soft_margin(grid, svm.y, C, kernel=RBF(gamma=0.4)))
    report = check_formulation(svm, wrong)
    assert not report["features"] and report.mistakes == ()


def test_kernels_without_features():
    for svm in (
        hard_margin([0, 1, 2], [1, -1, 1], kernel=Sigmoid(gamma=0.1, coef0=-1)),
        soft_margin(X @ X.T, Y, kernel=Precomputed()),
    ):
        assert_clean(svm, svm.primal())
        assert_clean(svm, svm.dual(), form="dual")


@pytest.mark.parametrize("form", WRITE)
@pytest.mark.parametrize("name", ALL)
def test_a_multiple_of_the_objective_is_right_only_in_a_primal(name, form):
    qp = WRITE[form](ALL[name])
    assert assert_clean(ALL[name], qp, form=form).notes == ()
    report = check_formulation(ALL[name], qp | {"P": qp["P"] / 2, "q": qp["q"] / 2}, form=form)
    if form == "dual":  # half of g is no bound
        assert not report and report.mistakes == ("dual_scaled",)
    else:
        assert report and "0.5 times" in report.notes[0] and "multipliers scale" in report.notes[0]


def test_sparse_matrices_columns_bounds_and_a_pair_of_inequalities():
    svm = SOFT["blobs"]
    qp = dual(svm)
    for change in (
        {"P": sp.csc_matrix(qp["P"]), "G": sp.coo_array(qp["G"]), "q": qp["q"][:, None]},
        {"A": svm.y.tolist(), "b": 0},
        {"G": None, "h": None, "lb": np.zeros(12), "ub": 2.5},
        {"G": np.vstack([qp["G"], Y, -Y]), "h": np.r_[qp["h"], 0, 0], "A": None, "b": None},
    ):
        assert_clean(svm, qp | change, form="dual")
    unbounded = {"h": np.r_[np.zeros(12), np.full(12, np.inf)]}
    assert_clean(hard_margin(X, Y), qp | unbounded, form="dual")


def test_cvxopt_matrices():
    cvxopt = pytest.importorskip("cvxopt")
    qp = {key: cvxopt.matrix(value) for key, value in dual(SOFT["blobs"]).items()}
    assert_clean(SOFT["blobs"], qp, form="dual")
    assert_clean(SOFT["blobs"], qp | {"G": cvxopt.sparse(qp["G"])}, form="dual")


@pytest.mark.parametrize(("factor", "mistake"), [(0.5, "P_halved"), (2, "P_doubled")])
@pytest.mark.parametrize("form", WRITE)
@pytest.mark.parametrize("name", ALL)
def test_P_halved_or_doubled(name, form, factor, mistake):
    qp = WRITE[form](ALL[name])
    qp["P"] *= factor
    if name in HARD and form == "primal":  # the same solution
        assert assert_clean(ALL[name], qp).notes
    else:
        assert_named(ALL[name], qp, form, mistake)


@pytest.mark.parametrize("b_first", [False, True])
@pytest.mark.parametrize("name", ALL)
@pytest.mark.slow
def test_mistakes_about_b(name, b_first):
    svm = ALL[name]
    qp, at = primal(svm, b_first=b_first), 0 if b_first else features(svm).shape[1]
    assert_named(svm, qp | {"P": np.eye(len(qp["q"]))}, "primal", "b_penalised")
    qp["P"][at, at] = 1
    assert_named(svm, qp, "primal", "b_penalised")
    assert_named(svm, primal(svm, b=None), "primal", "b_left_out")
    assert_named(svm, primal(svm, b=0, b_first=b_first), "primal", "b_left_out")
    if isinstance(svm.kernel, Linear):
        assert_named(svm, primal(svm, b=-1, b_first=b_first), "primal", "sign_of_b")
        fixed = primal(svm, b=None)
        fixed["h"][: len(svm.y)] += 0.3 * svm.y
        assert_named(svm, fixed, "primal", "b_left_out")


@pytest.mark.parametrize("form", WRITE)
@pytest.mark.parametrize("name", ALL)
@pytest.mark.slow
def test_signs_and_labels(name, form):
    svm = ALL[name]
    qp = WRITE[form](svm)
    if (name, form) != ("xor", "primal"):  # whose classes can be swapped by a symmetry
        assert_named(svm, qp | {"G": -qp["G"]}, form, "G_sign")
    if qp["h"].any():
        assert_named(svm, qp | {"h": -qp["h"]}, form, "h_sign")
    if qp["h"].any() and name != "xor":
        assert_named(svm, qp | {"G": -qp["G"], "h": -qp["h"]}, form, "G_sign", "h_sign")
    assert_named(svm, WRITE[form](svm, y=(svm.y + 1) / 2), form, "labels_01")


@pytest.mark.parametrize("name", SOFT)
def test_rows_left_out(name):
    svm, m = SOFT[name], len(SOFT[name].y)
    for form, rows, mistake in [
        ("primal", slice(m), "slack_bound_missing"),
        ("dual", slice(m), "upper_bound_missing"),
        ("dual", slice(m, None), "lower_bound_missing"),
    ]:
        qp = WRITE[form](svm)
        assert_named(svm, qp | {"G": qp["G"][rows], "h": qp["h"][rows]}, form, mistake)


@pytest.mark.parametrize("name", ALL)
@pytest.mark.slow
def test_mistakes_in_the_dual(name):
    svm = ALL[name]
    qp, K = dual(svm), svm.kernel(svm.X)
    without = {key: qp[key] for key in "PqGh"}
    assert_named(svm, without, "dual", "equality_missing")
    for change in ({"P": -qp["P"], "q": -qp["q"]}, {"q": -qp["q"]}, {"P": -qp["P"]}):
        assert_named(svm, qp | change, "dual", "dual_not_negated")
    if name != "triangle":  # whose one negative point is the origin, so that K = Q
        assert_named(svm, qp | {"P": K}, "dual", "K_for_Q")
        assert_named(svm, without | {"P": K / 2}, "dual", "K_for_Q", "P_halved", "equality_missing")


@pytest.mark.parametrize("seed", seeds(40, quick=6))
def test_one_wrong_entry_is_named_with_no_guess(seed):
    rng, form = np.random.default_rng(seed), ("primal", "dual")[seed % 2]
    svm = SOFT["blobs"]
    qp = primal(svm, b_first=seed % 4 == 0) if form == "primal" else dual(svm)
    qp = disguised(qp, rng) if seed % 3 else qp
    block = rng.choice([key for key in qp if key in "PqA" or (form, key) == ("primal", "G")])
    rows = np.flatnonzero(qp["h"]) if block == "G" else np.arange(len(qp[block]))
    place = (rng.choice(rows), *(rng.integers(size) for size in qp[block].shape[1:]))
    qp[block][place] -= (0.3 + rng.random()) * abs(qp[block][place[0]]).max() + 0.01
    report = check_formulation(svm, qp, form=form)
    assert [check.condition for check in report.failures] == [block]
    assert report[block].rows == (place[0],) and report.mistakes == ()
    where = "row {}, column {}" if len(place) == 2 else "entry {}"
    where = where.format(*(index + 1 for index in place))
    assert f"{block} differs in {where} (you have {qp[block][place]:.10g})" in str(report)


def test_the_report_does_not_print_the_right_entry():
    svm = hard_margin([[1.234, 5], [7, 8], [9, 3]], [-1, 1, 1])
    qp = primal(svm)
    qp["G"][0, 0], qp["h"][2] = 4, -2
    text = str(check_formulation(svm, qp))
    assert (
        "column 1 (you have 4)" in text and "entry 3 (you have -2)" in text and "1.23" not in text
    )


def test_extra_rows_missing_rows_and_wrong_shapes():
    svm = SOFT["blobs"]
    qp = primal(svm)
    for change, words in [
        ({"G": qp["G"][1:], "h": qp["h"][1:]}, "no row for: margin of point 1"),
        ({"G": np.vstack([qp["G"], np.ones(16)]), "h": np.r_[qp["h"], 1]}, "matches row 25 of G"),
        ({"A": np.ones(16), "b": 0}, "matches row 1 of A"),
        ({"G": qp["G"].T}, "G has the shape (16, 24)"),
        ({"h": qp["h"][:5]}, "h has the shape (5,)"),
        ({"h": None}, "h has the shape (0,)"),
        ({"P": qp["P"][:3]}, "P has the shape (3, 16)"),
        ({"q": np.ones((4, 4))}, "q has the shape (4, 4)"),
        ({"lb": [0, 0]}, "lb and ub"),
    ]:
        report = check_formulation(svm, qp | change)
        assert not report and report.mistakes == () and words in str(report)


@pytest.mark.parametrize("form", WRITE)
@pytest.mark.parametrize("name", ALL)
def test_nothing_or_the_other_form_fails(name, form):
    other = WRITE["dual" if form == "primal" else "primal"](ALL[name])
    for qp in ({}, {"P": [[1]]}, {"G": [[1]], "h": 1}, other):
        assert not check_formulation(ALL[name], qp, form=form)


@pytest.mark.parametrize(
    ("qp", "options", "words"),
    [
        ([1], {}, "QP or a mapping"),
        ({"H": 1}, {}, "unknown key 'H'"),
        ({"c": 1, "q": 1}, {}, "only one"),
        ({"P": [[np.nan]]}, {}, "P has NaN in row 1"),
        ({"G": [[1], [1, 2]]}, {}, "equal length"),
        ({}, {"form": "both"}, "'primal' or 'dual'"),
    ],
)
def test_bad_input(qp, options, words):
    with pytest.raises(svmqp.InputError, match=words):
        check_formulation(hard_margin(*XOR), qp, **options)
