"""The classifier f, or its boundary.

With a linear or a polynomial kernel, f is a polynomial, and its coefficients are compared. With any
other kernel, a formula must be a constant plus multiples of the K(xᵢ, x). The values of such a sum
at the xᵢ and at one more point decide it.
"""

from collections.abc import Iterator
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, lru_cache, reduce
from itertools import combinations_with_replacement
from math import comb
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.formulas.claims import degree, expanded, factors_of, numerator
from svmqp.grading.formulas.reader import Formulas
from svmqp.grading.formulas.regions import FunctionPiece, differences, pieces
from svmqp.grading.judgement import Judgement, Submitted
from svmqp.grading.keys import optima_of
from svmqp.kernels import RBF, Linear, Polynomial
from svmqp.language import tree
from svmqp.language.arithmetic import FLOATS, symbolic
from svmqp.language.evaluation import evaluate
from svmqp.language.from_sympy import text_of
from svmqp.language.mistakes import TextError, located
from svmqp.language.printing import to_text
from svmqp.language.reading import read_line
from svmqp.problems.problem import Problem
from svmqp.solving.fit import fit
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE

MAX_COEFFICIENTS = 500

_FUNCTIONS = {*"fghFDd", "ŷ"}
_AS_KERNELS = "Write f as a constant plus multiples of K(x, xᵢ), one for each point."
_ANOTHER = Judgement(False, reason="This is another boundary.")


def judge_classifier(problem: Problem, is_line: bool, text: str, submitted: Submitted) -> Judgement:
    """An equation is right in any scale. So is a function, if the question `is_line` alone."""
    nodes = read_line(text, ["x", "z", "y", "w", "b", "α"])
    with located(text), limited():
        if len(nodes) > 1:
            raise TextError("Give one formula, as in f = x1 + x2 - 3 or x1 + x2 = 3.", nodes[-1].at)
        formula, scale = _as_function(nodes[0])
        if {*tree.names(formula)} & {"w", "α"}:
            raise TextError("Put in the numbers that you found, as in f = x1 + x2 - 3.", formula.at)
        formula = _with_kernels(formula)
        formula = _with_letters(formula) if "y" in tree.names(formula) else formula
        found = _classifier(problem).judge(formula, "any" if is_line else scale, submitted)
    return replace(found, reading=to_text(nodes[0]))


def model_classifier(problem: Problem, is_line: bool) -> str:
    """f multiplied out, for a linear or a polynomial kernel."""
    if not (classifier := _classifier(problem)).monomials:
        raise InputError("This classifier has no short formula. Ask for α and b.")
    return f"{text_of(classifier.f)} = 0" if is_line else f"f = {text_of(classifier.f)}"


