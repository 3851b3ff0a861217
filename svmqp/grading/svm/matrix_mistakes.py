"""The known mistakes in an SVM's matrices. One is named only if it gives the student's block."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.comparison import Expected, MatrixComparison
from svmqp.grading.matrices.mistakes import known_mistakes, standard_form, weight_mistake
from svmqp.grading.matrices.objective import ObjectiveTerm
from svmqp.grading.matrices.order import comparisons as likely_orders
from svmqp.grading.matrices.rows import RowMatch, Rows
from svmqp.grading.svm.factor import find_factor
from svmqp.kernels.mercer import centred, gram_matrix, noise_of
from svmqp.linalg import is_definite
from svmqp.problems.sizes import require_explicit_size
from svmqp.svm.formulations import dual_qp, primal_qp
from svmqp.svm.problem import SVM, require_convex


@standard_form.register
def _standard_form(svm: SVM, form: str, sign: int) -> Expected:
    width = svm.X.shape[1] if form == "primal" and not svm.has_kernel else None
    require_explicit_size(len(svm.y), width)
    if form == "dual":  # which has matrices even if K is not convex
        return Expected.of(dual_qp(gram_matrix(svm.kernel, svm.X), svm.y, svm.C))
    require_convex(svm)  # otherwise K has no factor
    return _primal(svm, svm.y, sign)


@known_mistakes.register
def _known_mistakes(
    svm: SVM, form: str, sign: int, comparisons: list[MatrixComparison]
) -> list[str]:
    closest = comparisons[0]
    if form == "dual":
        if closest.c is None:  # it is another form of the dual
            return []
        # A mistake in all of P can make another order look closer, by chance.
        K = gram_matrix(svm.kernel, svm.X)
        closest = next((c for c in comparisons if _in_dual_objective(c, K, svm.y)), closest)
        found = [*_in_dual_objective(closest, K, svm.y), *(_in_inequalities(svm, closest) or [])]
        return list(dict.fromkeys([*found, *_in_equalities(closest, svm.y)]))
    explained = []
    for comparison, names in _explanations(svm, sign, comparisons):
        objective = _in_primal_objective(comparison)
        explained.append((objective is None, [*(objective or []), *names]))
        if objective is not None and len(names) <= 1:
            break
    if explained:
        return min(explained, key=lambda item: (item[0], len(item[1])))[1]
    return _in_primal_objective(closest) or []


def _primal(svm: SVM, y: np.ndarray, sign: int | None, label_on_b: bool = True) -> Expected:
    """The primal for these labels, with f(x) = w·x + `sign`·b. None leaves out the column of b."""
    features = np.zeros((len(y), 1)) if svm.has_kernel else svm.X
    right, n = Expected.of(primal_qp(features, y, svm.C)), features.shape[1]
    M = right.matrices
    b = np.zeros((len(M.h), 1))
    b[: len(y), 0] = -(sign or 0) * (y if label_on_b else 1)
    G = sp.hstack([M.G[:, :n], sp.csr_array(b), M.G[:, n + 1 :]], format="csr")
    kept = np.delete(np.arange(len(M.c)), [n] if sign is None else [])
    right = right._replace(
        matrices=M._replace(P=M.P[kept][:, kept], c=M.c[kept], G=G[:, kept], A=M.A[:, kept]),
        variables=[right.variables[i] for i in kept.tolist()],
        sizes=[n, int(sign is not None), *right.sizes[2:]],
    )
    if not svm.has_kernel:
        return right
    K = gram_matrix(svm.kernel, svm.X)
    K = K if svm.kernel.is_mercer or is_definite(K, noise_of(K)) else centred(K)
    return right._replace(find_factor=partial(find_factor, sign=sign, K=K, y=y))


def _explanations(
    svm: SVM, sign: int, comparisons: list[MatrixComparison]
) -> Iterator[tuple[MatrixComparison, list[str]]]:
    """Each reading of a primal under which known mistakes account for its inequalities."""
    for comparison in comparisons:
        if (names := _in_inequalities(svm, comparison)) is not None:
            yield comparison, names
    wrong = [
        ("sign_of_b", _primal(svm, svm.y, -sign)),
        ("labels_01", _primal(svm, (svm.y + 1) / 2, sign)),
        ("b_left_out", _primal(svm, svm.y, 0)),
        *(("label_off_b", _primal(svm, svm.y, s, label_on_b=False)) for s in (sign, -sign)),
    ]
    for comparison, (name, right) in product(comparisons, wrong):
        misread = replace(comparison, right=right)
        if _has_factor(misread) and misread.inequalities and misread.inequalities.agrees:
            yield misread, [name]
    # Notes that fix b move it into h, so h says nothing here.
    first = comparisons[0]
    without = next(likely_orders(_primal(svm, svm.y, None), first.submission, first.tol))
    if without.G is not None and _has_factor(without):
        left = sp.diags_array(np.append(np.ones(len(without.columns)), 0.0))
        given, expected = (Rows(rows.matrix @ left, ()) for rows in (without.G, without.expected_G))
        if RowMatch(given, expected, without.tol).agrees:
            yield without, ["b_left_out"]


def _has_factor(comparison: MatrixComparison) -> bool:
    return comparison.factor is None or comparison.factor.error <= comparison.tol


def _in_inequalities(svm: SVM, comparison: MatrixComparison) -> list[str] | None:
    """No names if they are right, and None if no known mistakes give them."""
    given, match = comparison.G, comparison.inequalities
    if given is None or match is None or not _has_factor(comparison):
        return None
    if match.agrees:
        return []
    for names, rows in _wrong_inequalities(len(svm.y), comparison, len(given)):
        if RowMatch(given, rows, comparison.tol).agrees:
            return names
    return None


def _wrong_inequalities(
    m: int, comparison: MatrixComparison, count: int
) -> Iterator[tuple[list[str], Rows]]:
    """The `count` rows that each mistake leads to. A soft margin has two groups of m rows."""
    primal, right = not comparison.right.equalities, comparison.expected_G.matrix
    G, h = right[:, :-1], right[:, [-1]].toarray().ravel()
    first, second = np.arange(len(h)) < m, np.arange(len(h)) >= m
    subsets: list[tuple[list[str], np.ndarray]] = [([], first | second)]
    if second.any():
        subsets.append((["slack_bound_missing" if primal else "upper_bound_missing"], first))
    if not primal:
        subsets.append((["lower_bound_missing"], second))
    # A kernel's Φ was read from the student's rows, so it has their sign already.
    w_signs = [1.0] if comparison.factor is None else [1.0, -1.0]
    none = first & second
    flips = [none, first | second, first, second] if second.any() else [none, first]
    for (missing, kept), h_sign, flipped, w_sign in product(subsets, (1, -1), flips, w_signs):
        if kept.sum() != count:
            continue
        columns = np.where(np.arange(G.shape[1]) < comparison.width, w_sign, 1.0)
        wrong = sp.diags_array(np.where(flipped, -1.0, 1.0)) @ G @ sp.diags_array(columns)
        reversed_in = (("G_sign", flipped.any()), ("h_sign", h_sign < 0))
        names = [*(name for name, is_reversed in reversed_in if is_reversed), *missing]
        yield names, Rows.of(wrong, h_sign * h).pick(np.flatnonzero(kept))
    if primal and second.any() and count == 2 * m:  # ξ was moved across without its sign
        slack = sp.eye_array(2 * m, G.shape[1], k=G.shape[1] - m)
        yield ["G_sign"], Rows.of(G + 2 * slack, h)


def _in_equalities(comparison: MatrixComparison, y: np.ndarray) -> list[str]:
    if comparison.A is None or len(comparison.A) == 0:
        # One of two inequalities, or a row that went into G, is not an equality left out.
        rows = comparison.G
        stray = rows is not None and np.any(np.diff(rows.matrix.indptr) > 2)
        return ["equality_missing"] if comparison.A is not None and not stray else []
    wrong = Rows.of(sp.csr_array([(y + 1) / 2]), np.zeros(1))
    agrees = RowMatch(comparison.A, wrong, comparison.tol, any_sign=True).agrees
    return ["labels_01"] if agrees else []


def _in_primal_objective(comparison: MatrixComparison) -> list[str] | None:
    P, c, tol = comparison.P, comparison.c, comparison.tol
    if P is None or c is None or not (P.factor and P.factor > 0):
        return None
    names, (i, j) = [], P.places
    if comparison.right.sizes[1] and not P.fits(P.factor, tol):
        is_b = (i == j) & (i == comparison.width)
        identity = len(i) == len(comparison.columns) and np.all((i == j) & (P.given == P.factor))
        if not identity and not np.all((P.errors(P.factor) <= tol) | (is_b & (P.given > 0))):
            return None
        names.append("b_penalised")
    elif not P.fits(P.factor, tol):
        return None
    if c.factor is None:  # a hard margin has no linear term, so any multiple of P will do
        return names if c.fits(P.factor, tol) else names or None
    weight = weight_mistake(P.factor / c.factor, tol) if c.fits(c.factor, tol) else None
    return names + weight if weight is not None else names or None


def _in_dual_objective(comparison: MatrixComparison, K: np.ndarray, y: np.ndarray) -> list[str]:
    c, tol = comparison.c, comparison.tol
    if comparison.given_P is None or c is None or not c.factor or not c.fits(c.factor, tol):
        return []
    given, positive = comparison.given_P, y > 0
    for names, make in (
        ([], lambda: comparison.P),
        (["K_for_Q"], lambda: ObjectiveTerm.quadratic(given, K)),
        (["labels_01"], lambda: ObjectiveTerm.quadratic(given, K * np.outer(positive, positive))),
    ):
        P = make()
        if P and P.factor and P.fits(P.factor, tol):
            signs = ["dual_not_negated"] if P.factor < 0 or c.factor < 0 else []
            weight = weight_mistake(abs(P.factor / c.factor), tol)
            return names if weight is None else [*names, *signs, *weight]
    return []
