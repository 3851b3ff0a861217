"""Symbols that the text has no letter for: collected terms, or a matrix that picks entries."""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.language.blocks import Block
from svmqp.language.expressions import Expression, Term
from svmqp.language.formulation import Piece, filled
from svmqp.language.symbols import Coefficient, Symbol

_ONE = Symbol("1", (), 1)  # as an input, it tells a formula whether fractions are wanted
_MOST_DENSE = 10_000


def derived(
    text: str, shape: tuple[int, ...], value: Callable[[bool], Any], inputs: Iterable[Symbol]
) -> Symbol:
    """A symbol whose `value(exact)` follows from the `inputs`."""
    formula, inputs = partial(_either, value, shape), (_ONE, *dict.fromkeys(inputs))
    return Symbol(text, shape, None, formula, inputs, is_made_up=True)


def summed(text: str, pieces: list[Piece], shape: tuple[int | None, int | None]) -> Coefficient:
    """The pieces added up, as one coefficient. None in the `shape` is the side of a scalar."""
    inputs = [symbol for _, _, M in pieces for symbol in M.symbols()]
    value = partial(filled, pieces, (shape[0] or 1, shape[1] or 1))
    if shape == (None, None) and not inputs:
        return Coefficient(value(True).item())
    symbol = derived(text, tuple(size for size in shape if size), value, inputs)
    return Coefficient.of(symbol).T if shape[0] is None else Coefficient.of(symbol)


def stacked(
    parts: Sequence[Expression], size: int | None, letters: Callable[[], str]
) -> Expression:
    """The parts one below the other, with one term for each block."""
    pieces: dict[Block | None, list[Piece]] = {}
    start = 0
    for part in parts:
        down = slice(start, start := start + (part.size or 1))
        for M, v in part.terms:
            pieces.setdefault(v, []).append((down, slice(0, v.size if v else 1), M))
    terms = (Term(summed(letters(), found, (size, width_of(v))), v) for v, found in pieces.items())
    return Expression(tuple(terms), size)


def width_of(block: Block | None) -> int | None:
    """The length of a block, or None for a scalar."""
    return None if block is None or block.items is None else block.size


def unit(index: int, size: int) -> Coefficient:
    """The column eᵢ, for an `index` that counts from 1."""
    entries = np.eye(1, size, index - 1)[0]
    return Coefficient.of(Symbol(f"e{index}", (size,), entries, is_made_up=True))


def picking(text: str, indices: Sequence[int], size: int) -> Coefficient:
    """The matrix that picks these entries, counted from 1, out of a vector of this size."""
    rows, columns = np.arange(len(indices)), np.array(indices) - 1
    matrix = sp.csr_array((np.ones(len(rows)), (rows, columns)), (len(rows), size))
    is_small = len(rows) * size <= _MOST_DENSE
    entries = matrix.toarray() if is_small else matrix
    return Coefficient.of(Symbol(text, matrix.shape, entries, is_made_up=True))


def _either(value: Callable[[bool], Any], shape: tuple[int, ...], one: Any, *_: Any) -> Any:
    exact = isinstance(np.asarray(one)[()], Fraction)
    return np.asarray(value(exact), object if exact else float).reshape(shape)
