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
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.parametric import ParametricBox, Trace
from svmqp.arrays import (
    NumberLike,
    ReadOnly,
    as_fraction,
    as_fractions,
    as_number,
    as_positive,
    frozen,
)
from svmqp.backends.attempts import certified
from svmqp.display.progress import progress
from svmqp.display.table import Table
from svmqp.errors import InputError, SolverError
from svmqp.exact.clock import Clock
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.kernels import Linear
from svmqp.kernels.mercer import centred, gram_matrix
from svmqp.kernels.spaces import FeatureSpace
from svmqp.linalg import EPS
from svmqp.problems.gram import is_rational
from svmqp.problems.values import multipliers_of, prices_of
from svmqp.solving.exact_svm import dual_box, proved
from svmqp.solving.path.events import Event, event_table, events_of, is_small, require_size, written
from svmqp.solving.path.result import Path, Piece, Snapshot
from svmqp.solving.path.segments import pieces_of, traced
from svmqp.solving.path.svm_curves import Curves
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.polish import polished
from svmqp.svm.problem import SVM, as_given, require_convex, require_svm, space_of, with_C
from svmqp.svm.rational import rational_svm
from svmqp.tolerances import DEFAULT_TOL, TIE

MAX_POINTS = 2_500

INSIDE, ON, OUTSIDE = -1, 0, 1
_PLACES = {INSIDE: "inside", ON: "margin", OUTSIDE: "outside"}


