"""The optimum of a parametric QP as straight segments, from one end of its range to the other.

The values of t that have an optimum form one interval: where both the primal and the dual are
feasible. From a t₀ inside it, the parametric active-set method walks to each end. An end at
infinity is brought near by t = t₀ + (1 − s)/s: since every bound is 0, the optimum times s solves
the QP whose q is s·q(t₀) + (1 − s)·slope, and s falls from 1 to 0.

Best (1996), "An algorithm for the solution of the parametric quadratic programming problem".
"""

from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.active_set.box import Box
from svmqp.active_set.parametric import Enough, ParametricBox, Trace, first_guess, trace
from svmqp.active_set.walk import NoSolution
from svmqp.errors import SolverError
from svmqp.exact.clock import Clock
from svmqp.exact.kkt_point import NoKKTPoint, feasibility, kkt_point
from svmqp.exact.parametric import trace_exactly
from svmqp.exact.scaled import ZERO, Scaled
from svmqp.kernels.threads import serial_blas
from svmqp.tolerances import LP_TOL, NEGLIGIBLE, SOLVE_ROUNDING, TIE

# The ends of a range of t, or None if it is empty.
Interval = tuple[Any, Any] | None


@dataclass(frozen=True)
class Segment:
    """From `start` to `end`, z is the line through two `points` (t, z).

    Two masks say which entries of z stay at 0 there, and which of the residuals w do.
    """

    start: Any
    end: Any
    points: tuple[tuple[Any, np.ndarray], tuple[Any, np.ndarray]]
    at_zero: np.ndarray
    is_tight: np.ndarray

    def at(self, t: Any) -> np.ndarray:
        """z for one value of t."""
        (a, first), (b, second) = self.points
        if abs(b - t) < abs(a - t):  # the nearer point gives more digits
            (b, second), (a, first) = self.points
        return first if t == a else first + (t - a) / (b - a) * (second - first)

    @property
    def slope(self) -> np.ndarray:
        """dz/dt."""
        (a, first), (b, second) = self.points
        return (second - first) / (b - a)


def traced(line: ParametricBox, enough: Enough, clock: Clock) -> Trace:
    """The corners of a line of QPs, in the arithmetic of its numbers."""
    if line.box.q.dtype != object:
        with serial_blas():  # a pivot is too short to share among threads
            return trace(line, lambda t, z: clock.check() or enough(t, z))  # type: ignore[func-returns-value]
    if not isinstance(line.box.M, Scaled):
        line = replace(line, box=replace(line.box, M=Scaled.of(line.box.M, "the path's matrix")))
    return trace_exactly(line, enough, clock)


def segments_of(
    box: Box, slope: np.ndarray, low: Any, feasible: Interval, clock: Clock
) -> tuple[list[Segment], Interval]:
    """The segments for t ≥ `low`, and the range where it is `feasible`, unless that is given."""
    is_row = np.arange(len(slope)) >= box.n
    if feasible is None:
        feasible = (low, np.inf)
        if slope[is_row].any():
            feasible = _feasible_range(box, slope, is_row, feasible, clock)
    if feasible is None:
        return [], None
    with suppress(SolverError):  # most problems have an optimum wherever they are feasible
        return _followed(box, slope, feasible[0], feasible[1], clock), feasible
    clock.check()
    feasible = _feasible_range(box, slope, is_row, feasible, clock)
    solvable = feasible and _feasible_range(box, slope, ~is_row, feasible, clock)
    return (_followed(box, slope, *solvable, clock) if solvable else []), feasible


def _feasible_range(
    box: Box, slope: np.ndarray, part: np.ndarray, within: Any, clock: Clock
) -> Interval:
    """The t for which some z gives this `part` of w = Nz + q + t·slope its right signs."""
    used = np.flatnonzero((box.M[part] != 0).any(axis=0))
    signs = np.where(np.arange(len(slope)) < box.n, 1, -1)[part]
    rows = -np.column_stack([box.M[part][:, used] * signs[:, None], slope[part]])
    is_equality, q = box.low[part] != 0, box.q[part]
    low, high = np.append(box.low[used], within[0]), np.append(box.high[used], within[1])
    program = (rows[~is_equality], q[~is_equality], rows[is_equality], q[is_equality], low, high)
    least = _least_last(1, *program, clock)
    return None if least is None else (least, -_least_last(-1, *program, clock))


def _least_last(
    sign: int, G: Any, h: Any, A: Any, k: Any, low: Any, high: Any, clock: Clock
) -> Any:
    """The least of `sign` times the last unknown, or −inf, or None if no point is feasible."""
    cost = np.append(np.zeros(len(low) - 1, h.dtype), sign)
    if h.dtype != object:
        from scipy.optimize import linprog  # slow to import

        size = abs(np.vstack([G, A])).max(axis=1, initial=0)
        unit = np.where(size > 0, size, 1)[:, None]
        G, A = np.split(np.column_stack([np.vstack([G, A]), np.append(h, k)]) / unit, [len(h)])
        options = {"presolve": False, "primal_feasibility_tolerance": LP_TOL}
        found = linprog(
            cost,
            G[:, :-1],
            G[:, -1],
            A[:, :-1],
            A[:, -1],
            np.column_stack([low, high]),
            options=options,
        )
        if found.status not in (0, 2, 3):
            raise _failure()
        return {0: found.fun, 2: None, 3: -np.inf}[found.status]
    unit = np.eye(len(low), dtype=object)
    G = np.vstack([G, -unit[low > -np.inf], unit[high < np.inf]])
    M = feasibility(G, np.concatenate([h, -low[low > -np.inf], high[high < np.inf]]), A, k)
    try:
        kkt_point(M, clock)
        return sign * kkt_point(M._replace(c=cost + ZERO), clock)[len(low) - 1]
    except NoKKTPoint as end:
        return -np.inf if end.is_primal else None