class Classifier:
    """The right f. Its `numbers` are its coefficients, or else its values at the `probes`.

    The first is the only one that depends on b: the other values have the first subtracted.
    """

    def __init__(self, problem: Problem) -> None:
        assert problem.points is not None
        self.problem, self.model = problem, fit(problem)
        self.X, self.kernel = X, kernel = problem.points.X, problem.points.kernel
        self.x = x = sympy.symbols(f"x1:{X.shape[1] + 1}", real=True)
        power, self.monomials = getattr(kernel, "degree", 1), list[Expr]()
        if not isinstance(kernel, Linear | Polynomial):
            self.probes = np.vstack([X.max(axis=0) + np.ptp(X, axis=0) / 3 + 1, X])
            self.numbers = _from_first(self.model.decision_function(self.probes))
            self.units = np.ones(len(self.probes))
            return
        if comb(len(x) + power, power) > MAX_COEFFICIENTS:
            raise Undecided(f"The classifier has more than {MAX_COEFFICIENTS} coefficients.")
        picks = [*combinations_with_replacement(range(len(x) + 1), power)]
        self.monomials = [sympy.Mul(*((1, *x)[j] for j in each)) for each in picks]
        sizes = np.append(1, np.where(X.any(axis=0), abs(X).max(axis=0), 1))
        Z = np.random.default_rng(0).uniform(-1, 1, (3 * len(picks), len(sizes)))
        Z[:, 0], self.units = 1, sizes[picks].prod(axis=1)
        values = self.model.decision_function((Z * sizes)[:, 1:])
        self.numbers = np.linalg.lstsq(Z[:, picks].prod(axis=2), values)[0] / self.units

    @cached_property
    def f(self) -> Expr:
        """The polynomial, with the nearest short fraction for each coefficient."""
        short = (Fraction(each).limit_denominator(10**5) for each in self.numbers)
        return sum(symbolic().number(a) * v for a, v in zip(short, self.monomials, strict=True))

    def judge(self, formula: tree.Node, scale: str, submitted: Submitted) -> Judgement:
        """The formula may be f times any number, a "positive" one, or 1 if it is "canonical"."""
        if (given := self._numbers_of(formula, scale)) is None:
            return Judgement(True) if self._is_same(formula, scale) else _ANOTHER
        if scale != "canonical" and not (self.monomials or self._is_sum_of_kernels(formula)):
            raise Undecided(_AS_KERNELS)  # another formula may have the same zeros
        room = submitted.tol * abs(given * self.units).max() / self.units
        for moved in _with_last_digit_moved(formula, submitted.decimals):
            room = room + abs(self._numbers_of(moved, scale) - given)
        is_flat = abs(self.numbers * self.units)[1:].max() <= submitted.tol
        ends = (1.0, 1.0) if is_flat else _multiples(given, self.numbers, room)
        ends = ends or _multiples(given[1:], self.numbers[1:], room[1:])
        if not ends or ends[0] <= 0 <= ends[1] or (is_flat and scale != "canonical"):
            return _ANOTHER
        factor = 1.0 if ends[0] <= 1 <= ends[1] else sum(ends) / 2
        misses = abs(given - factor * self.numbers) > room + submitted.tol * is_flat
        if misses.any():  # b need not be unique
            b, gap = self.model.values.get("b"), given[0] / factor - self.numbers[0]
            is_free = b is not None and not misses[1:].any()
            if not (
                is_free and optima_of(self.problem).has(decimals=submitted.decimals or 6, b=b + gap)
            ):
                return _ANOTHER
        if not (self.monomials or self._is_sum_of_kernels(formula)):
            raise Undecided(_AS_KERNELS)
        if factor == 1 or scale == "any" or (scale == "positive" and factor > 0):
            return Judgement(True)
        return Judgement(False, ("classifier_scaled" if factor > 0 else "classes_swapped",))

    def _numbers_of(self, formula: tree.Node, scale: str) -> Any:
        """The student's `numbers`, or None if the formula is no polynomial of the right degree."""
        if not self.monomials:
            values = [self._at(point, formula) for point in self.probes]
            return _from_first(np.array(values, float))
        (f, conditions), *others = self._cases(formula)
        terms = factors_of(numerator(f) if scale == "any" else f, self.x)
        if conditions or others or not terms.keys() <= {*self.monomials}:
            return None
        return np.array([float(terms.get(each, 0)) for each in self.monomials])

    def _is_same(self, formula: tree.Node, scale: str) -> bool:
        """Whether a formula with cases, corners or roots is f, or has its signs or its zeros."""
        terms, size = factors_of(self.f, self.x), abs(self.numbers * self.units).max()
        short = np.array([float(terms.get(each, 0)) for each in self.monomials])
        if abs((short - self.numbers) * self.units).max() > NEGLIGIBLE * size:
            raise Undecided("Write f as a polynomial.")
        seen = {"canonical": sympy.S, "positive": sympy.sign}.get(
            scale, lambda f: abs(sympy.sign(f))
        )
        theirs = pieces([case._replace(value=seen(case.value)) for case in self._cases(formula)])
        return not any(differences(pieces([FunctionPiece(seen(self.f))]), theirs))

    def _is_sum_of_kernels(self, formula: tree.Node) -> bool:
        (f, conditions), *others = self._cases(formula)
        kernels = [s for s in f.free_symbols if s not in self.x]
        for term in factors_of(f, [*self.x, *kernels]).keys() - {1, *kernels}:
            exponent = expanded(sympy.log(sympy.factor_terms(term.expand())).expand(force=True))
            if not isinstance(self.kernel, RBF) or degree(exponent) != 2:
                return False
            square = sum(v**2 for v in self.x) * symbolic().number(self.kernel.gamma)
            slopes = factors_of(expanded(exponent + square), self.x)
            centre = np.array([slopes.pop(v, 0) for v in self.x], float) / (2 * self.kernel.gamma)
            if self._number_of(centre) is None or any(
                abs(a) > DEFAULT_TOL for v, a in slopes.items() if v != 1
            ):
                return False
        return not (conditions or others)

    def _cases(self, formula: tree.Node) -> list[FunctionPiece]:
        return Formulas(self._values(self.x, self._kernel_formula)).cases(formula)

    def _at(self, point: np.ndarray, formula: tree.Node) -> float:
        value = evaluate(formula, self._values(point, self._kernel_value), FLOATS)
        if np.size(value) != 1:
            raise TextError("f must be one number at each point. Write x1 and x2.", formula.at)
        return float(np.ravel(value)[0])

    def _values(self, point: Any, kernel: Any) -> dict[str, Any]:
        """A point is called (x1, x2), (z1, z2) or (x, y), and xᵢ is a point of the data."""
        whole = np.array(point, dtype=object) if len(point) > 1 else point[0]
        values = {f"{letter}{j + 1}": v for letter in "xz" for j, v in enumerate(point)}
        return values | {"x": whole, "z": whole, "x_": self.X, "K": kernel}

    def _kernel_value(self, u: Any, v: Any) -> float:
        return self.kernel(*(np.array([np.ravel(each)], float) for each in (u, v))).item()

    def _kernel_formula(self, u: Any, v: Any) -> Expr:
        u, v, number = np.ravel(u), np.ravel(v), symbolic().number
        if self.monomials:
            gamma, r = (
                number(getattr(self.kernel, *each)) for each in (("gamma", 1), ("coef0", 0))
            )
            return (gamma * (u @ v) + r) ** getattr(self.kernel, "degree", 1)
        known = [each for each in (u, v) if tuple(each) != self.x]
        if len(known) != 1 or not all(entry.is_number for entry in known[0]):
            raise Undecided("Write each kernel as K(x, xᵢ), with the numbers of the point xᵢ.")
        if (i := self._number_of(known[0].astype(float))) is None:
            raise Undecided("Each K(x, xᵢ) must have a point of the data for xᵢ.")
        return sympy.Symbol(f"K{i}")

    def _number_of(self, point: np.ndarray) -> int | None:
        is_there = np.isclose(self.X, point, DEFAULT_TOL).all(axis=1)
        return int(is_there.argmax()) if is_there.any() else None