@dataclass(frozen=True, eq=False)
class DualPath(ReadOnly):
    """α is `rows` at the `knots`, linear between them, and has this `slope` after the last.

    `places` says where each point is, from each knot on. It holds as far as `up_to`.
    """

    svm: SVM
    knots: np.ndarray
    rows: np.ndarray
    slope: np.ndarray
    places: np.ndarray
    up_to: Any
    advice: str  # for a C past the end

    @property
    def exact(self) -> bool:
        return self.rows.dtype == object

    def alpha(self, C: Any) -> np.ndarray:
        """The multipliers at one C."""
        knots, rows, k = self.knots, self.rows, np.searchsorted(self.knots, C, side="right") - 1
        if k == len(knots) - 1:
            return rows[k] + (C - knots[k]) * self.slope
        return rows[k] + (C - knots[k]) / (knots[k + 1] - knots[k]) * (rows[k + 1] - rows[k])

    def answer(self, C: Any) -> Any:
        """The checked `Model` at this C, or the `ExactSolution`."""
        svm = with_C(self.svm, C)
        C = as_fraction(C) if self.exact else as_positive(C, "C")
        if self.up_to < C:
            raise InputError(
                f"C = {written(C)} is past the end of this path, at {written(self.up_to)}. "
                + self.advice
            )
        alpha = self.alpha(C)
        if self.exact:
            return proved(rational_svm(svm), tuple(alpha))
        alpha = np.where(alpha >= svm.C * (1 - 16 * EPS), svm.C, alpha)
        report = judge(evaluate(svm, alpha), DEFAULT_TOL)
        raw = Model(report=report, form="dual", backend="the path over C", status="optimal")
        model = polished(raw, space_of(svm), DEFAULT_TOL)
        return certified(model, model, True, "Try scaling the features, or a smaller C")

    def snapshot(self, k: int, C: Any) -> Snapshot:
        """All the unknowns at a C of piece k. b goes straight from one end of it to the other."""
        svm, y, places = self.svm, self._y, self.places[k]
        start = self.knots[k]
        end = self.knots[k + 1] if k + 1 < len(self.knots) else 2 * start + 1
        b = self._b(k, start) + (C - start) / (end - start) * (self._b(k, end) - self._b(k, start))
        alpha = self.alpha(C)
        g = self._K @ (y * alpha)
        unknowns = {"b": b, "xi": np.where(places == INSIDE, 1 - y * (g + b), 0), "alpha": alpha}
        if isinstance(svm.kernel, Linear):
            unknowns = {"w": (y * alpha) @ self._numbers(as_given(svm)[0]), **unknowns}
        unit = with_C(svm, 1)
        mu = np.where(places == INSIDE, 0, C * self._numbers(as_given(unit)[1]) - alpha)
        multipliers = multipliers_of(unit, unknowns | {"mu": mu})
        margin, slack = (np.array(row.block.names()) for row in unit.rows)
        active = (*margin[places != OUTSIDE].tolist(), *slack[places != INSIDE].tolist())
        objective = alpha.sum() - (y * alpha) @ g / 2
        prices = prices_of(unit, multipliers, self.exact)
        return Snapshot(unknowns, multipliers, prices, objective, active)

    def _b(self, k: int, C: Any) -> Any:
        """The middle of the offsets that keep each point in its place of piece k."""
        t, side = self._y - self._K @ (self._y * self.alpha(C)), self.places[k] * self._y
        return (t[side >= 0].max() + t[side <= 0].min()) / 2

    def _numbers(self, given: np.ndarray) -> np.ndarray:
        return as_fractions(given) if self.exact else given.astype(float)

    @cached_property
    def _y(self) -> np.ndarray:
        return self._numbers(self.svm.y)

    @cached_property
    def _K(self) -> np.ndarray:
        if not self.exact:
            return gram_matrix(self.svm.kernel, self.svm.X)
        K: Scaled = rational_svm(self.svm).K
        return (K.integers + ZERO) / K.denominator


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class SVMPath(Path):
    """The optimum of `svm` for each C from 0 to `up_to`, which is inf if no breakpoint is left.

    A breakpoint is a C at which some point changes between yf < 1 ("inside"), yf = 1 ("margin")
    and yf > 1 ("outside"), and each has one of the `events`. From `hard_from` on, the soft margin
    is the hard one. It is None if the path does not get there.
    """

    svm: SVM
    events: tuple[Event, ...]
    up_to: Any
    hard_from: Any
    notes: tuple[str, ...]
    _dual: DualPath

    @property
    def breakpoints(self) -> Any:
        """The values of C at which a point changes its place, in rising order."""
        return self._given([event.breakpoint for event in self.events])

    @property
    def alpha(self) -> Any:
        """The multipliers, with a row for each breakpoint. They are linear in C in between."""
        return self._given(self._dual.rows[1 : len(self.events) + 1])

    def at(self, C: float | Fraction) -> Any:
        """The checked `Model` at this `C`, or the `ExactSolution` if the path is exact.

        >>> from svmqp import soft_margin
        >>> path_C(soft_margin([-1, 1], [-1, 1])).at(0.25).w
        array([0.5])
        """
        return self._answer(C)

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
        table = [event_table(self.events, "C", "point")] if self.events else []
        if self.exact and len(self.svm.y) <= 6:
            formulas = self.table()  # the events have said which rows are active
            table.append(Table(formulas.columns[:-1], tuple(row[:-1] for row in formulas.rows)))
        return [f"{head}: {self._count()}", *table, *ending, *self.svm.remarks, *self.notes]


def path_C(
    svm: SVM, up_to: NumberLike | None = None, exact: bool | None = False, *, time_limit: float = 60
) -> SVMPath:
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
    if exact is None:
        exact = is_rational(svm.kernel) and len(svm.y) <= 30 and is_small([svm.X, svm.C])
    if up_to is None or as_number(up_to, "up_to") == np.inf:
        end: Any = np.inf
    else:
        end = as_positive(up_to, "up_to")
        end = as_fraction(up_to) if exact else end
    with progress("Following the path over C"):
        unit = with_C(svm, 1)
        found, pieces = (_in_fractions if exact else _in_floats)(
            unit, end, Clock(time_limit if exact else np.inf)
        )
    if pieces == 0:
        raise SolverError("float64 cannot start this path. Scale the features, or use exact=True.")
    t, a = found.t[: pieces + 1], found.z[: pieces + 1, :-1]
    corners, places = _changes(found, _places(found, svm.y)[:pieces])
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
    dual = DualPath(
        svm,
        knots=frozen(np.append(0 * t[0], C)),
        rows=frozen(np.vstack([0 * a[0], a[knots] * C[:, None]])),
        slope=frozen(0 * a[-1] if is_hard else a[-1]),
        places=frozen(places),
        up_to=reach,
        advice="Use svmqp.fit there." if notes else "Give path_C a larger up_to.",
    )
    ends = enumerate(pairwise([*dual.knots[: count + 1].tolist(), reach]))
    return SVMPath(
        problem=svm,
        parameter="C",
        exact=bool(exact),
        pieces=tuple(
            Piece(a, b, "optimal", "C", partial(dual.snapshot, k)) for k, (a, b) in ends if a < b
        ),
        value=None if svm.is_hard else float(svm.C.min()),
        _answer=dual.answer,
        svm=svm,
        events=events,
        up_to=reach,
        hard_from=events[-1].breakpoint if is_hard and reach == np.inf else None,
        notes=tuple(notes),
        _dual=dual,
    )


