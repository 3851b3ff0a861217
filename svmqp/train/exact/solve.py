"""`solve_exact`: floating point proposes the support vectors, and fractions prove or mend them."""

from collections.abc import Iterator
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from svmqp.arrays import as_positive
from svmqp.display.progress import progress
from svmqp.display.text import listing
from svmqp.errors import NotSeparableError, SolverError, SvmqpError
from svmqp.svm.exact_check import check_exactly
from svmqp.svm.problem import SVM, require_svm
from svmqp.svm.rational import RationalSVM, Scaled, rational_svm
from svmqp.train.exact.clock import Clock
from svmqp.train.exact.convexity import require_exactly_convex
from svmqp.train.exact.pivoting import ActiveSet, Direction, Unbounded
from svmqp.train.exact.solution import ExactSolution, shown
from svmqp.train.fit import fit


@dataclass(frozen=True)
class ExactSharedPoint:
    """`weights` λ ≥ 0 sum to 1 in each class, and Σλᵢyᵢφ(xᵢ) is exactly 0.

    Each class mixes to the same `point`, which is None unless the kernel is linear.
    """

    weights: tuple[Fraction, ...]
    point: tuple[Fraction, ...] | None


def solve_exact(svm: SVM, *, time_limit: float = 60.0) -> ExactSolution:
    """Solve in fractions, and verify KKT and a gap of exactly 0 in rational arithmetic.

    The kernel is linear, polynomial or precomputed. Fractions in X, K, C, γ and coef0 are kept,
    and a float is read as the decimal that it prints as. More than 500 points are refused, and
    after `time_limit` seconds it raises SolverError.

    >>> from svmqp import soft_margin
    >>> exact = solve_exact(soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], C=0.3))
    >>> print(*exact.w, exact.b, exact.objective, exact.gap)
    3/5 0 2/5 21/50 0
    """
    require_svm(svm)
    clock = Clock(np.inf if time_limit == np.inf else as_positive(time_limit, "time_limit"))
    with progress("Solving in exact arithmetic"):
        problem = rational_svm(svm)
        require_exactly_convex(problem, clock)
        return solve_from(problem, _proposal(problem, clock), clock)


def solve_from(problem: RationalSVM, start: list[Fraction], clock: Clock) -> ExactSolution:
    """Pivot from any feasible α to an optimum, and prove it."""
    method, y = ActiveSet(problem, start, clock), problem.y
    try:
        t, low, high = method.minimise()
    except Unbounded as unbounded:
        raise _not_separable(problem, unbounded.ray) from None
    b = low if low == high else (low + high) / 2
    # 1 − yf = y(t − b), and twice the denominator of t is a multiple of that of b.
    unit = 2 * t.denominator
    shortfall = y * (2 * t.integers - b.numerator * (unit // b.denominator))
    xi = Scaled(np.maximum(shortfall, 0), unit).fractions()
    alpha, w = tuple(map(abs, method.beta)), problem.combine(Scaled.of(method.beta))
    proof = check_exactly(problem, w, b, xi, alpha)
    if not proof.report.passed:
        raise SolverError(f"The exact solve failed its own check. Use certify.\n{proof.report}")
    remarks = _degeneracies(t, y, (low, high), np.flatnonzero(shortfall == 0).tolist(), alpha)
    return ExactSolution(
        svm=problem.svm,
        w=w,
        b=b,
        b_interval=(low, high),
        alpha=alpha,
        xi=xi,
        objective=proof.primal_objective,
        gap=proof.primal_objective - proof.dual_objective,
        report=proof.report.with_remarks(*problem.svm.remarks, *remarks),
    )


def _proposal(problem: RationalSVM, clock: Clock) -> list[Fraction]:
    """An exactly feasible α near the floating-point answer, or 0 where there is none."""
    y, C = problem.y, problem.C
    alpha = [Fraction(0)] * len(y)
    try:
        guess = fit(problem.svm, strict=False, time_limit=min(clock.seconds, 20) / 4)
    except NotSeparableError as error:
        weights = error.certificate.weights
        return _balanced([Fraction(value) for value in weights], y, None)
    except SvmqpError:
        return alpha
    if not guess.report.worst < 1e-2:
        return alpha
    for i in guess.support:
        alpha[i] = Fraction(guess.alpha[i])
        if C is not None and (i in guess.at_bound or alpha[i] > C[i]):
            alpha[i] = C[i]
    return _balanced(alpha, y, C)


def _balanced(
    alpha: list[Fraction], y: np.ndarray, C: tuple[Fraction, ...] | None
) -> list[Fraction]:
    """Lower α in the heavier class until Σαy = 0, the free ones first."""
    excess = y @ np.array(alpha)
    for i in sorted(range(len(y)), key=lambda i: (C is not None and alpha[i] == C[i], -alpha[i])):
        cut = min(alpha[i], max(y[i] * excess, Fraction(0)))
        alpha[i], excess = alpha[i] - cut, excess - y[i] * cut
    return alpha


def _degeneracies(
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
        yield f"On the margin with α = 0: {listing('point', idle)}."


def _not_separable(problem: RationalSVM, ray: Direction) -> Exception:
    y = problem.y
    total = sum(d for d in ray.values() if d > 0)
    weights = tuple(y[i] * ray.get(i, Fraction(0)) / total for i in range(len(y)))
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
        mixes.append(f"{listing('point', rows)} of class {label!r} by {shares}")
    where = "one point of the feature space"
    if point is not None:
        where = f"the point ({', '.join(map(shown, point[:6]))}{', …' * (len(point) > 6)})"
    return NotSeparableError(
        f"The classes are not separable, so no hard margin exists: {where} lies in both convex "
        f"hulls, exactly. To reach it, weight {mixes[0]}, or {mixes[1]}. Use a soft margin.",
        ExactSharedPoint(weights, point),
    )
