"""The classifier f, or its boundary. Both are compared with the solution at seeded points."""

from collections.abc import Callable
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.grading.judgement import Judgement, Submitted
from svmqp.grading.keys import optima_of
from svmqp.kernels import Linear, Polynomial
from svmqp.language import tree
from svmqp.language.arithmetic import FLOATS
from svmqp.language.evaluation import evaluate
from svmqp.language.mistakes import TextError, located
from svmqp.language.printing import to_text
from svmqp.language.reading import read_line
from svmqp.problems.problem import Problem
from svmqp.solving.fit import fit

PROBES = 40

_FUNCTIONS = {*"fghFDd", "ŷ"}


def judge_classifier(problem: Problem, is_line: bool, text: str, submitted: Submitted) -> Judgement:
    """An equation is right in any scale. So is a function, if the question `is_line` alone."""
    nodes = read_line(text, ["x", "z", "y", "w", "b", "α"])
    with located(text):
        if len(nodes) > 1 or isinstance(nodes[0], tree.Either):
            raise TextError("Give one formula, as in f = x1 + x2 - 3 or x1 + x2 = 3.", nodes[-1].at)
        formula, scale = _as_function(nodes[0])
        probes, right = _probes(problem)
        given = np.array([*map(_function(problem, formula), probes)])
    numbers = (node for node in tree.walk(formula) if isinstance(node, tree.Number))
    is_rounded = submitted.decimals and any((n.places or 0) >= submitted.decimals for n in numbers)
    decimals = submitted.decimals if is_rounded else None
    tol = 10.0 ** -(decimals or 0) * 2 if decimals else submitted.tol
    reading = to_text(nodes[0])
    # The least-squares fit of f as a multiple of theirs, plus a constant.
    columns = np.column_stack([given, np.ones(len(given))])
    factor = np.linalg.lstsq(np.nan_to_num(columns), right)[0][0]
    size = abs(right).max() or 1.0

    def is_optimal(factor: float) -> bool:
        gaps = factor * given - right
        if not np.ptp(gaps) <= 2 * tol * size:
            return False
        if abs(gaps).max() <= tol * size:
            return True
        b = _model(problem).values.get("b")
        return b is not None and optima_of(problem).has(decimals=decimals or 6, b=b + gaps[0])

    if is_optimal(1) and (np.ptp(right) > tol or scale == "canonical"):
        return Judgement(True, reading=reading)
    if np.ptp(right) <= tol or not is_optimal(factor):
        return Judgement(False, reason="This is another boundary.", reading=reading)
    if is_line or scale == "any" or (scale == "positive" and factor > 0):
        return Judgement(True, reading=reading)
    return Judgement(
        False, ("classifier_scaled" if factor > 0 else "classes_swapped",), reading=reading
    )


def model_classifier(problem: Problem, is_line: bool) -> str:
    """f multiplied out, for a linear or a polynomial kernel."""
    import sympy

    from svmqp.language.from_sympy import text_of

    assert problem.points is not None
    model, kernel, X = _model(problem), problem.points.kernel, problem.points.X
    if not isinstance(kernel, Linear | Polynomial):
        raise InputError("This classifier has no short formula. Ask for α and b.")
    x = sympy.symbols(f"x1:{X.shape[1] + 1}")
    powers = sorted(
        sympy.itermonomials(x, getattr(kernel, "degree", 1)), key=sympy.default_sort_key
    )
    Z = np.random.default_rng(0).uniform(-2, 2, (3 * len(powers), len(x)))
    columns = [np.prod(Z ** np.array(sympy.degree_list(p, *x), float), axis=1) for p in powers]
    factors = np.linalg.lstsq(np.column_stack(columns), model.decision_function(Z))[0]
    simple = [
        sympy.Rational(*Fraction(each).limit_denominator(10**5).as_integer_ratio())
        for each in factors
    ]
    f = text_of(sum(factor * power for factor, power in zip(simple, powers, strict=True)))
    return f"{f} = 0" if is_line else f"f = {f}"


def _as_function(node: tree.Node) -> tuple[tree.Node, str]:
    """A formula that is 0 on the boundary, and the scales that it may have."""
    if isinstance(node, tree.Comparison):
        head = node.sides[0]
        name = head.function if isinstance(head, tree.Call) else tree.name_of(head)
        is_sign = isinstance(node.sides[-1], tree.Call) and node.sides[-1].function == "sign"
        skipped = int(name in _FUNCTIONS or (is_sign and name is not None))
        sides, sign = node.sides[skipped:], node.signs[-1]
        if len(sides) > 1:
            left, right = sides[-2:][:: -1 if sign in "≤<" else 1]
            return tree.Sum((left, tree.Negative(right))), "any" if sign in "=≈" else "positive"
        node = sides[0]
    if isinstance(node, tree.Call) and node.function == "sign":
        return node.arguments[0], "positive"
    return node, "canonical"


def _function(problem: Problem, formula: tree.Node) -> Callable[[np.ndarray], float]:
    """The formula as a function of a point: (x1, x2), (z1, z2) or (x, y)."""
    assert problem.points is not None
    X, kernel = problem.points.X, problem.points.kernel
    used = set(tree.names(formula))
    if used & {"w", "α"}:
        raise TextError("Put in the numbers that you found, as in f = x1 + x2 - 3.", formula.at)

    def at(point: np.ndarray) -> float:
        values: dict[str, Any] = {"x": point, "z": point, "x_": X}
        values["K"] = lambda u, v: kernel(
            np.array([np.ravel(u)], float), np.array([np.ravel(v)], float)
        ).item()
        values |= {f"{letter}{j + 1}": v for letter in "xz" for j, v in enumerate(point)}
        if len(point) == 1:
            values |= {"x": point[0], "z": point[0]}
        elif len(point) in (2, 3) and "y" in used:
            values |= dict(zip("xyz", point, strict=False))
        value = evaluate(formula, values, FLOATS)
        if np.size(value) != 1:
            raise TextError("f must be one number at each point. Write x1 and x2.", formula.at)
        return float(np.ravel(value)[0])

    return at


@lru_cache(maxsize=16)
def _model(problem: Problem) -> Any:
    return fit(problem)


def _probes(problem: Problem) -> tuple[np.ndarray, np.ndarray]:
    """Points around the data, of which the first is its mean, and f at each."""
    assert problem.points is not None
    X = problem.points.X
    steps = np.random.default_rng(0).uniform(-1, 1, (PROBES + 2 * X.shape[1], X.shape[1]))
    steps[0] = 0
    probes = X.mean(axis=0) + steps * (np.ptp(X, axis=0) + 1)
    return probes, _model(problem).decision_function(probes)
