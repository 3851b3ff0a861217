"""The one evaluator: the value of a tree, in fractions, in floats or in SymPy's symbols.

`values` holds a number, an array or a function under each name, in any spelling. Besides,

- x₁ is `values["x1"]` or the first entry of x, and x is made of x1, x2, … if it has no value;
- xᵢ is row i of X if x has no value, or of `values["x_"]` where x is a point of its own;
- K(xᵢ, xⱼ) calls K, or is Kᵢⱼ if K is a matrix, and L(x, λ) is just L if L is not a function;
- an index without limits runs as far as the vectors allow, and m or n as a limit is their length.
"""

import operator
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import reduce
from itertools import count, takewhile
from typing import Any, NamedTuple

import numpy as np

from svmqp.display.letters import symbol_of
from svmqp.language import algebra, tree
from svmqp.language.algebra import Identity, RowVector, described, plain, shape_of
from svmqp.language.arithmetic import FRACTIONS, Arithmetic
from svmqp.language.indices import uses
from svmqp.language.mistakes import MAX_BITS, MAX_STEPS, TextError
from svmqp.language.printing import to_text
from svmqp.language.symbols import Symbol
from svmqp.language.tree import Comparison, Indexed, Name, Node, Range, name_of, names, walk

HOLDS: dict[str, Callable[[Any, Any], Any]] = {
    **{"≤": operator.le, "≥": operator.ge, "<": operator.lt, ">": operator.gt},
    **{"=": operator.eq, "≈": operator.eq, "≠": operator.ne},
}


class ScalarRelation(NamedTuple):
    """One comparison of two scalars."""

    left: Any
    sign: str
    right: Any


def evaluate(node: Node, values: Mapping[str, Any], arithmetic: Arithmetic = FRACTIONS) -> Any:
    """The value of a formula: a scalar, or an array of objects. A multiple of I is an `Identity`.

    >>> from svmqp.language.reading import read_formula
    >>> print(evaluate(read_formula("1/2 ||w||^2 + sum_i alpha_i"), {"w": [1, 2], "α": [1, 0]}))
    7/2
    """
    return plain(Evaluator(values, arithmetic).value(node))


def instances(
    comparison: Comparison, values: Mapping[str, Any], arithmetic: Arithmetic = FRACTIONS
) -> list[ScalarRelation]:
    """The comparisons of scalars that it stands for: link by link, index by index, entry by entry.

    >>> from svmqp.language.reading import read_line
    >>> (rising,) = read_line("x[i] <= x[i+1]")
    >>> [f"{left} {sign} {right}" for left, sign, right in instances(rising, {"x": [1, 4, 2]})]
    ['1 ≤ 4', '4 ≤ 2']
    """
    return list(Evaluator(values, arithmetic).instances(comparison))