def _followed(box: Box, slope: np.ndarray, low: Any, high: Any, clock: Clock) -> list[Segment]:
    one = ZERO + 1 if box.q.dtype == object else 1.0
    ends = [end * one for end in (low, high) if abs(end) < np.inf]
    middle = sum(ends, 0 * one) / max(len(ends), 1)
    # A step of t that outweighs the rest of q, after which little happens any more.
    scale = 2 * one * (abs(box.q + middle * slope).max() or one) / (abs(slope).max() or one)
    if low == high:
        found = _checked(replace(box, q=box.q + low * slope), 0 * slope, one, clock)
        points = ((low, found.z[0]), (low + 1, found.z[0]))
        return [Segment(low, high, points, found.at_low[0], found.is_tight[0])]
    anchor = middle + scale * (int(high == np.inf) - int(low == -np.inf))
    near, far = (high, low) if low == -np.inf else (low, high)
    first = _half(box, slope, anchor, near, scale, clock)
    if abs(far) == np.inf and _goes_on(box, slope, first[0], 1 if far > 0 else -1):
        first[0], second = replace(first[0], **{"end" if far > 0 else "start": far}), []
    else:
        second = _half(box, slope, anchor, far, scale, clock)
    rising = [*second[::-1], *first] if low == -np.inf else [*first[::-1], *second]
    merged = rising[:1]
    for segment in rising[1:]:
        if joined := _joined(merged[-1], segment):
            merged[-1] = joined
        else:
            merged.append(segment)
    return merged


def _goes_on(box: Box, slope: np.ndarray, segment: Segment, way: int) -> bool:
    """The ratio test: whether no z and no w ever falls to 0 if the segment goes on this `way`."""
    (a, first), (b, second) = segment.points
    signs, dz = np.where(np.arange(len(slope)) < box.n, 1, -1), segment.slope
    rates, noise = way * np.where(segment.at_zero, signs * (box.M @ dz) + slope, dz), 0
    if dz.dtype != object:
        size = SOLVE_ROUNDING * (abs(first) + abs(second)) / (b - a)
        noise = np.where(segment.at_zero, abs(box.M) @ size, size)
    return bool(np.all((rates >= -noise) | (box.low != 0)))


def _half(
    box: Box, slope: np.ndarray, anchor: Any, end: Any, scale: Any, clock: Clock
) -> list[Segment]:
    """The segments on the way from `anchor` to `end`."""
    way, is_ray = 1 if end > anchor else -1, abs(end) == np.inf
    if is_ray:
        far = way * scale * slope
        found = _checked(replace(box, q=far), box.q + anchor * slope - far, scale / scale, clock)
    else:
        found = _checked(
            replace(box, q=box.q + end * slope), -way * slope, abs(end - anchor), clock
        )
    t, segments = found.t.tolist(), []
    starts, ends = (np.where(found.at_low, 0, z) for z in (found.z[:-1], found.z[1:]))
    for k in pieces_of(found).tolist():
        a, b, first, second = t[k], t[k + 1], starts[k], ends[k]
        if is_ray:
            a, first = anchor + way * scale * (1 - a) / a, first / a
            b, second = (
                (anchor + way * scale * (1 - b) / b, second / b) if b else (end, first + second)
            )
        else:
            a, b = end - way * a, end - way * b
        near, away = (a, first), (a + way * scale if abs(b) == np.inf else b, second)
        points = (near, away) if way > 0 else (away, near)
        segments.append(Segment(min(a, b), max(a, b), points, found.at_low[k], found.is_tight[k]))
    return segments


def pieces_of(found: Trace) -> np.ndarray:
    """Which pieces have a length. The walk needs the others to get through a tie."""
    t = found.t
    return np.flatnonzero(t[1:] < (t[:-1] if t.dtype == object else t[:-1] * (1 - TIE)))


def _joined(left: Segment, right: Segment) -> Segment | None:
    """One segment for both, if a straight line from end to end is optimal too.

    That is so if each pair (zᵢ, wᵢ) has a member that is 0 on both. It removes the corners at which
    the walk only changed from one optimum to another.
    """
    at_zero, is_tight = left.at_zero & right.at_zero, left.is_tight & right.is_tight
    if not (at_zero | is_tight).all():
        return None
    (a, first), (b, second) = left.points[0], right.points[1]
    if left.start == -np.inf and right.end == np.inf:
        noise = 0 if first.dtype == object else NEGLIGIBLE * abs(left.slope).max()
        if (abs(left.slope - right.slope) > noise).any():
            return None
    if left.start == -np.inf:
        b, second = (b, second) if right.end < np.inf else left.points[1]
        first = second + (a - b) * left.slope
    elif right.end == np.inf:
        second = first + (b - a) * right.slope
    return Segment(left.start, right.end, ((a, first), (b, second)), at_zero, is_tight)


def _checked(box: Box, slope: np.ndarray, start: Any, clock: Clock) -> Trace:
    """The trace from `start` to 0, whose KKT conditions were computed afresh at each corner."""
    try:
        with serial_blas():
            line = ParametricBox(box, slope, start, *first_guess(box, box.q + start * slope))
            found = traced(line, lambda *_: False, clock)
    except NoSolution:
        raise _failure() from None
    if len(found.t) < 2 or found.t[-1] > 0 or not found.is_right.all():
        raise _failure()
    return found


def _failure() -> SolverError:
    return SolverError(
        "This path failed its check, as it can where columns are nearly dependent. Scale the data, "
        "use exact=True, or solve the problem at each value."
    )