_classifier = lru_cache(maxsize=16)(Classifier)


def _as_function(node: tree.Node) -> tuple[tree.Node, str]:
    """A formula that is 0 on the boundary, and the scales that it may have."""
    if isinstance(node, tree.Either):  # x1 = 0 or x2 = 0
        return reduce(tree.Times, (_as_function(option)[0] for option in node.options)), "any"
    if isinstance(node, tree.Comparison):
        head = node.sides[0]
        name = head.function if isinstance(head, tree.Call) else tree.name_of(head)
        is_rule = _as_function(node.sides[-1])[1] == "positive"
        sides = node.sides[int(name in _FUNCTIONS or (is_rule and name is not None)) :]
        if len(sides) > 1:
            left, right = sides[-2:][:: -1 if node.signs[-1] in "≤<" else 1]
            scale = "any" if node.signs[-1] in "=≈" else "positive"
            return tree.Sum((left, tree.Negative(right))), scale
        node = sides[0]
    if isinstance(node, tree.Call) and node.function == "sign":
        return node.arguments[0], "positive"
    if isinstance(node, tree.Piecewise) and len(node.branches) == 2:  # +1 if …; −1 otherwise
        (one, other), labels = node.branches, [tree.numeral(1), tree.numeral(-1)]
        if (
            {one.value, other.value} == {*labels}
            and len(one.conditions) == 1
            and not other.conditions
        ):
            side, scale = _as_function(one.conditions[0])
            if scale == "positive" and len(one.conditions[0].signs) == 1:
                return tree.Times(one.value, side), scale
    return node, "canonical"


def _with_kernels(node: tree.Node) -> tree.Node:
    """K(x, (−1, 0)) is first read as K times a vector."""
    node = tree.with_children(node, _with_kernels)
    match node:
        case tree.Times(tree.Name("K"), tree.Vector(pair)):
            return tree.Call("K", pair, at=node.at)
        case tree.Times(tree.Times(factor, tree.Name("K")), tree.Vector(pair)):
            return tree.Times(factor, tree.Call("K", pair, at=node.at))
    return node


def _with_letters(node: tree.Node) -> tree.Node:
    """The node with x1, x2 and x3 for x, y and z."""
    name = node.text if isinstance(node, tree.Name) else ""
    if name in ("x", "y", "z"):
        return tree.named(f"x{'xyz'.index(name) + 1}")
    return node if tree.name_of(node) else tree.with_children(node, _with_letters)


def _with_last_digit_moved(node: tree.Node, places: int | None) -> Iterator[tree.Node]:
    """The formula once for each rounded decimal, with one added to that decimal's last digit."""

    def moved(part: tree.Node, number: tree.Number) -> tree.Node:
        if part is number:
            return replace(number, value=number.value + Fraction(1, 10 ** (number.places or 0)))
        return tree.with_children(part, lambda child: moved(child, number))

    for each in tree.walk(node):
        if places and isinstance(each, tree.Number) and (each.places or 0) >= places:
            yield moved(node, each)


def _from_first(values: np.ndarray) -> np.ndarray:
    return np.append(values[0], values[1:] - values[0])


def _multiples(given: np.ndarray, right: np.ndarray, room: np.ndarray) -> tuple[float, ...]:
    """The least and the greatest t with |given − t·right| ≤ room, or nothing if there is none."""
    with np.errstate(all="ignore"):
        ends = np.sort([(given - room) / right, (given + room) / right], axis=0)
    low, high = np.nan_to_num(ends[0], nan=-np.inf).max(), np.nan_to_num(ends[1], nan=np.inf).min()
    return (low, high) if low <= high else ()