class Evaluator:
    """The `values`, and the value that each index has at present."""

    def __init__(self, values: Mapping[str, Any], arithmetic: Arithmetic = FRACTIONS) -> None:
        self.given = {symbol_of(name): value for name, value in values.items()}
        self.arithmetic, self.steps = arithmetic, 0
        self.converted: dict[str, Any] = {}
        self.indices: dict[str, int] = {}

    def value(self, node: Node) -> Any:
        """The value of a node. What has none raises `TextError` with the node's place."""
        try:
            with np.errstate(invalid="raise", over="ignore"):
                value = getattr(self, f"_{type(node).__name__.lower()}", self._other)(node)
            self._spend(getattr(value, "size", 1) if isinstance(value, np.ndarray) else 1)
            if isinstance(value, Fraction):
                if max(value.numerator.bit_length(), value.denominator.bit_length()) > MAX_BITS:
                    raise OverflowError
            elif isinstance(value, float) and value != value:
                raise ValueError
            return value
        except TextError as error:
            raise TextError(error.reason, node.at if error.at is None else error.at) from None
        except ZeroDivisionError:
            reason = "This divides by 0. Check the denominator."
        except OverflowError:
            reason = "A number here is too large or too long. Use fewer digits."
        except (ValueError, TypeError, FloatingPointError):
            reason = f"{to_text(node):.60} has no real value. Check the signs."
        raise TextError(reason, node.at)

    def instances(self, node: Comparison) -> Iterator[ScalarRelation]:
        """As the function `instances`."""
        for left, sign, right in zip(node.sides, node.signs, node.sides[1:], strict=False):
            for _ in self.each(node.ranges, node):
                try:
                    sides = algebra.paired(self.value(left), self.value(right), "compares")
                except TextError as error:
                    raise TextError(error.reason, error.at or node.at) from None
                arrays = np.broadcast_arrays(*(np.asarray(side, dtype=object) for side in sides))
                yield from (
                    ScalarRelation(a, sign, b) for a, b in zip(*map(np.ravel, arrays), strict=True)
                )

    def each(self, ranges: Sequence[Range], body: Node) -> Iterator[None]:
        """Give the indices each of their values in turn."""
        if not ranges:
            yield
            return
        before = self.indices
        try:
            span, lengths = self.span(ranges[0], body)
            for value in span:
                self._spend(1)
                self.indices = before | lengths | {ranges[0].index: value}
                yield from self.each(ranges[1:], body)
        finally:
            self.indices = before

    def span(self, over: Range, body: Node) -> tuple[range, dict[str, int]]:
        """The values of an index, and those of the names such as n that stand for a length."""
        fits = []  # for each use: the length, and what is added to the index
        for use, axis in uses(body, over.index):
            try:
                name = self._source(use)
                shape = np.shape(self.given[name]) if name else shape_of(self._whole(use))
            except TextError:
                if over.last is None:
                    raise
                continue
            if axis < len(shape):
                zeros = {each.text: 0 for each in walk(use.indices[axis]) if isinstance(each, Name)}
                fits.append((shape[axis], self.whole_number(use.indices[axis], zeros)))
        ends = [end for end in (over.first, over.last) if end is not None]
        unknown = [n for end in ends for n in names(end) if not self.has(n)]
        if unknown or over.last is None:
            if not fits:
                reason = f"The range of {over.index} is not known. Add: for {over.index} = 1..3."
                raise TextError(reason, over.at)
            if len(sizes := sorted({length for length, _ in fits})) > 1 and not any(
                shift for _, shift in fits
            ):
                raise TextError(
                    f"{over.index} indexes vectors of the lengths {sizes[0]} and {sizes[-1]}. "
                    "Give them one length, or give the range.",
                    over.at,
                )
        lengths = {name: max(length for length, _ in fits) for name in unknown}
        first = max((1 - shift for _, shift in fits), default=1)
        last = min((length - shift for length, shift in fits), default=0)
        first = first if over.first is None else self.whole_number(over.first, lengths)
        last = last if over.last is None else self.whole_number(over.last, lengths)
        return range(first, last + 1), lengths

    def _spend(self, steps: int) -> None:
        self.steps += steps
        if self.steps > MAX_STEPS:
            raise TextError(f"This is past the limit of {MAX_STEPS:,} operations. Simplify it.")

    def has(self, name: str) -> bool:
        """Whether the name has a value."""
        return name in self.indices or name in self.given

    def _stored(self, name: str) -> Any:
        if name not in self.converted:
            value = self.given[name]
            value = value.fractions if isinstance(value, Symbol) else value
            if not callable(value) or hasattr(value, "free_symbols"):  # a SymPy symbol is callable
                value = value.toarray() if hasattr(value, "toarray") else value
                value = _each(self.arithmetic.number, np.asarray(value, dtype=object))
            self.converted[name] = value
        return self.converted[name]

    def whole_number(self, node: Node, more: Mapping[str, int]) -> int:
        """The value of an index or a limit, where `more` names have values too."""
        known = self.indices | dict(more)
        if isinstance(node, Name) and node.text in known:
            return known[node.text]
        value = evaluate(node, {n: self.given[n] for n in names(node) if n in self.given} | known)
        if not isinstance(value, Fraction | float) or value % 1 != 0:
            raise TextError("An index must be a whole number.", node.at)
        return int(value)

    def _source(self, node: Indexed) -> str | None:
        """The name of the array that an index picks from."""
        text = node.base.text if isinstance(node.base, Name) else ""
        if f"{text}_" in self.given and not name_of(node):
            return f"{text}_"
        if text in self.given:
            return text
        is_row = f"{text}1" not in self.given and np.shape(self.given.get(text.upper(), 0))
        return text.upper() if is_row else None

    def _whole(self, node: Indexed) -> Any:
        name = self._source(node)
        return self._stored(name) if name else plain(self.value(node.base))

    def _other(self, node: Node) -> Any:
        raise TextError("A formula is needed here, and not a comparison.")

    def _number(self, node: tree.Number) -> Any:
        return self.arithmetic.number(node.value)

    def _name(self, node: Name) -> Any:
        name = node.text
        if name in self.indices:
            return self.arithmetic.number(self.indices[name])
        if name in self.given:
            return self._stored(name)
        if family := [*takewhile(self.given.__contains__, (f"{name}{k}" for k in count(1)))]:
            return np.array([self._stored(each) for each in family], dtype=object)
        if name.endswith("*"):  # x* is x at the optimum
            return self._name(Name(name[:-1]))
        if name in self.arithmetic.constants:
            return self.arithmetic.constants[name]
        if name == "I":
            return Identity(self.arithmetic.number(1))
        raise TextError(f"{name} has no value here. Check its spelling.")

    def _indexed(self, node: Indexed) -> Any:
        if (flat := name_of(node)) in self.given:
            return self._stored(flat)
        free = {n: 0 for index in node.indices for n in names(index) if not self.has(n)}
        if not free:
            numbers = [self.whole_number(index, {}) for index in node.indices]
            flat = name_of(Indexed(node.base, tuple(map(tree.numeral, numbers))))
            if flat in self.given:
                return self._stored(flat)
        if flat and not any(map(self.has, _stems(node))):
            raise TextError(f"{flat} has no value here. Check its spelling.")
        whole = self._whole(node)
        shape = shape_of(whole)
        if free.keys() - {*"mnN"}:
            raise TextError(f"The index {min(free)} needs a sum, or: for all {min(free)}.")
        if not shape and not name_of(node):  # Cᵢ, where all points share one C
            return whole
        sizes = [*shape, 1, 1]
        numbers = [
            self.whole_number(index, dict.fromkeys(free, size))
            for index, size in zip(node.indices, sizes, strict=False)
        ]
        if len(shape) == 2 and len(numbers) == 1 and max(11, shape[0] + 1) <= numbers[0] <= 99:
            numbers = list(divmod(numbers[0], 10))  # Q12
        if len(numbers) > max(len(shape), 1) or not all(
            1 <= number <= size for number, size in zip(numbers, sizes, strict=False)
        ):
            raise TextError(
                f"{to_text(node.base)} is {described(shape)}, and has no entry "
                f"{', '.join(map(str, numbers))}. Indices count from 1."
            )
        return whole[tuple(number - 1 for number in numbers)] if shape else whole

    def _negative(self, node: tree.Negative) -> Any:
        return algebra.multiply(self.arithmetic.number(-1), self.value(node.inside))

    def _sum(self, node: tree.Sum) -> Any:
        return reduce(algebra.add, map(self.value, node.terms))

    def _times(self, node: tree.Times) -> Any:
        left, right, sign = self.value(node.left), self.value(node.right), node.sign
        shapes = shape_of(plain(left)), shape_of(plain(right))
        if len(shapes[0]) == len(shapes[1]) == 2:
            self._spend(left.size * shapes[1][1])
        last = node.left.right if isinstance(node.left, tree.Times) else node.left
        if not sign and any(isinstance(each, Indexed) for each in (last, node.right)):
            sign = "·" if len(shape_of(left)) == len(shape_of(right)) == 1 else ""  # w xᵢ
        if isinstance(left, RowVector) and not shapes[0] and not _is_ones(node.left):
            left = left.entries
        return algebra.multiply(left, right, sign)

    def _quotient(self, node: tree.Quotient) -> Any:
        top, bottom = self.value(node.top), plain(self.value(node.bottom))
        if isinstance(bottom, Identity) or len(shape_of(bottom)) == 2:
            raise TextError("One cannot divide by a matrix. Write its inverse, as in Q^-1.")
        return algebra.multiply(top, 1 / bottom, "∘" if shape_of(bottom) else "")

    def _power(self, node: tree.Power) -> Any:
        power, exponent = self.arithmetic.functions["power"], plain(self.value(node.exponent))
        if shape_of(exponent) or isinstance(exponent, Identity):
            raise TextError("An exponent must be one number.")
        if isinstance(node.base, tree.Norm) and node.base.order == "2":  # no root is taken of ‖x‖²
            return power(self._squares(node.base), exponent / 2)
        base = plain(self.value(node.base))
        if isinstance(base, Identity):
            return Identity(power(base.scale, exponent))
        if len(shape_of(base)) < 2:
            return _each(lambda entry: power(entry, exponent), base)
        if base.shape[0] != base.shape[1] or exponent not in (-1, 1, 2):
            raise TextError("A square matrix can have the powers −1 and 2, and no other can.")
        self._spend(len(base) ** 3)
        return algebra.inverse(base) if exponent == -1 else base @ base if exponent == 2 else base

    def _transpose(self, node: tree.Transpose) -> Any:
        return algebra.transpose(self.value(node.inside))

    def _entries(self, node: Node) -> list[Any]:
        value = plain(self.value(node))
        if isinstance(value, Identity):
            raise TextError("The size of I is not known here. Write the matrix out.")
        return list(np.ravel(np.asarray(value, dtype=object)))

    def _squares(self, node: tree.Norm) -> Any:
        return reduce(operator.add, (entry * entry for entry in self._entries(node.inside)))

    def _norm(self, node: tree.Norm) -> Any:
        functions = self.arithmetic.functions
        if node.order == "2":
            return functions["power"](self._squares(node), self.arithmetic.number(Fraction(1, 2)))
        sizes = map(functions["abs"], self._entries(node.inside))
        return reduce(operator.add if node.order == "1" else functions["max"], sizes)

    def _vector(self, node: tree.Vector) -> Any:
        entries = [plain(self.value(entry)) for entry in node.entries]
        if any(isinstance(entry, Identity) for entry in entries):
            raise TextError("The size of I is not known here. Write the matrix out.")
        shapes = {*map(shape_of, entries)}
        has_rows = isinstance(node.entries[0], tree.Vector)
        if max(map(len, shapes)) == 1 and not has_rows:  # (w, b)
            return np.concatenate([np.ravel(np.asarray(e, dtype=object)) for e in entries])
        if len(shapes) > 1 or max(map(len, shapes)) > 1:
            raise TextError("These rows differ in length. Give rows of equal length.")
        return np.array(entries, dtype=object)

    def _call(self, node: tree.Call) -> Any:
        name, functions = node.function, self.arithmetic.functions
        if len(name) == 1:
            return self._given_function(node)
        if name == "diag":
            if (
                len(node.arguments) == 1
                and len(shape_of(first := self.value(node.arguments[0]))) > 1
            ):
                return first.diagonal()
            entries = [entry for each in node.arguments for entry in self._entries(each)]
            self._spend(len(entries) ** 2)
            return algebra.diagonal(entries)
        if name == "sqrt":
            return self._power(tree.Power(node.arguments[0], tree.numeral(Fraction(1, 2))))
        if name in ("max", "min") and len(node.arguments) == 1:
            return reduce(functions[name], self._entries(node.arguments[0]))
        first, *others = (plain(self.value(each)) for each in node.arguments)
        for other in others:
            first = _each(functions[name], *algebra.paired(first, other, "compares"))
        return first if others else _each(functions[name], first)

    def _given_function(self, node: tree.Call) -> Any:
        name, arguments = node.function, node.arguments
        name = next((n for n in (name, name.upper()) if n in self.given), name)
        if name not in self.given:
            if name in "φΦ" and len(arguments) == 1:  # without a kernel, φ(x) is x
                return self.value(arguments[0])
            raise TextError(f"The function {name} is not known here. Write out its formula.")
        value = self._stored(name)
        if callable(value) and not hasattr(value, "free_symbols"):
            return value(*(plain(self.value(each)) for each in arguments))
        if shape_of(value) and all(isinstance(each, Indexed) for each in arguments):
            indices = tuple(each.indices[0] for each in arguments if isinstance(each, Indexed))
            return self._indexed(Indexed(Name(name), indices))
        if not all(name_of(each) for each in arguments):
            raise TextError(f"{name} cannot be evaluated at this point. Write out its formula.")
        return value

    def _iterated(self, node: tree.Iterated) -> Any:
        zero = self.arithmetic.number(0)
        if not node.ranges:
            value = plain(self.value(node.body))
            return value.sum(axis=0) if shape_of(value) else value
        terms = [self.value(node.body) for _ in self.each(node.ranges, node.body)]
        if node.operator == "Σ":
            return reduce(algebra.add, terms) if terms else zero
        return reduce(self.arithmetic.functions[node.operator], terms)

    def _derivative(self, node: tree.Derivative) -> Any:
        if "diff" not in self.arithmetic.functions or node.by is None:
            raise TextError("This derivative cannot be taken here. Name its variable, as in dL/dx.")
        of, diff = self.value(node.of), self.arithmetic.functions["diff"]
        return _each(lambda by: diff(of, by), plain(self.value(node.by)))

    def _piecewise(self, node: tree.Piecewise) -> Any:
        for branch in node.branches:
            found = (each for one in branch.conditions for each in self.instances(one))
            if all(HOLDS[sign](left, right) for left, sign, right in found):
                return self.value(branch.value)
        raise TextError("None of these cases applies. Add one that ends in: otherwise.")


def _each(function: Callable[..., Any], *arguments: Any) -> Any:
    """The function of each entry."""
    if not any(isinstance(each, np.ndarray) for each in arguments):
        return function(*arguments)
    return np.frompyfunc(function, len(arguments), 1)(*arguments)


def _stems(node: Indexed) -> list[str]:
    stem = (name_of(node.base) or "").rstrip("*")
    return [name_of(node.base) or "", stem, stem.upper(), f"{stem}1"]


def _is_ones(node: Node) -> bool:
    """Whether a product ends in 1ᵀ."""
    last = node.right if isinstance(node, tree.Times) else node
    return isinstance(last, tree.Transpose) and isinstance(last.inside, tree.Number)
