"""`Path` and its pieces: the optimum as formulas in the parameter."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from svmqp.arrays import ReadOnly, as_finite, as_fraction, as_number, frozen
from svmqp.display.letters import symbol_of
from svmqp.display.table import Displayed, Table
from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.language import tree
from svmqp.language.from_sympy import text_of, tree_of
from svmqp.language.printing import to_latex
from svmqp.problems.problem import Problem
from svmqp.solving.path.events import written
from svmqp.solving.path.parameter import parabola_through
from svmqp.tolerances import NEGLIGIBLE

if TYPE_CHECKING:
    from sympy import Expr

    Formulas = dict[str, Expr | tuple[Expr, ...]]

# A path prints its formulas if it has at most so many pieces, and at most so many variables.
_MOST_SHOWN = 12


class Snapshot(NamedTuple):
    """The optimum at one value of the parameter, by name, and the inequalities that are active."""

    values: Mapping[str, Any]
    multipliers: Mapping[str, Any]
    prices: Mapping[str, Any]
    objective: Any
    active: tuple[str, ...]


@dataclass(frozen=True, eq=False, repr=False)
class Piece(Displayed):
    """A range of the parameter, from `start` to `end`, on which one set of formulas holds.

    `status` is "optimal", "infeasible" or "unbounded", or "not allowed" where the problem refuses
    such a value. A piece with an optimum includes its ends. Its formulas are SymPy's, in the symbol
    `letter`. Without an optimum they are empty, and `objective` is None.

    >>> from svmqp import theory
    >>> piece = theory.path("min x^2 st low: x >= u", "u").pieces[1]
    >>> print(piece.start, piece.end, piece.values, piece.multipliers, piece.objective)
    0 inf {'x': u} {'low': 2*u} u**2
    """

    start: Any
    end: Any
    status: str
    letter: str
    _snapshot: Callable[[Any], Snapshot] | None = None

    @cached_property
    def values(self) -> "Formulas":
        """Each variable under its name. A vector is a tuple of formulas."""
        return self._lines("values")

    @cached_property
    def multipliers(self) -> "Formulas":
        """The multiplier of each constraint, under the constraint's name."""
        return self._lines("multipliers")

    @cached_property
    def prices(self) -> "Formulas":
        """For each constraint, the change of the optimal value per unit of its right side."""
        return self._lines("prices")

    @cached_property
    def objective(self) -> "Expr | None":
        """The optimal value, which is at most quadratic."""
        if not self._snapshots:
            return None
        return self._polynomial(parabola_through([(t, s.objective) for t, s in self._snapshots]))

    @property
    def active(self) -> tuple[str, ...]:
        """The inequalities that hold with = all along it."""
        return self._snapshots[1][1].active if self._snapshots else ()

    def rate(self, t: Any) -> Any:
        """The derivative of the optimal value at `t`. It is None where the piece is one point."""
        if self.start == self.end:
            return None
        a, b, _ = parabola_through([(at, s.objective) for at, s in self._snapshots])
        return 2 * a * t + b

    def inside(self) -> list[Any]:
        """Three values of the parameter in this piece, in rising order."""
        finite = [end for end in (self.start, self.end) if abs(end) < np.inf] or [Fraction(0)]
        reach = abs(finite[0]) + 1
        low = finite[0] - reach if self.start == -np.inf else self.start
        high = finite[-1] + reach if self.end == np.inf else self.end
        return [low + (high - low) * k / 4 for k in (1, 2, 3)]

    def condition(self) -> str:
        """Its range in symbols, such as "0 ≤ u ≤ 6"."""
        t, start, end = symbol_of(self.letter), written(self.start), written(self.end)
        below, above = ("≤", "≥") if self.status == "optimal" else ("<", ">")
        if self.start == self.end:
            return f"{t} = {start}"
        if self.start == -np.inf:
            return f"every {t}" if self.end == np.inf else f"{t} {below} {end}"
        return (
            f"{t} {above} {start}" if self.end == np.inf else f"{start} {below} {t} {below} {end}"
        )

    def blocks(self) -> Sequence[str | Table]:
        if self.objective is None:
            return [f"For {self.condition()}, the problem is {self.status}."]
        lines = [f"For {self.condition()}, the optimal value is {text_of(self.objective)}."]
        lines.append(_listed(self.values))
        return (
            [*lines, f"Multipliers: {_listed(self.multipliers, ':')}"]
            if self.multipliers
            else lines
        )

    @cached_property
    def _snapshots(self) -> list[tuple[Any, Snapshot]]:
        if self._snapshot is None:
            return []
        if self.start == self.end:  # constant formulas
            return [(self.start + k, self._snapshot(self.start)) for k in range(3)]
        return [(t, self._snapshot(t)) for t in self.inside()]

    def _lines(self, part: str) -> "Formulas":
        if not self._snapshots:
            return {}
        (a, first), _, (b, second) = ((t, getattr(s, part)) for t, s in self._snapshots)
        formulas: Formulas = {}
        for name, value in first.items():
            pairs = zip(np.ravel(value).tolist(), np.ravel(second[name]).tolist(), strict=True)
            slopes = ((u, (v - u) / (b - a)) for u, v in pairs)
            lines = tuple(self._polynomial((slope, u - a * slope)) for u, slope in slopes)
            formulas[name] = lines if np.ndim(value) else lines[0]
        return formulas

    def _polynomial(self, coefficients: Sequence[Any]) -> "Expr":
        import sympy  # slow to import

        reach = max(abs(t) for t, _ in self._snapshots)
        sizes = [abs(a) * reach**k for k, a in enumerate(reversed(coefficients))]
        terms = [
            (sympy.Float(a) if isinstance(a, float) else sympy.Rational(a))
            * sympy.Symbol(self.letter) ** k
            for k, a in enumerate(reversed(coefficients))
            if not isinstance(a, float) or sizes[k] > NEGLIGIBLE * max(sizes)
        ]
        return sympy.Add(*terms)


