"""Multipliers for an answer that has none. Whatever is proposed here, `judge` decides."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import frozen
from svmqp.grading.svm.answer import SVMAnswer
from svmqp.grading.svm.nearest_optimum import nearby_optimum
from svmqp.kernels.spaces import FeatureSpace
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.problem import SVM, space_of
from svmqp.tolerances import DEFAULT_TOL, LP_TOL, MARGIN_BANDS, NEGLIGIBLE, THREE_DIGITS

# Work is counted in entries of Φ, not in seconds, so a verdict is the same on any machine.
_MOST_LP_ENTRIES = 2 * 10**5

# On so few points, solving for the true α is cheap even from an answer that is far off.
_FEW_POINTS = 300


def assess(svm: SVM, answer: SVMAnswer, tol: float) -> SVMReport:
    """The report on an answer. Without α, it is the first that passes, or else the best.

    The proposals do not depend on `tol`, so the answer does pass at the report's `worst`.
    """
    if answer.alpha is not None:
        return judge(evaluate(svm, answer.alpha, answer.w, answer.b, answer.xi), tol)
    reports = []
    for alpha in _proposals(svm, answer):
        candidate = evaluate(svm, alpha, answer.w, answer.b, answer.xi)
        reports.append(judge(candidate, tol))
        if not reports[-1] and answer.xi is None and candidate.xi[alpha < svm.C].any():
            # Below C there is no slack, and a large C would magnify what rounding left there.
            xi = frozen(np.where(alpha < svm.C, 0.0, candidate.xi))
            reports.append(judge(replace(candidate, xi=xi), tol))
        if passed := [report for report in reports if report]:
            return passed[0]
    return min(reports, key=lambda report: report.worst)


def implied_price(line: Candidate, prices: np.ndarray) -> float | None:
    """A factor t such that (w, b) may be optimal for C = t·prices."""
    for band in _bands(line):
        fit = _fit_band(line, band, prices, any_scale=True)
        if fit is not None and fit[2]:
            return 1 / fit[1] if fit[1] > 0 else None
    return None


def line_of(svm: SVM, answer: SVMAnswer) -> Candidate:
    """The answer evaluated, with α = 0 if it has none."""
    alpha = np.zeros(len(svm.y)) if answer.alpha is None else answer.alpha
    return evaluate(svm, alpha, answer.w, answer.b)


def _proposals(svm: SVM, answer: SVMAnswer) -> Iterator[np.ndarray]:
    line = line_of(svm, answer)
    alpha = np.zeros(len(svm.y)) if svm.is_hard else np.where(line.yf < 1, svm.C, 0.0)
    yield alpha
    if not (np.isfinite(line.yf).all() and np.isfinite(line.squared_norm)):
        return
    far_off = False
    for band in _bands(line):
        if (fit := _fit_band(line, band, svm.C, any_scale=False)) is not None:
            alpha, _, stationary = fit
            yield alpha
            far_off = not stationary
            if stationary:
                break
    if not far_off or len(alpha) <= _FEW_POINTS:
        yield nearby_optimum(replace(line, alpha=alpha)).alpha


def _bands(line: Candidate) -> Iterator[np.ndarray]:
    """Ever larger masks of the points that may be on the margin."""
    distance, size = abs(line.yf - 1) - 16 * line.rounding, 0
    for width in MARGIN_BANDS:
        band = distance <= width
        if size and band.sum() * len(line.w) > _MOST_LP_ENTRIES:
            return
        if band.sum() > size or (width == MARGIN_BANDS[0]):
            size = band.sum()
            yield band


def _fit_band(
    line: Candidate, band: np.ndarray, C: np.ndarray, *, any_scale: bool
) -> tuple[np.ndarray, float, bool] | None:
    """α, μ and whether they fit, from the LP for Σαyx = μw and Σαy = 0 with the least residual.

    α is C inside the margin, 0 beyond it, and free in the band. μ is 1 unless `any_scale`.
    """
    from scipy.optimize import linprog  # slow to import

    space, y = space_of(line.svm), line.svm.y
    assert isinstance(space, FeatureSpace)  # only then is w given
    alpha = np.where(~band & (line.yf < 1) & np.isfinite(C), C, 0.0)
    # Σα = ‖w‖² + ΣCξ gives the size of α, and each equation gets the size of its feature.
    unit = C.max() if any_scale else min(C.max(), alpha.sum() + line.squared_norm) or C.max()
    spread = abs(space.centred).max(axis=0)
    spread = np.append(np.where(spread > 0, spread, spread.max() or 1), 1)
    rows = y[band] * np.vstack([space.centred[band].T, np.ones(band.sum())]) / spread[:, None]
    with np.errstate(all="ignore"):
        fixed = np.append(space.combine(alpha * y), alpha @ y) / spread / unit
        target = np.append(line.w, 0) / spread / unit
    if not (np.isfinite(unit) and np.isfinite(fixed).all() and np.isfinite(target).all()):
        return None
    size, identity = abs(target).max() or 1.0, sp.eye_array(len(spread))
    limits = [(0, most) for most in C[band] / unit]
    # Among α that fit, prefer those that keep complementary slackness, or else the smallest C.
    costs = (
        np.append(np.zeros(len(limits)), -DEFAULT_TOL)
        if any_scale
        else np.append(line.yf[band] - 1, 0)
    )
    result = linprog(
        np.append(costs, np.ones(2 * len(spread))),
        A_eq=sp.hstack([sp.csr_array(rows), -target[:, None] / size, identity, -identity]),
        b_eq=-fixed,
        bounds=[*limits, (0, None) if any_scale else (size, size), *[(0, None)] * 2 * len(spread)],
        options={"primal_feasibility_tolerance": LP_TOL, "presolve": False},
    )
    if result.x is None:
        return None
    found = result.x[: len(limits)]
    alpha[band] = np.where(found >= C[band] / unit, C[band], unit * found.clip(min=0))
    mu = result.x[len(limits)] / size
    residual = result.x[len(limits) + 1 :].sum()
    return (
        alpha,
        mu,
        bool(residual <= NEGLIGIBLE + (THREE_DIGITS if any_scale else DEFAULT_TOL) * mu * size),
    )
