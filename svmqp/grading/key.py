"""The answer key of a problem: its quantities, all its optima, and its checker."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from functools import cached_property
from typing import Any, NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from svmqp.errors import InfeasibleError, InputError, SvmqpError, UnboundedError
from svmqp.grading import typed
from svmqp.grading.quantities import Quantities, Quantity, Values
from svmqp.grading.rounding import rounding_interval
from svmqp.labelled import by_labels
from svmqp.problems.problem import Problem
from svmqp.qp.optima import Optima, Varying, varying
from svmqp.qp.report import Report
from svmqp.solving.exact import shown_optimum
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE, ROUNDING

# Vectors whose zeros give a set: the rows that are active, the points that are not support vectors,
# and the points on the margin. A key lists those that it has in `patterns`.
SLACK, COEFFICIENTS, OFF_MARGIN = "slack", "coefficients of w", "distance from the margin"

# Up to this many variables and rows, the key is worked out in fractions.
MAX_EXACT_UNKNOWNS = 120


class GivenNumbers(NamedTuple):
    """What a student gave for the quantity `name`, and which entries were written as decimals."""

    name: str
    values: np.ndarray
    is_decimal: np.ndarray


class Held(NamedTuple):
    """The parts inside an object, such as a fitted SVC. `explain` adds to the report on them."""

    parts: Mapping[str, Any]
    explain: Callable[[Report], Report] = replace
    is_by_hand: bool = True  # whether the mistakes of a hand calculation are worth looking for


class AnswerKey:
    """All that is needed to judge numbers. `svmqp.grading.optima_of` gives one.

    The optima are found on first use, which raises what solving the problem raises. A kind of
    problem brings its `quantities`, its `optima`, its checker `judge` and its known `mistakes`.

    >>> from svmqp import QP
    >>> from svmqp.grading import optima_of
    >>> edge = optima_of(QP(c=[1, 1], G=[[-3, -3]], h=[-1], lb=0))  # x1 + x2 = 1/3
    >>> edge.has(x="(1/4, 1/12)"), edge.has(x=[0.25, 0.083]), edge.has(x=[0.25, 0.08])
    (True, True, False)
    """

    quantities: Quantities
    is_small: bool
    patterns: Mapping[str, int] = {}  # with the length of each

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self._views: WeakKeyDictionary[Optima, dict[str, Varying]] = WeakKeyDictionary()

    # --- What each kind of problem brings ---

    @cached_property
    def optima(self) -> Optima:
        """All optimal z."""
        raise NotImplementedError

    def judge(self, given: Values, tol: float) -> Report:
        """The checker's report on these entries of z. What is left out is filled in."""
        raise NotImplementedError

    def judge_alone(self, given: Values, tol: float) -> Report | None:
        """The same without the help of an optimum, or None if too little is given for that."""
        return None

    def mistakes(self, given: Values, report: Report, tol: float) -> dict[str, str]:
        """A hint for each known mistake that explains a failing report, by name."""
        return {}

    def held_by(self, answer: Any) -> Held:
        """The parts inside a solution."""
        listed = getattr(answer, "values", None)
        values = listed if isinstance(listed, Mapping) and not self.quantities.is_plain else {}
        found = {
            name: values.get(name, getattr(answer, name, None)) for name in self.quantities.own
        }
        if all(value is None for value in found.values()):
            raise InputError(
                f"Cannot check this {type(answer).__name__}. Give a solution or a mapping, or give "
                f"{self.quantities.own[0]}= and the other parts by name."
            )
        return Held({name: np.ravel(value) for name, value in found.items() if value is not None})

    def completed(self, z: np.ndarray) -> np.ndarray:
        """z with the helper variables that belong to its written ones."""
        return z

    def labels(self, quantity: Quantity) -> Any:
        """The user's own labels for the entries of a quantity, such as the columns of X for w."""
        block, _ = self.quantities.blocks.get(quantity.name, (None, None))
        if (points := self.problem.points) is not None:
            return points.columns if block is not None and block.per_feature else points.rows
        if quantity.name == "lam":
            return self.items(SLACK)[0]
        if quantity.name == "nu":
            rows = (row for row, _ in self.quantities.rows.values() if row.sign == "=")
            return [name for row in rows for name in row.block.names()]
        return [item for item in (block and block.items) or () if isinstance(item, str)]

    def items(self, pattern: str) -> tuple[list[str], np.ndarray | None]:
        """What a student may call the items of a set: the names of rows, or the points."""
        if pattern != SLACK:
            return [], None if self.problem.points is None else self.problem.points.X
        rows = (row for row, _ in self.quantities.rows.values() if row.sign != "=")
        return [name for row in rows for name in row.block.names()], None

    def refusal(self, name: str) -> str:
        """Why a name that other problems have cannot be asked of this one, if that needs saying."""
        return ""

    def branches(self, given: Values) -> Iterable[Optima]:
        """The pieces of the optimal set. That of a convex problem is one piece."""
        return [self.optima]

    def all_branches(self) -> list[Optima]:
        """Pieces that together hold every optimum."""
        return [self.optima]

    def evaluated(self, name: str, optima: Optima) -> Varying:
        """A quantity over these optima. One that is a function of z is the same at all of them."""
        quantity = self.quantities[name]
        if quantity.function is None:
            return optima.linear(self.quantities.readout(name))
        value = quantity.function(optima.z)
        return varying(value, abs(value), optima.size)

    def zeros_are_optimal(self, pattern: str, zeros: np.ndarray) -> bool:
        """Whether some optimum has just these entries of a pattern, or of a quantity, at 0."""
        return any(
            o.with_zeros(self.view(pattern, o), zeros) is not None for o in self.branches({})
        )

    @cached_property
    def status(self) -> str:
        """One of "optimal", "infeasible" and "unbounded"."""
        try:
            self.require_optimum()
        except InfeasibleError:
            return "infeasible"
        except UnboundedError:
            return "unbounded"
        return "optimal"

    # --- What is the same for all ---

    @property
    def has_offset(self) -> bool:
        """Whether b is the offset of f(x) = w·x + b, and not just some variable of that name."""
        blocks = {} if self.quantities.is_plain else self.quantities.blocks
        return (
            "b" in blocks and blocks["b"][0].items is None and ("w" in blocks or "alpha" in blocks)
        )

    def has(self, *, decimals: int = 3, **parts: Any) -> bool:
        """Whether one optimum has all these parts.

        A fraction must be exact. A decimal may be rounded or cut to `decimals` places, as long as
        two significant digits are left.
        """
        return self.has_all([self.read(self.quantity(n), v) for n, v in parts.items()], decimals)

    def has_support(self, name: str, entries: Iterable[int]) -> bool:
        """Whether, in some optimum, these entries of a part are not 0 and all the others are.

        `entries` are indices from 0. For "alpha" they are the support vectors, and for "slack" the
        inequalities that are not active.
        """
        name = name if name in self.patterns else self.quantity(name).name
        indices, entries = range(len(self.view(name).centre)), set(entries)
        zeros = np.array([i not in entries for i in indices], dtype=bool)
        return entries <= set(indices) and self.zeros_are_optimal(name, zeros)

    def require_optimum(self) -> Optima:
        """The optima, or the error that says why there are none."""
        return self.optima

    def is_unique(self, name: str) -> bool:
        """Whether all optima agree on a quantity or a pattern."""
        views = [(optima, self.view(name, optima)) for optima in self.branches({})]
        first = views[0][1]
        return all(
            optima.is_fixed(view)
            and np.all(abs(view.centre - first.centre) <= NEGLIGIBLE * first.scale)
            for optima, view in views
        )

    def quantity(self, name: str) -> Quantity:
        """The quantity of this name, or an error with the choices."""
        if (found := self.quantities.find(name)) is None:
            choices = ", ".join(self.quantities.names())
            raise InputError(
                self.refusal(name) or f"This problem has no part {name!r}. Choose from {choices}."
            )
        return found

    def read(self, quantity: Quantity, value: Any) -> GivenNumbers:
        """What was typed for a quantity. Its length says which variant is meant."""
        options = [quantity, *(self.quantities[name] for name in quantity.variants)]
        if quantity.variants and (count := typed.floats(value, quantity.label).size):
            # "0" and "λ1 = 4" fit any length, and then say the least about the sign constraints.
            options.sort(key=lambda option: (option.length != count, option.length))
        errors = {}
        for option in options:
            try:
                return self._read(option, value)
            except InputError as error:
                errors[option.name] = error
        raise errors[quantity.name]

    def has_all(self, readings: Iterable[GivenNumbers], decimals: int) -> bool:
        """Whether one optimum has all these numbers, up to the rounding of those in decimals."""
        middles, widths = {}, {}
        for name, values, written in readings:
            if not np.all(abs(values) < 1e100):
                return False
            middles[name], width = rounding_interval(values, written, decimals)
            noise = np.where(written, DEFAULT_TOL, NEGLIGIBLE) * self.view(name).scale
            widths[name] = width + np.minimum(noise, 10.0**-decimals / 2) * (width < noise)
            widths[name] += 2 * ROUNDING * abs(values)
        return self._best(middles, widths)[0] <= 1

    def view(self, name: str, optima: Optima | None = None) -> Varying:
        """A quantity or a pattern over the optima."""
        optima = optima or self.optima
        if name not in (views := self._views.setdefault(optima, {})):
            views[name] = self.evaluated(name, optima)
        return views[name]

    def nearest(self, given: Values, widths: Values | None = None) -> Callable[[str], np.ndarray]:
        """The optimum with the least error against `given`, as a function from name to value."""
        _, optima, v = self._best(given, widths)
        return lambda name: self.view(name, optima).at(v)

    def nearest_point(self, given: Values) -> np.ndarray:
        """The z of that optimum."""
        _, optima, v = self._best(given)
        return optima.z + optima.moves @ v

    def distance(self, given: Values) -> float:
        """The largest relative error of any entry, against the optimum that makes it least."""
        return self._best(given)[0]

    def model(self, name: str) -> tuple[Any, ...]:
        """A quantity at the optimum that the other functions show, in Fractions where possible."""
        quantity, z = self.quantities[name], self._model
        if quantity.function is not None:
            exact = getattr(self.shown, name, None) if name == "objective" else None
            return (self.view(name).centre.item() if exact is None else exact,)
        R, ends = self.quantities.readout(name), self.quantities.readout(name).indptr
        terms = [
            int(a) * z[j] if a == int(a) else a * z[j]
            for a, j in zip(R.data, R.indices, strict=True)
        ]
        return tuple(sum(terms[ends[i] : ends[i + 1]]) for i in range(quantity.length))

    def model_zeros(self, pattern: str) -> np.ndarray:
        """A mask of the entries of a pattern that are 0 at that optimum."""
        z, own = self._model.astype(float), self.quantities.own
        _, optima, v = self._best({name: self.quantities.readout(name) @ z for name in own})
        return optima.is_zero(self.view(pattern, optima), v)

    @cached_property
    def shown(self) -> Any:
        """The optimum that `solve_exact` shows, or None if there is none or it is too large."""
        is_rational = self.problem.is_convex_qp and not self.problem.is_rounded
        if not is_rational or self.quantities.size > MAX_EXACT_UNKNOWNS:
            return None
        try:
            return shown_optimum(self.problem)
        except SvmqpError:  # such as a kernel whose values are not fractions
            return None

    @cached_property
    def _model(self) -> np.ndarray:
        z = self.optima.z.astype(object)
        if self.shown is not None:
            for name, values in AnswerKey.held_by(self, self.shown).parts.items():
                z[self.quantities.readout(name).indices] = values
        return z

    def _read(self, quantity: Quantity, value: Any) -> GivenNumbers:
        if hasattr(value, "iloc") and value.ndim == 1:  # a pandas Series
            for labels in (self.labels(quantity), quantity.entries()):
                value = by_labels(quantity.label, value, labels)
        names = quantity.entries() if isinstance(value, str) else ()
        is_multiplier = quantity.role in ("lam", "nu")  # one that is not named is 0
        found = typed.entries(
            value, quantity.label, quantity.length, quantity.meaning, names, is_multiplier
        )
        return GivenNumbers(quantity.name, *found)

    def _best(
        self, given: Values, widths: Values | None = None
    ) -> tuple[float, Optima, np.ndarray]:
        found = []
        for optima in self.branches(given):
            views = {name: self.view(name, optima) for name in given}
            targets = [(o, given[n], widths[n] if widths else o.scale) for n, o in views.items()]
            with np.errstate(all="ignore"):
                v = optima.nearest(targets)
                errors = [abs(values - own.at(v)) / width for own, values, width in targets]
            worst = np.concatenate([[0.0], *errors]).max()
            found.append((float(worst) if worst < 1e100 else np.inf, optima, v))
        return min(found, key=lambda each: each[0])