@dataclass(frozen=True, kw_only=True, eq=False, repr=False)
class Path(Displayed, ReadOnly):
    """The optimum of `problem` for every value of its `parameter`, in `pieces` of rising range.

    The numbers are Fractions if it is `exact`, and else floats. `value` is the parameter's value in
    the problem as it was given, or None. It prints as a distinction of cases.

    >>> from svmqp import theory
    >>> path = theory.path("min x^2 + 2y^2 st x + y >= u; x <= 4", "u")
    >>> print(*path.breakpoints, "|", *(piece.objective for piece in path.pieces), sep="  ")
    0  6  |  0  2*u**2/3  2*u**2 - 16*u + 48
    """

    problem: Problem
    parameter: str
    exact: bool
    pieces: tuple[Piece, ...]
    value: Any = None
    _answer: Callable[[Any], Any]

    @property
    def breakpoints(self) -> Any:
        """Where one piece ends and the next starts: a tuple of Fractions, or an array of floats."""
        return self._given(list(dict.fromkeys(piece.end for piece in self.pieces[:-1])))

    def at(self, value: float | Fraction) -> Any:
        """The checked answer for this `value`, as `fit` or, if it is exact, `solve_exact` gives it.

        Where there is no optimum, it raises the error that those raise.

        >>> from svmqp import theory
        >>> print(theory.path("min x^2 st x >= u", "u").at(3).objective)
        9
        """
        return self._answer(value)

    def piece_at(self, value: float | Fraction) -> Piece:
        """The piece that holds this `value`. At a breakpoint, it is the first with an optimum.

        >>> from svmqp import theory
        >>> theory.path("min x^2 st x >= u", "u").piece_at(3).values
        {'x': u}
        """
        t = as_parameter(value, self.parameter, self.exact)
        holding = [piece for piece in self.pieces if piece.start <= t <= piece.end]
        if not holding:
            ends = f"from {written(self.pieces[0].start)} to {written(self.pieces[-1].end)}"
            raise InputError(
                f"{self.parameter} = {written(t)} is not on this path. It runs {ends}."
            )
        return min(holding, key=lambda piece: piece.status != "optimal")

    def table(self) -> Table:
        """A row for each piece, with its formulas if they are few.

        >>> from svmqp import theory
        >>> theory.path("min x^2 st x >= u", "u").table()["optimal value"]
        ['0', 'u²']
        """
        if len(self.pieces) > _MOST_SHOWN:
            rows = tuple((written(p.start), written(p.end), p.status) for p in self.pieces)
            return Table(("from", "to", "status"), rows)
        return Table(
            ("range", "optimal value", "solution", "active"), tuple(map(_row, self.pieces))
        )

    def to_latex(self) -> str:
        r"""The optimal value as LaTeX's `cases`, without the $ around it.

        >>> from svmqp import theory
        >>> r"\begin{cases}" in theory.path("min x^2 st x >= u", "u").to_latex()
        True
        """
        return to_latex(self.optimal_value())

    def optimal_value(self) -> tree.Piecewise:
        """The same as a syntax tree. An infeasible minimum has the value ∞, and an unbounded −∞.

        >>> from svmqp import theory
        >>> len(theory.path("min x^2 st x >= u", "u").optimal_value().branches)
        2
        """
        branches, worst = [], np.inf if self.problem.sense == "min" else -np.inf
        for piece in self.pieces:
            if piece.status == "not allowed":
                continue
            value = tree.numeral(worst if piece.status == "infeasible" else -worst)
            ends = [
                tree.numeral(end) if abs(end) < np.inf else None for end in (piece.start, piece.end)
            ]
            sides = tuple(side for side in (ends[0], tree.named(piece.letter), ends[1]) if side)
            signs = ("≤" if piece.status == "optimal" else "<",) * (len(sides) - 1)
            conditions = (tree.Comparison(sides, signs),) if signs else ()
            branches.append(
                tree.Branch(
                    value if piece.objective is None else tree_of(piece.objective), conditions
                )
            )
        return tree.Piecewise(tuple(branches))

    def blocks(self) -> Sequence[str | Table]:
        letter = self.pieces[0].letter
        what = letter if letter == self.parameter else f"{letter}, the {self.parameter}"
        head = f"{self.problem.title}, as a function of {what}: {self._count()}"
        return [head, self.table()]

    def _given(self, values: Any) -> Any:
        """Numbers or rows of them, as tuples of Fractions or as a read-only array."""
        if not self.exact:
            return frozen(np.array(values, dtype=float))
        return tuple(tuple(each) if np.ndim(each) else each for each in values)

    def _count(self) -> str:
        count = len(self.breakpoints)
        return "1 breakpoint" if count == 1 else f"{count:,} breakpoints"


def as_parameter(value: Any, name: str, exact: bool) -> Any:
    """One finite number, in the arithmetic of a path."""
    number = float(as_finite(as_number(value, name), name))
    return as_fraction(value) if exact else number


def _row(piece: Piece) -> tuple[str, ...]:
    if piece.objective is None:
        return piece.condition(), piece.status, "", ""
    active = listing("", piece.active) if piece.active else "none"
    return piece.condition(), text_of(piece.objective), _listed(piece.values), active


def _listed(formulas: "Formulas", sign: str = " =") -> str:
    parts = []
    whole = [(symbol_of(n), v) for n, v in formulas.items() if not n.endswith(("_plus", "_minus"))]
    for name, value in whole[:_MOST_SHOWN]:
        if isinstance(value, tuple):
            more = ["…"] if len(value) > _MOST_SHOWN else []
            parts.append(f"{name}{sign} ({', '.join([*map(text_of, value[:_MOST_SHOWN]), *more])})")
        else:
            parts.append(f"{name}{sign} {text_of(value)}")
    return ", ".join([*parts, "…"] if len(formulas) > _MOST_SHOWN else parts)