def curves_of(path: SVMPath) -> Curves:
    """The path in floats, for drawing and counting."""
    dual = path._dual
    C, alpha, slope = (part.astype(float) for part in (dual.knots, dual.rows, dual.slope))
    return Curves(path.svm, C, alpha, slope, (dual.places == INSIDE).sum(axis=1), float(path.up_to))


def _changes(found: Trace, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The corners at which a row of `places` differs from the last, and the rows between them."""
    pieces = pieces_of(found._replace(t=found.t[: len(places) + 1]))
    places = places[pieces]
    new = np.flatnonzero((places[1:] != places[:-1]).any(axis=1)) + 1
    return pieces[new], np.concatenate([places[:1], places[new]])


def _in_fractions(svm: SVM, end: Any, clock: Clock) -> tuple[Trace, int]:
    box = dual_box(rational_svm(svm), clock)
    K = box.M.integers[:-1, :-1] * svm.y.astype(int)
    spreads = (K.max(axis=1) - K.min(axis=1)) * Fraction(1, box.M.denominator)
    line = _line(replace(box, q=box.q * ZERO), box.q, svm.y, spreads)
    found = traced(line, lambda t, _: 0 < t < 1 / end, clock)
    if not found.is_right.all():
        raise SolverError("The exact path failed its own check. Use sweep_C.")
    return found, len(found.violation)


def _in_floats(svm: SVM, end: float, clock: Clock) -> tuple[Trace, int]:
    """The trace, and how many of its pieces have every yf right to within the tolerance."""
    y, m, space = svm.y, len(svm.y), space_of(svm)
    require_size(m, MAX_POINTS, "points", "Use sweep_C with backend='smo', or fewer points")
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
    found = traced(line, lambda t, z: t * end < 1 - 4 * TIE or t < least * z[:m].sum(), clock)
    t = np.where(found.t[1:] > 0, found.t[1:], found.t[:-1])
    is_right = found.is_right & (found.violation <= DEFAULT_TOL * t / size)  # w is (yf − 1)·t/size
    return found, int(np.append(is_right, False).argmin())


def _line(box: Box, slope: np.ndarray, y: np.ndarray, spreads: np.ndarray) -> ParametricBox:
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
    return ParametricBox(box, slope, u @ spreads or u.min(), z, basic)


def _places(found: Trace, y: np.ndarray) -> np.ndarray:
    """Where each point is on each piece, with b in the middle of its interval."""
    at_zero, at_C = found.at_low[:, :-1], found.at_high[:, :-1]
    on = found.is_tight[:, :-1] | ~(at_zero | at_C)
    # If every point on the margin lets b rise, or every one lets it fall, the margin is empty.
    may_rise = (at_zero & (y > 0)) | (at_C & (y < 0))
    may_fall = (at_zero & (y < 0)) | (at_C & (y > 0))
    on &= ((on & ~may_rise).any(axis=1) & (on & ~may_fall).any(axis=1))[:, None]
    return (at_zero.astype(np.int8) - at_C) * ~on
