"""The known mistakes in a QP. One is named only if making it gives the student's block."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import product

import numpy as np
import scipy.sparse as sp

from svmqp.grading.matrices.mistakes import weight_mistake
from svmqp.grading.matrices.objective import Term
from svmqp.grading.matrices.rows import RowMatch, Rows
from svmqp.grading.svm.comparison import Reading, SVMComparison, in_standard_order


def matrix_mistakes(comparisons: list[SVMComparison]) -> list[str]:
    """The mistakes under the allowed readings, of which the closest comes first."""
    closest = comparisons[0]
    if closest.form == "dual":
        # A mistake in all of P can make another order look closer, by chance.
        closest = next((c for c in comparisons if _in_dual_objective(c)), closest)
        found = [*_in_dual_objective(closest), *(_in_inequalities(closest) or [])]
        return list(dict.fromkeys([*found, *_in_equalities(closest)]))
    explained = []
    for comparison, names in _explanations(comparisons):
        objective = _in_primal_objective(comparison)
        explained.append((objective is None, [*(objective or []), *names]))
        if objective is not None and len(names) <= 1:
            break
    if explained:
        return min(explained, key=lambda item: (item[0], len(item[1])))[1]
    return _in_primal_objective(closest) or []


def _explanations(comparisons: list[SVMComparison]) -> Iterator[tuple[SVMComparison, list[str]]]:
    """Each reading of a primal under which known mistakes account for its inequalities."""
    for comparison in comparisons:
        if (names := _in_inequalities(comparison)) is not None:
            yield comparison, names
    for comparison in comparisons:
        reading = comparison.reading
        for name, other in (
            ("sign_of_b", replace(reading, sign=-reading.sign)),
            ("labels_01", replace(reading, labels_01=True)),
            ("b_left_out", replace(reading, sign=0)),
            ("label_off_b", replace(reading, label_on_b=False)),
            ("label_off_b", replace(reading, label_on_b=False, sign=-reading.sign)),
        ):
            misread = replace(comparison, reading=other)
            if _has_factor(misread) and misread.inequalities and misread.inequalities.agrees:
                yield misread, [name]
    # Notes that fix b move it into h, so h says nothing here.
    first = comparisons[0]
    without = in_standard_order(
        first.svm, "primal", first.submission, Reading(has_b=False), first.tol
    )
    if without.G is not None and _has_factor(without):
        left = sp.diags_array(np.append(np.ones(len(without.columns)), 0.0))
        given, expected = (Rows(rows.matrix @ left, ()) for rows in (without.G, without.expected_G))
        if RowMatch(given, expected, without.tol).agrees:
            yield without, ["b_left_out"]


def _has_factor(comparison: SVMComparison) -> bool:
    return comparison.factor is None or comparison.factor.error <= comparison.tol


def _in_inequalities(comparison: SVMComparison) -> list[str] | None:
    """No names if they are right, and None if no known mistakes give them."""
    given, match = comparison.G, comparison.inequalities
    if given is None or match is None or not _has_factor(comparison):
        return None
    if match.agrees:
        return []
    for names, rows in _wrong_inequalities(comparison, len(given)):
        if RowMatch(given, rows, comparison.tol).agrees:
            return names
    return None


def _wrong_inequalities(comparison: SVMComparison, count: int) -> Iterator[tuple[list[str], Rows]]:
    """The `count` rows that each mistake leads to. A soft margin has two groups of m rows."""
    m, primal, right = len(comparison.y), comparison.form == "primal", comparison.expected_G.matrix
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
        columns = np.where(np.arange(G.shape[1]) < comparison.n, w_sign, 1.0)
        wrong = sp.diags_array(np.where(flipped, -1.0, 1.0)) @ G @ sp.diags_array(columns)
        names = [*["G_sign"] * bool(flipped.any()), *["h_sign"] * (h_sign < 0), *missing]
        yield names, Rows.of(wrong, h_sign * h).pick(np.flatnonzero(kept))
    if primal and second.any() and count == 2 * m:  # ξ was moved across without its sign
        slack = sp.eye_array(2 * m, G.shape[1], k=G.shape[1] - m)
        yield ["G_sign"], Rows.of(G + 2 * slack, h)


def _in_equalities(comparison: SVMComparison) -> list[str]:
    if comparison.A is None or len(comparison.A) == 0:
        # One of two inequalities, or a row that went into G, is not an equality left out.
        rows = comparison.G
        stray = rows is not None and np.any(np.diff(rows.matrix.indptr) > 2)
        return ["equality_missing"] * (comparison.A is not None and not stray)
    wrong = Rows.of(sp.csr_array([(comparison.y + 1) / 2]), np.zeros(1))
    return ["labels_01"] * RowMatch(comparison.A, wrong, comparison.tol, any_sign=True).agrees


def _in_primal_objective(comparison: SVMComparison) -> list[str] | None:
    P, c, tol = comparison.P, comparison.c, comparison.tol
    if P is None or c is None or not (P.factor and P.factor > 0):
        return None
    names, (i, j) = [], P.places
    if comparison.reading.has_b and not P.fits(P.factor, tol):
        is_b = (i == j) & (i == comparison.n)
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


def _in_dual_objective(comparison: SVMComparison) -> list[str]:
    c, tol, K = comparison.c, comparison.tol, comparison.K
    if comparison.given_P is None or c is None or not c.factor or not c.fits(c.factor, tol):
        return []
    given, positive = comparison.given_P, comparison.y > 0
    for names, make in (
        ([], lambda: comparison.P),
        (["K_for_Q"], lambda: Term.quadratic(given, K)),
        (["labels_01"], lambda: Term.quadratic(given, K * np.outer(positive, positive))),
    ):
        P = make()
        if P and P.factor and P.fits(P.factor, tol):
            signs = ["dual_not_negated"] * (P.factor < 0 or c.factor < 0)
            weight = weight_mistake(abs(P.factor / c.factor), tol)
            return names if weight is None else [*names, *signs, *weight]
    return []
