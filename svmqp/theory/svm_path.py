"""The SVM's solution for every C (Hastie, Rosset, Tibshirani and Zhu, 2004).

With Cᵢ = C·uᵢ, a = α/C and t = 1/C, the dual is

    minimise ½aᵀQa − tΣa  subject to  0 ≤ a ≤ u, Σaᵢyᵢ = 0.

Now the bounds stand still and t is in the linear term alone, as the parametric active-set method
needs. Its basis is never singular, so repeated points and ties need no ridge. It keeps one point in
the basis while the margin is empty, and so follows one end of the interval of b.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.parametric import TIE, Line, Trace, trace
from svmqp.arrays import as_fraction, as_number, as_positive, frozen
from svmqp.backends.attempts import certified
from svmqp.display.progress import progress
from svmqp.display.table import Table
from svmqp.errors import InputError, SolverError
from svmqp.exact.clock import Clock
from svmqp.exact.parametric import trace_exactly
from svmqp.exact.scaled import ZERO
from svmqp.kernels.mercer import centred, gram_matrix
from svmqp.kernels.spaces import FeatureSpace
from svmqp.linalg import EPS
from svmqp.qp.report import DEFAULT_TOL
from svmqp.solving.exact_svm import dual_box, proved
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.polish import polished
from svmqp.svm.problem import SVM, require_convex, require_svm, space_of, with_C
from svmqp.svm.rational import rational_svm
from svmqp.theory.path_curves import Curves
from svmqp.theory.piecewise import MAX_UNKNOWNS, Path, changes, events_of, require_size, written

INSIDE, ON, OUTSIDE = -1, 0, 1
_PLACES = {INSIDE: "inside", ON: "margin", OUTSIDE: "outside"}


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SVMPath(Path):
    """The optimum of `svm` for each C from 0 to `up_to`, which is inf if no breakpoint is left.

    A breakpoint is a C at which some point changes between yf < 1 ("inside"), yf = 1 ("margin")
    and yf > 1 ("outside"). From `hard_from` on, the soft margin is the hard one. It is None if the
    path does not get there.
    """

    parameter = "C"
    noun = "point"

    svm: SVM
    up_to: Any
    hard_from: Any
    notes: tuple[str, ...]
    _slope: np.ndarray  # of α, after the last knot
    _inside: np.ndarray  # how many points have slack, from each knot on

    @property
    def alpha(self) -> Any:
        """The multipliers, with a row for each breakpoint. They are linear in C in between."""
        return self._given(self._rows[1 : len(self.events) + 1])

    def at(self, C: Any) -> Any:
        """The checked `Model` at this C, or the `ExactSolution` if the path is exact."""
        svm = with_C(self.svm, C)
        C = as_fraction(C) if self.exact else as_positive(C, "C")
        if self.up_to < C:
            raise InputError(
                f"C = {written(C)} is past the end of this path, at {written(self.up_to)}. "
                + ("Use svmqp.fit there." if self.notes else "Give path_C a larger up_to.")
            )
        alpha = self._row(C) + max(C - self._knots[-1], 0) * self._slope
        if self.exact:
            return proved(rational_svm(svm), tuple(alpha))
        alpha = np.where(alpha >= svm.C * (1 - 16 * EPS), svm.C, alpha)
        report = judge(evaluate(svm, alpha), DEFAULT_TOL)
        raw = Model(report=report, form="dual", backend="the path over C", status="optimal")
        model = polished(raw, space_of(svm), DEFAULT_TOL)
        return certified(model, model, True, "Try scaling the features, or a smaller C")

    def validation_errors(self, X: Any, y: Any) -> Table:
        """How many of these points are misclassified, for every C: "from", "to" and "errors".

        f(x) is piecewise linear in C, so each row ends just where a point crosses the boundary.

        >>> from svmqp import soft_margin
        >>> path = path_C(soft_margin([-1, 1, 2], ["no", "yes", "yes"]))
        >>> path.validation_errors([-0.5], ["no"])
        from  to    errors
        0     0.25  1
        0.25  inf   0
        """
        return curves_of(self).errors(X, y)

    def blocks(self) -> Sequence[str | Table]:
        reach = "every C" if self.up_to == np.inf else f"C up to {written(self.up_to)}"
        head = f"The path for {reach}, {len(self.svm.y):,} points, kernel {self.svm.kernel}"
        ending = []
        if self.hard_from is not None:
            ending = [f"From C = {written(self.hard_from)} on, the soft margin is the hard one."]
        elif self.up_to == np.inf:
            last = "After the last breakpoint" if self.events else "Whatever C is,"
            ending = [f"{last} w and b stay as they are. The classes are not separable."]
        table = [self.table()] if self.events else []
        return [f"{head}: {self._count()}", *table, *ending, *self.svm.remarks, *self.notes]


def path_C(svm: SVM, up_to: Any = None, exact: bool = False, *, time_limit: float = 60) -> SVMPath:
    """The solution for every C up to `up_to`, or for all C. α, w and ξ are piecewise linear in C.

    C replaces that of `svm`. Class weights are kept: C is the least price, and the others keep
    their ratios to it. With `exact`, all is in Fractions, within the limits of `solve_exact` and
    `time_limit` seconds. If float64 cannot follow the path to its end, it raises SolverError short
    of a given `up_to`, and otherwise ends early and says so in `.notes`.

    >>> from svmqp import soft_margin
    >>> path = path_C(soft_margin([-1, 1, 2], [-1, 1, 1]), exact=True)
    >>> print(*path.breakpoints, path.events[0].entered, path.hard_from, *path.at(0.125).w)
    1/2 (0, 1) 1/2 1/4
    """
    require_svm(svm)
    if up_to is None or as_number(up_to, "up_to") == np.inf:
        end: Any = np.inf
    else:
        end = as_positive(up_to, "up_to")
        end = as_fraction(up_to) if exact else end
    with progress("Following the path over C"):
        unit = with_C(svm, 1)
        found, pieces = (
            _in_fractions(unit, end, Clock(time_limit)) if exact else _in_floats(unit, end)
        )
    if pieces == 0:
        raise SolverError("float64 cannot start this path. Scale the features, or use exact=True.")
    t, a = found.t[: pieces + 1], found.z[: pieces + 1, :-1]
    corners, places = changes(found, _places(found, svm.y)[:pieces])
    # Once no point has slack, or t is 0, the same piece goes on for ever.
    is_hard = INSIDE not in places[-1]
    is_whole = is_hard or t[-1] == 0
    knots = corners if is_whole else np.append(corners, pieces)
    C, slack = 1 / t[knots], 1 if exact else 1 + TIE
    count = int(np.count_nonzero(C[: len(corners)] <= end * slack))
    notes, reach = [], np.inf if is_whole and count == len(corners) else end
    if not is_whole and C[-1] < end:
        reach = float(C[-1])
        stop = f"float64 cannot follow this path beyond C = {written(reach)}"
        if end < np.inf:
            raise SolverError(f"{stop}. Choose a smaller up_to, or scale the features.")
        notes.append(f"{stop}, so it ends there.")
    events = events_of(C[:count].tolist(), places[: count + 1], _PLACES, {ON})
    return SVMPath(
        svm=svm,
        events=events,
        exact=bool(exact),
        up_to=reach,
        hard_from=events[-1].breakpoint if is_hard and reach == np.inf else None,
        notes=tuple(notes),
        _knots=frozen(np.append(0 * t[0], C)),
        _rows=frozen(np.vstack([0 * a[0], a[knots] * C[:, None]])),
        _inside=frozen((places == INSIDE).sum(axis=1)),
        _slope=frozen(a[-1] * int(not is_hard)),
    )


def curves_of(path: SVMPath) -> Curves:
    """The path in floats, for drawing and counting."""
    C, alpha, slope = (part.astype(float) for part in (path._knots, path._rows, path._slope))
    return Curves(path.svm, C, alpha, slope, path._inside, float(path.up_to))


def _in_fractions(svm: SVM, end: Any, clock: Clock) -> tuple[Trace, int]:
    box = dual_box(rational_svm(svm), clock)
    K = box.M.integers[:-1, :-1] * svm.y.astype(int)
    spreads = (K.max(axis=1) - K.min(axis=1)) * Fraction(1, box.M.denominator)
    line = _line(replace(box, q=box.q * ZERO), box.q, svm.y, spreads)
    found = trace_exactly(line, lambda t, _: 0 < t < 1 / end, clock)
    if not found.is_right.all():
        raise SolverError("The exact path failed its own check. Use sweep_C.")
    return found, len(found.violation)


def _in_floats(svm: SVM, end: float) -> tuple[Trace, int]:
    """The trace, and how many of its pieces have every yf right to within the tolerance."""
    y, m, space = svm.y, len(svm.y), space_of(svm)
    require_size(m, MAX_UNKNOWNS, "points", "Use sweep_C with backend='smo', or fewer points")
    require_convex(svm)
    if isinstance(space, FeatureSpace):
        K = gram = space.centred @ space.centred.T
    else:
        K = centred(gram := gram_matrix(svm.kernel, svm.X))
    size = K.trace() / m if K.trace() > 0 else 1.0
    M = np.zeros((m + 1, m + 1))
    M[:m, :m], M[m, :m], M[:m, m] = K * np.outer(y, y / size), y, y
    low, high = np.append(np.zeros(m), -np.inf), np.append(svm.C, np.inf)
    slope = np.append(np.full(m, -1 / size), 0)
    line = _line(Box(M, np.zeros(m + 1), low, high, m), slope, y, np.ptp(K, axis=1))
    # A yf is a sum of terms αK, so its rounding reaches the tolerance at about t = least·Σa.
    least = 4 * EPS * abs(gram.diagonal()).mean() / DEFAULT_TOL
    found = trace(line, lambda t, z: t * end < 1 - 4 * TIE or t < least * z[:m].sum())
    t = np.where(found.t[1:] > 0, found.t[1:], found.t[:-1])
    is_right = found.is_right & (found.violation <= DEFAULT_TOL * t / size)  # w is (yf − 1)·t/size
    return found, int(np.append(is_right, False).argmin())


def _line(box: Box, slope: np.ndarray, y: np.ndarray, spreads: np.ndarray) -> Line:
    """A start before the first breakpoint. `spreads` holds the range of each row of K.

    For t ≥ Σuᵢ·spreadᵢ, f varies by at most 1 among the points, so one class lies wholly inside the
    margin. The lighter class then has a = u, the other has as much in all, and a stands still.
    """
    u = box.high[:-1]
    heavy = np.flatnonzero((y > 0) == (u[y > 0].sum() > u[y < 0].sum()))
    total, z = np.delete(u, heavy).sum(), np.append(u, 0 * u[0])
    z[heavy] = np.minimum(np.maximum(total - (u[heavy].cumsum() - u[heavy]), z[-1]), u[heavy])
    basic = np.zeros(len(z), bool)
    basic[[heavy[z[heavy] > 0][-1], -1]] = True
    return Line(box, slope, u @ spreads or u.min(), z, basic)


def _places(found: Trace, y: np.ndarray) -> np.ndarray:
    """Where each point is on each piece, with b in the middle of its interval."""
    at_zero, at_C = found.at_low[:, :-1], found.at_high[:, :-1]
    on = found.is_tight[:, :-1] | ~(at_zero | at_C)
    # If every point on the margin lets b rise, or every one lets it fall, the margin is empty.
    may_rise = (at_zero & (y > 0)) | (at_C & (y < 0))
    may_fall = (at_zero & (y < 0)) | (at_C & (y > 0))
    on &= ((on & ~may_rise).any(axis=1) & (on & ~may_fall).any(axis=1))[:, None]
    return (at_zero.astype(np.int8) - at_C) * ~on
