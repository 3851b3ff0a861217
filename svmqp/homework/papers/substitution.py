"""A typed problem with its numbers in place of their names, written as a person would write it."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from fractions import Fraction
from functools import lru_cache, partial, reduce
from math import prod
from typing import Any

import numpy as np

from svmqp.display.letters import symbol_of
from svmqp.language import tree
from svmqp.language.reading import read_problem
from svmqp.language.tree import Negative, Node, Number, Quotient, Sum, Times, numeral

_program = lru_cache(maxsize=64)(read_problem)


def as_shown(
    text: str, values: Mapping[str, Any], parts: Iterable[str]
) -> tuple[Node, dict[str, Any]]:
    """The problem as a sheet shows it, and the values that keep their letters.

    Those are vectors and matrices, and the u of a part such as "objective(u)".
    """
    functions = (re.fullmatch(r".*\((.+)\)", part) for part in parts)
    letters = {symbol_of(match[1].strip()) for match in functions if match}
    kept = {name: v for name, v in values.items() if np.ndim(v) or symbol_of(name) in letters}
    numbers = {symbol_of(name): value for name, value in values.items() if name not in kept}
    return substituted(_program(text, tuple(values)), numbers), kept


def substituted(node: Node, numbers: Mapping[str, Fraction]) -> Node:
    """The tree with the numbers in it, and without a factor 1, a term 0 or a "+ −".

    >>> from svmqp.language.printing import to_text
    >>> from svmqp.language.reading import read_formula
    >>> to_text(substituted(read_formula("a x - 2 b y + c z + b/4"), {"a": 1, "b": -3, "c": 0}))
    'x + 6y − 3/4'
    """
    if (name := tree.name_of(node)) in numbers:
        return numeral(numbers[str(name)])
    if not any(tree.name_of(each) in numbers for each in tree.walk(node)):
        return node
    node = tree.with_children(node, partial(substituted, numbers=numbers))
    match node:
        case Negative(Negative(inside)) | Negative(Number(0) as inside):
            return inside
        case Sum(terms):
            return tree.added(term for term in terms if term != Number(Fraction(0)))
        case Quotient(top, bottom) if (p := _value(top)) is not None and (q := _value(bottom)):
            return numeral(p / q)
        case Times(sign=""):
            return _product(node)
        case Times(left, right) if _value(left) is not None or _value(right) is not None:
            return _product(replace(node, sign=""))
    return node


def _product(node: Times) -> Node:
    factors = _factors(node)
    rest = [factor for factor in factors if _value(factor) is None]
    number = prod((v for v in map(_value, factors) if v is not None), start=Fraction(1))
    if not number or not rest:
        return numeral(number)
    size = reduce(Times, rest if abs(number) == 1 else [numeral(abs(number)), *rest])
    return Negative(size) if number < 0 else size


def _factors(node: Node) -> list[Node]:
    if isinstance(node, Negative):
        return [numeral(-1), *_factors(node.inside)]
    if isinstance(node, Times) and not node.sign:
        return [*_factors(node.left), *_factors(node.right)]
    return [node]


def _value(node: Node) -> Fraction | None:
    if isinstance(node, Negative) and (inside := _value(node.inside)) is not None:
        return -inside
    return node.value if isinstance(node, Number) else None
