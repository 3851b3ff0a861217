"""Steps of the active-set method. An iterate is x, with or without its working set."""

import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, combinations, islice
from typing import Any, NamedTuple

import numpy as np

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.exact.scaled import shown
from svmqp.exact.solve import require_convex
from svmqp.grading import typed
from svmqp.grading.steps.iterates import (
    MOST_STATES,
    StepVerdict,
    WrittenIterate,
    point_text,
    require_hand_size,
)
from svmqp.qp.problem import QP, exact_matrices
from svmqp.train.active_set import ActiveSetStep
from svmqp.train.active_set.arithmetic import InFractions
from svmqp.train.active_set.steps import direction
from svmqp.train.pair_rules import rule_name

Rows = tuple[int, ...]

_WORKING_SET = re.compile(r"(?i)[,;\s]*(?:with\s+)?\b(?:W_?\d*|working set)\s*[=:]\s*(?=[{∅\[ne])")


class PointAndSets(NamedTuple):
    """A point, and each working set that the student may have there."""

    x: np.ndarray
    sets: frozenset[Rows]


class ActiveSetSteps:
    """The state is a `PointAndSets`. `rule` says which negative multiplier leaves."""

    title = "Steps of the active-set method"

    def __init__(self, qp: QP, rule: str | None) -> None:
        require_hand_size(qp)
        self.qp, self.M = qp, exact_matrices(qp)
        self.arithmetic = InFractions(self.M)
        require_convex(self.M, self.arithmetic.clock)
        self.rule = None if rule is None else rule_name(rule)
        if self.rule not in (None, "most-negative", "bland"):
            raise InputError(f"rule={rule!r} is unknown. Choose 'most-negative' or 'bland'.")

    def read(self, value: Any, name: str) -> tuple[tuple[WrittenIterate, Rows | None], str]:
        """x with its working set or None, and how they are shown."""
        rows: Any = None
        if isinstance(value, ActiveSetStep):
            value, rows = value.x, [i + 1 for i in value.working_set]
        elif isinstance(value, Mapping):
            if "x" not in value or not set(value) <= {"x", "working_set", "W"}:
                raise InputError(f"{name} has the keys {list(value)}. Give 'x' and 'working_set'.")
            value, rows = value["x"], value.get("working_set", value.get("W"))
        elif isinstance(value, str) and len(pieces := _WORKING_SET.split(value)) == 2:
            value, rows = pieces
        elif _is_pair(value):
            value, rows = value
        x = WrittenIterate.read(value, name).vector(name, len(self.qp.c), "one for each variable")
        text = f"x = {point_text(x.fractions())}"
        if rows is None:
            return (x, None), text
        numbers = sorted(
            typed.members(rows, f"The working set of {name.lower()}", self.qp.inequality_names)
        )
        if not set(numbers) <= set(range(1, len(self.qp.h) + 1)):
            raise InputError(
                f"The working set of {name.lower()} names an inequality that does not exist. "
                f"They are numbered from 1 to {len(self.qp.h)}."
            )
        W = tuple(i - 1 for i in numbers)
        return (x, W), f"{text}, W = {_set_text(W)}"

    def start(self, iterate: tuple[WrittenIterate, Rows | None]) -> StepVerdict:
        """Any feasible point will do, with any independent rows that are active there."""
        x, W = iterate[0].fractions(), iterate[1]
        place = self._place(x, W)
        if broken := self._broken(x):
            return StepVerdict(place, "wrong", f"It violates {broken}.", "infeasible_start")
        if W is not None and not (set(W) <= set(self._active(x)) and self._is_independent(W)):
            reason = "A working set holds only rows that are active at x, and independent."
            return StepVerdict(place, "wrong", reason, "working_set")
        return StepVerdict(place, reason="It is feasible.")

    def step(self, place: PointAndSets, iterate: tuple[WrittenIterate, Rows | None]) -> StepVerdict:
        """A step may change the working set several times, and moves x at most once."""
        written, W = iterate
        x, sets = place.x, self._closure(place.x, place.sets)
        moves = [move for rows in sorted(sets) for move in self._moves(x, rows)]
        if self._is_optimal(place):
            moves += [(x, rows) for rows in sets]
        fitting = [(point, rows) for point, rows in moves if written.fits(point)]
        if fitting:
            point = min((p for p, _ in fitting), key=lambda p: abs(p - written.values).max())
            reached = {rows for p, rows in fitting if np.array_equal(p, point)}
            if W is None or W in self._closure(point, reached):
                return StepVerdict(PointAndSets(point, frozenset(reached if W is None else [W])))
            mistake, reason = self._about_set(place, point, W, min(reached))
            return StepVerdict(PointAndSets(point, frozenset([W])), "wrong", reason, mistake)
        point = written.fractions()
        if written.fits(x) and W is not None:
            mistake, reason = "working_set", "A row leaves only when the direction p is 0."
        else:
            mistake, reason = self._about_point(x, sets, written)
        if len(ends := {point_text(p) for p, _ in moves if not np.array_equal(p, x)}) == 1:
            reason += f" The step ends at {ends.pop()}."
        return StepVerdict(self._place(point, W), "wrong", reason, mistake)

    def point(self, place: PointAndSets) -> np.ndarray:
        """x."""
        return place.x

    def ending(self, place: PointAndSets) -> str:
        """The word "optimal" or "unbounded", if the method ends here."""
        if self._is_optimal(place):
            return "optimal"
        lines = (self._direction(place.x, W) for W in self._closure(place.x, place.sets))
        is_endless = any(end == np.inf and not self._reach(place.x, p) for p, end in lines)
        return "unbounded" if is_endless else ""

    def _is_optimal(self, place: PointAndSets) -> bool:
        x = place.x
        resting = (W for W in self._closure(x, place.sets) if not self._direction(x, W)[0].any())
        return not self._broken(x) and any(
            min(self._multipliers(x, W).values(), default=0) >= 0 for W in resting
        )

    def _moves(self, x: np.ndarray, W: Rows) -> Iterator[tuple[np.ndarray, Rows]]:
        """Each x and W that one iteration may lead to."""
        p, longest = self._direction(x, W)
        if not p.any():
            negative = {i: lam for i, lam in self._multipliers(x, W).items() if lam < 0}
            for i, lam in negative.items():
                is_chosen = {
                    "bland": i == min(negative),
                    "most-negative": lam == min(negative.values()),
                }
                if is_chosen.get(self.rule or "", True):
                    yield x, tuple(j for j in W if j != i)
            return
        reach = self._reach(x, p)
        if (length := min([longest, *reach.values()])) == np.inf:
            return
        if length == longest:
            yield x + length * p, W
        yield from ((x + length * p, tuple(sorted([*W, i]))) for i in reach if reach[i] == length)

    def _closure(self, x: np.ndarray, sets: Iterable[Rows]) -> set[Rows]:
        """These working sets, and those that they lead to while x stays where it is."""
        found = list(sets)
        for W in islice(found, MOST_STATES):
            same = (rows for point, rows in self._moves(x, W) if np.array_equal(point, x))
            found += [rows for rows in same if rows not in found]
        return set(found)

    def _about_point(
        self, x: np.ndarray, sets: set[Rows], written: WrittenIterate
    ) -> tuple[str, str]:
        broken = self._broken(written.fractions())
        for W in sorted(sets):
            p, _ = self._direction(x, W)
            i = abs(p).argmax()
            if p.any() and written.fits(x + p * ((written.fractions() - x)[i] / p[i])):
                if broken:
                    return (
                        "blocking_row",
                        f"The direction is right, but the step violates {broken}.",
                    )
                if not written.fits(x):
                    return "step_length", "The direction is right, but the step's length is not."
        if broken:
            return "", f"The point violates {broken}."
        if written.fits(x):
            return "", "The direction p is not 0 here, so x must move."
        if (
            self.rule
            and ActiveSetSteps(self.qp, None)
            .step(PointAndSets(x, frozenset(sets)), (written, None))
            .verdict
            == "right"
        ):
            return "dropped_row", "The rule takes another row out of the working set."
        return (
            "",
            "The point is not in the direction of the best point that the working set allows.",
        )

    def _about_set(
        self, place: PointAndSets, x: np.ndarray, W: Rows, right: Rows
    ) -> tuple[str, str]:
        before = min(place.sets)
        if np.array_equal(x, place.x) and len(left := set(before) - set(W)) == 1:
            i = left.pop()
            if not self._direction(x, before)[0].any():
                lam = self._multipliers(x, before)[i]
                why = "the rule chooses another" if lam < 0 else "only a row with λ < 0 may leave"
                return "dropped_row", f"Row {i + 1} has λ = {shown(lam)}, and {why}."
        return "working_set", f"x is right, but the working set should be {_set_text(right)}."

    def _place(self, x: np.ndarray, W: Rows | None) -> PointAndSets:
        if W is not None:
            return PointAndSets(x, frozenset([W]))
        active = self._active(x)
        subsets = chain(*(combinations(active, size) for size in range(len(x), -1, -1)))
        return PointAndSets(
            x, frozenset(filter(self._is_independent, islice(subsets, MOST_STATES)))
        )

    def _direction(self, x: np.ndarray, W: Rows) -> tuple[np.ndarray, Any]:
        return direction(self.arithmetic, x, self.M.P @ x + self.M.c, self._rows(W))

    def _multipliers(self, x: np.ndarray, W: Rows) -> dict[int, Any]:
        found = self.arithmetic.solve(self._rows(W).T, -(self.M.P @ x + self.M.c))
        return dict(zip(W, found, strict=False))

    def _reach(self, x: np.ndarray, p: np.ndarray) -> dict[int, Any]:
        rates, slacks = self.M.G @ p, self.M.h - self.M.G @ x
        return {i: max(slacks[i], 0) / rate for i, rate in enumerate(rates) if rate > 0}

    def _rows(self, W: Rows) -> np.ndarray:
        return np.vstack([self.M.G[list(W)], self.M.A])

    def _active(self, x: np.ndarray) -> list[int]:
        return np.flatnonzero(self.M.G @ x == self.M.h).tolist()

    def _is_independent(self, W: Rows) -> bool:
        free, left = (self.arithmetic.null_space(self._rows(rows)).shape[1] for rows in ((), W))
        return free - left == len(W)

    def _broken(self, x: np.ndarray) -> str:
        names = self.qp.inequality_names + self.qp.equality_names
        rows = np.flatnonzero(np.append(self.M.G @ x > self.M.h, self.M.A @ x != self.M.k))
        return listing("", [names[i] for i in rows]) if len(rows) else ""


def _is_pair(value: Any) -> bool:
    """Whether the value is x and a working set, and not the two entries of x."""
    if not (isinstance(value, tuple | list) and len(value) == 2):
        return False
    return isinstance(value[1], set | frozenset | tuple | list)


def _set_text(W: Rows) -> str:
    return f"{{{', '.join(str(i + 1) for i in W)}}}"
