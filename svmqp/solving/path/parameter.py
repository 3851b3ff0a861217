"""From the name of a number to the QPs that it gives: c, h and k as linear functions of it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import partial
from itertools import islice
from typing import Any

import numpy as np

from svmqp.arrays import as_fraction
from svmqp.display.letters import spelled, symbol_of
from svmqp.errors import InputError, NotConvexError
from svmqp.matrices import Matrices
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import ConvexQP, exact_matrices, float_matrices, given_matrices
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE

# A formula such as |u| or max(u, 100) shows at values as far out as this that it is not linear.
_FAR = 2**20


@dataclass(frozen=True)
class Parameter:
    """A number of a problem. `build` gives the problem in which it has another value.

    `name` is what the user calls it, `letter` stands for it in formulas, and `value` is what it is
    now, or None. Where it is known to be entries of the primal's c, h or k, `entry` is that array's
    name, the indices, and the sign with which it enters. `feasible` is the range in which the
    problem is feasible, if that is known. It starts at the least value that is allowed.
    """

    name: str
    letter: str
    value: Fraction | None
    build: Callable[[Any], Problem]
    entry: tuple[str, Any, int] | None = None
    feasible: tuple[Any, Any] | None = None


@dataclass(frozen=True)
class ParametricQP:
    """The primal for each t ≥ `low`: `base` plus t times `slope` in c, h and k.

    The constant d is the polynomial with the `constants` as coefficients, the highest first.
    """

    base: Matrices
    slope: Matrices
    constants: tuple[Any, ...]
    low: Any

    def at(self, t: Any) -> Matrices:
        """The matrices for one value."""
        moved = {name: getattr(self.base, name) + t * getattr(self.slope, name) for name in "chk"}
        return self.base._replace(**moved, d=np.polyval(self.constants, t))


def parameter_of(problem: Problem, name: str) -> Parameter:
    """A name that the text leaves open, a datum, the right side of a row, or a cost."""
    key, statement = spelled(symbol_of(name)), problem.statement
    key = name if name in problem.arguments else key
    build = partial(_with_argument, problem, key)
    if (
        statement is not None
        and statement.unknowns.get(symbol_of(name)) == ()
        and not problem.lists_every_block
    ):
        return Parameter(name, name, None, build)
    if key in problem.arguments:
        given = problem.arguments[key]
        if np.size(given) != 1 or not isinstance(
            np.ravel(given).tolist()[0], int | float | Fraction
        ):
            raise InputError(
                f"{name} is not one number, so it has no path. Choose a single number."
            )
        is_finite = abs(np.ravel(given)[0]) < np.inf
        value = as_fraction(np.ravel(given)[0]) if is_finite else None
        return Parameter(name, name, value, build)
    entries = dict(entries_of(problem))
    for full in (name, f"right side of {name}", f"cost of {name}"):
        if full in entries:
            array, index, sign = entry = entries[full]
            value = sign * as_fraction(getattr(given_matrices(problem.primal()), array)[index])
            taken = {word for block in problem.variables for word in block.names()}
            letter = next(x for x in ("tuv" if array != "c" else "cuv") + "θ" if x not in taken)
            return Parameter(full, letter, value, partial(_with_entry, problem, entry), entry)
    scalars = [
        key for key, value in problem.arguments.items() if isinstance(value, int | float | Fraction)
    ]
    choices = [*scalars, *islice(entries, 3), *islice(reversed(entries), 1)]
    raise InputError(
        f"This problem has no number named {name!r}. Give the name of a number, a constraint or a "
        f"cost, such as {', '.join(map(repr, dict.fromkeys(choices)))}."
    )


def entries_of(problem: Problem) -> Iterator[tuple[str, tuple[str, int, int]]]:
    """The name of each right side and each cost, with where it stands in the primal."""
    qp = problem.primal()
    n, p, indices = len(qp.c), len(qp.h), np.arange(len(qp.c) + len(qp.h) + len(qp.k))
    for row in problem.rows:
        names = [row.name] if row.block.size == 1 else row.block.names()
        if len(names) == len(indices[row.place]):
            for name, index in zip(names, indices[row.place].tolist(), strict=True):
                place = ("k", index - n - p) if row.sign == "=" else ("h", index - n)
                yield f"right side of {name}", (*place, -1 if row.sign == "≥" else 1)
    for block in problem.variables:
        if block.name in problem.places:
            for name, index in zip(block.names(), indices[problem.places[block.name]], strict=True):
                yield f"cost of {name}", ("c", int(index), 1 if problem.sense == "min" else -1)


def examples(parameter: Parameter) -> Iterator[tuple[Fraction, Problem]]:
    """Some values that the problem allows, each with the problem that it gives."""
    now = parameter.value or Fraction(1)
    values: Any = (1, 2, -_FAR, _FAR, 3, now, now / 2, now / 4, now / 8, now - 1, now - 2, -1, -2)
    refusal = None
    for value in dict.fromkeys(map(Fraction, values)):
        try:
            problem = parameter.build(int(value) if value.denominator == 1 else value)
            problem.primal()
        except (InputError, NotConvexError) as error:
            refusal = refusal or error
        else:
            yield value, problem
    raise refusal or InputError(f"{parameter.name} cannot take other values.")


def parametric_qp(parameter: Parameter, problem: Problem, exact: bool) -> ParametricQP:
    """Read the slopes off the matrices for a few values. `problem` is the one for some value."""
    matrices = exact_matrices if exact else float_matrices
    if parameter.entry:
        (array, index, sign), M = parameter.entry, matrices(problem.primal())
        slope = M._replace(**{name: np.zeros_like(getattr(M, name)) for name in "chk"})
        getattr(slope, array)[index] = sign
        base = M._replace(**{array: getattr(M, array) * (getattr(slope, array) == 0)})
        low = parameter.feasible[0] if parameter.feasible else -np.inf
        return ParametricQP(base, slope, (M.d,), low)
    found = [
        (t if exact else float(t), matrices(p.primal())) for t, p in islice(examples(parameter), 4)
    ]
    (s, first), (t, second), (u, third), _ = found
    for name, letters in {
        "the quadratic term P": "P",
        "the matrix of the constraints": "GA",
    }.items():
        if any(_differ(getattr(first, x), getattr(M, x)) for x in letters for _, M in found):
            raise InputError(
                f"{parameter.name} is in {name}, so the solution is not piecewise linear in it. "
                "A path follows a number in the costs or the right sides. Solve the problem for "
                f"each value of {parameter.name}."
            )
    slope = first._replace(**{x: (getattr(second, x) - getattr(first, x)) / (t - s) for x in "chk"})
    base = first._replace(**{x: getattr(first, x) - s * getattr(slope, x) for x in "chk"})
    constants = parabola_through([(s, first.d), (t, second.d), (u, third.d)])
    is_signed = min(value for value, _ in found) < 0 or allows(parameter, Fraction(-1, _FAR))
    family = ParametricQP(base, slope, constants, -np.inf if is_signed else 0 * s)
    for value, M in found:
        line = family.at(value)
        errors = [(getattr(M, x), getattr(line, x), NEGLIGIBLE) for x in "chk"]
        for given, expected, tol in [*errors, (M.d, line.d, DEFAULT_TOL)]:
            if np.any(abs(given - expected) > (0 if exact else tol * (abs(given) + abs(value)))):
                raise InputError(
                    f"The problem is not linear in {parameter.name}, so the solution is not "
                    "piecewise linear in it. Give the whole term a name of its own, as in v for u²."
                )
    return family


def allows(parameter: Parameter, value: Any) -> bool:
    """Whether the problem is a convex QP for this value."""
    with suppress(InputError, NotConvexError):
        parameter.build(value).primal()
        return True
    return False


def parabola_through(points: list[tuple[Any, Any]]) -> tuple[Any, Any, Any]:
    """The a, b and c of at² + bt + c through three points (t, value)."""
    (r, first), (s, second), (t, third) = points
    slope = (second - first) / (s - r)
    a = ((third - second) / (t - s) - slope) / (t - r)
    return a, slope - a * (r + s), first - slope * r + a * r * s


def _differ(a: Any, b: Any) -> bool:
    return a.shape != b.shape or (a != b).sum() > 0


def _with_argument(problem: Problem, key: str, value: Any) -> Problem:
    assert problem.function is not None
    return problem.function(**{**problem.arguments, key: value})


def _with_entry(problem: Problem, entry: tuple[str, int, int], value: Any) -> Problem:
    """The same problem, under the same names, with one entry of c, h or k changed."""
    (array, index, sign), qp = entry, problem.primal()
    M = given_matrices(qp)
    changed = getattr(M, array).astype(object if isinstance(value, Fraction) else None)
    changed[index] = sign * value
    names = {key: getattr(qp, f"{key}_names") for key in ("variable", "inequality", "equality")}
    moved = ConvexQP(
        **M._replace(**{array: changed})._asdict(), **{f"{k}_names": v for k, v in names.items()}
    )
    if problem.came_as_qp:
        return MatrixProblem(moved, problem.sense)
    indices, signs = np.arange(len(M.c) + len(M.h) + len(M.k)), np.full(len(M.h), "≤")
    for row in problem.rows:
        if row.sign == "≥":
            signs[indices[row.place] - len(M.c)] = "≥"

    def placed(block: Any, place: Any) -> np.ndarray:
        return indices[place].reshape(() if block.items is None else -1)

    variables = {
        block.name: placed(block, problem.places[block.name]) for block in problem.variables
    }
    rows = {row.name: placed(row.block, row.place) for row in problem.rows}
    return MatrixProblem(moved, problem.sense, signs.tolist(), variables, rows)
