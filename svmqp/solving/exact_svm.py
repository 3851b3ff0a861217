"""An SVM in fractions: its dual goes to the general method, and the answer gets its own words."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.walk import NoSolution
from svmqp.display.text import listing, number, vector
from svmqp.errors import NotConvexError, NotSeparableError, SolverError, SvmqpError
from svmqp.exact.basis import optimum
from svmqp.exact.clock import Clock
from svmqp.exact.convexity import Plane
from svmqp.exact.lifting import has_null_vector
from svmqp.exact.scaled import ZERO, Scaled, shown, shown_vector
from svmqp.solving.fit import fit
from svmqp.solving.least_norm import MAX_ROWS, bounds_of, least_norm
from svmqp.svm.exact_check import check_exactly
from svmqp.svm.exact_solution import ExactSolution
from svmqp.svm.problem import SVM, named_points, require_convex
from svmqp.svm.rational import RationalSVM, rational_svm

# Up to this many points, a few exact pivots are quicker than `fit`.
_FEW_POINTS = 15


@dataclass(frozen=True)
class ExactSharedPoint:
    """`weights` λ ≥ 0 sum to 1 in each class, and Σλᵢyᵢφ(xᵢ) is exactly 0.

    Each class mixes to the same `point`, which is None unless the kernel is linear.
    """

    weights: tuple[Fraction, ...]
    point: tuple[Fraction, ...] | None


def solve_svm(svm: SVM, clock: Clock, guess: np.ndarray | None = None) -> ExactSolution:
    """The optimum, and its proof. `guess` is a float (α, b) in one vector."""
    problem = rational_svm(svm)
    box = dual_box(problem, clock)
    try:
        alpha = tuple(optimum(box, clock, _fitted(svm, clock) if guess is None else guess)[0][:-1])
    except NoSolution as end:
        raise _not_separable(problem, end.dz[:-1] + ZERO) from None
    return _with_least_alpha(problem, proved(problem, alpha), clock)


def _with_least_alpha(problem: RationalSVM, found: ExactSolution, clock: Clock) -> ExactSolution:
    """Of all optimal α, the one with the least Σα². Only the α on the margin can change."""
    y, alpha = problem.y, np.array(found.alpha)
    if 2 * len(y) > MAX_ROWS:
        return found
    f = np.array(problem.K.times(Scaled.of(y * alpha)).fractions()) + found.b
    points = np.flatnonzero(y * f == 1)
    K = problem.K.integers[:, points]
    E = np.vstack([K - K[0], np.ones(len(points), object)]) * y[points]  # these keep f, and Σαy
    if len(points) < 2 or not has_null_vector(E, clock):
        return found
    everything = np.ones(len(points), bool)
    alpha[points] = least_norm(E, alpha[points], *bounds_of(problem.C, points), everything)
    return proved(problem, tuple(alpha))


def proved(problem: RationalSVM, alpha: tuple[Fraction, ...]) -> ExactSolution:
    """The whole solution that follows from an optimal α, checked with a tolerance of 0."""
    y, C = problem.y, problem.C or [None] * len(problem.y)
    # With tᵢ = yᵢ − w·φ(xᵢ), b ≥ tᵢ wherever yᵢαᵢ can rise, and b ≤ tᵢ wherever it can fall.
    beta = Scaled.of(y * alpha)
    values, unit = problem.K.times(beta)
    t = Scaled(y * unit - values, unit)
    can_grow, can_shrink = np.array(alpha) != C, np.array(alpha) != 0
    low = Fraction(t.integers[np.where(y > 0, can_grow, can_shrink)].max(), unit)
    high = Fraction(t.integers[np.where(y > 0, can_shrink, can_grow)].min(), unit)
    b = low if low == high else (low + high) / 2
    # 1 − yf = y(t − b), and twice the denominator of t is a multiple of that of b.
    unit = 2 * t.denominator
    shortfall = y * (2 * t.integers - b.numerator * (unit // b.denominator))
    xi = Scaled(np.maximum(shortfall, 0), unit).fractions()
    w = problem.combine(beta)
    proof = check_exactly(problem, w, b, xi, alpha)
    if not proof.report.passed:
        raise SolverError(f"The exact solve failed its own check. Use certify.\n{proof.report}")
    remarks = _degeneracies(
        problem.svm, t, y, (low, high), np.flatnonzero(shortfall == 0).tolist(), alpha
    )
    return ExactSolution(
        problem=problem.svm,
        w=w,
        b=b,
        b_interval=(low, high),
        alpha=alpha,
        xi=xi,
        objective=proof.primal_objective,
        gap=proof.primal_objective - proof.dual_objective,
        report=proof.report.with_remarks(*problem.svm.remarks, *remarks),
    )


def _fitted(svm: SVM, clock: Clock) -> np.ndarray | None:
    """A float (α, b). `fit` centres and scales the points, so it sees more than the plain dual."""
    if len(svm.y) <= _FEW_POINTS:
        return None
    try:
        model = fit(svm, "active-set", strict=False, time_limit=min(clock.seconds, 60) / 4)
    except SvmqpError:
        return None
    return np.append(model.alpha, model.b)


def dual_box(problem: RationalSVM, clock: Clock) -> Box:
    """The dual, with z = (α, ν). ν is b unless K had to be centred to make it semidefinite."""
    y, m = problem.y, len(problem.y)
    K, unit = problem.K if problem.svm.kernel.is_mercer else _semidefinite(problem, clock)
    M = np.zeros((m + 1, m + 1), dtype=object)
    M[:m, :m], M[m, :m], M[:m, m] = np.outer(y, y) * K, y * unit, y * unit
    return Box(
        M=Scaled(M, unit),
        q=np.array([*[Fraction(-1)] * m, ZERO]),
        low=np.array([*[ZERO] * m, -np.inf]),
        high=np.array([*(problem.C or [np.inf] * m), np.inf], dtype=object),
        n=m,
    )


def _semidefinite(problem: RationalSVM, clock: Clock) -> Scaled:
    """A semidefinite matrix that agrees with K where Σαy = 0, or a NotConvexError."""
    require_convex(problem.svm)  # what float64 can see needs no word about decimals
    plane = Plane(np.ones((1, len(problem.y)), dtype=object), clock)
    if curvature := plane.negative_curvature(problem.K, clock):
        raise NotConvexError(
            "The problem is not convex when its numbers are read exactly, each float as the "
            "decimal that it prints as: the centred Gram matrix has the curvature "
            f"{number(curvature.eigenvalue)} along {vector(curvature.direction)}. It is slightly "
            "indefinite, as rounding often leaves a singular matrix. Give K in Fractions, or give "
            "the points and their kernel, or use certify.",
            curvature,
        )
    return plane.quadratic(problem.K)


def _degeneracies(
    svm: SVM,
    t: Scaled,
    y: np.ndarray,
    interval: tuple[Fraction, Fraction],
    on_margin: list[int],
    alpha: tuple[Fraction, ...],
) -> Iterator[str]:
    low, high = interval
    if low < high:
        yield f"b is not unique: every b in the interval [{shown(low)}, {shown(high)}] is optimal."
    if len(set(y * t.denominator - t.integers)) == 1:
        yield "w = 0, so there is no boundary: f is the same at every point."
    if idle := [i for i in on_margin if alpha[i] == 0]:
        yield f"On the margin with α = 0: {named_points(svm, idle)}."


def _not_separable(problem: RationalSVM, ray: np.ndarray) -> Exception:
    y = problem.y
    weights = tuple(ray / ray[y > 0].sum())
    lam = Scaled.of(weights)
    beta = Scaled(y * lam.integers, lam.denominator)
    squared_distance = beta.integers @ problem.K.times(beta).integers
    if min(weights) < 0 or beta.integers.sum() != 0 or squared_distance != 0:
        return SolverError("The exact solve found a ray that failed its check. Use certify.")
    point = problem.combine(Scaled(np.maximum(beta.integers, 0), lam.denominator))
    mixes = []
    for sign, label in zip((-1, 1), problem.svm.classes.tolist(), strict=True):
        rows = [i for i in range(len(y)) if y[i] == sign and weights[i]]
        shares = listing("", [shown(weights[i]) for i in rows])
        mixes.append(f"{named_points(problem.svm, rows)} of class {label!r} by {shares}")
    where = "one point of the feature space"
    if point is not None:
        where = f"the point {shown_vector(point)}"
    return NotSeparableError(
        f"The classes are not separable, so no hard margin exists: {where} lies in both convex "
        f"hulls, exactly. To reach it, weight {mixes[0]}, or {mixes[1]}. Use a soft margin.",
        ExactSharedPoint(weights, point),
    )
