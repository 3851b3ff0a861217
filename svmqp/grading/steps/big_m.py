"""The big-M method: one phase, in which each artificial variable costs a very large number M.

Our tableaux hold `M` as a whole number, so that the ordinary rules choose their pivots. Floats
cannot hold aM + b, so a written entry is the pair (b, a), stored as the complex number b + ai.
"""

from fractions import Fraction

import numpy as np

from svmqp.errors import InputError
from svmqp.exact.scaled import shown
from svmqp.language.evaluation import evaluate
from svmqp.language.reading import read_formula
from svmqp.train.simplex import Tableau
from svmqp.train.simplex.standard_form import StandardForm

M = 10**120

# Some books put a number in place of M.
USUAL_VALUES = (M, *(10**power for power in range(1, 7)))


def objective_row(form: StandardForm, cost: int, penalty: int) -> np.ndarray:
    """The row of `cost` × the objective + `penalty` × the sum of the artificial variables."""
    row = np.full(len(form.start.columns) + 1, Fraction(0))
    row[: len(form.parts)] = [cost * sign * form.matrices.c[j] for j, sign in form.parts]
    row[list(form.start.artificial)] += penalty
    row[-1] = -cost * form.matrices.d
    return row


def with_penalty(form: StandardForm, tableau: Tableau, penalty: int = M) -> Tableau:
    """The big-M tableau that has the basis of a tableau of phase I."""
    return tableau.with_objective(objective_row(form, 1, penalty), phase=2)


def read_entry(text: str) -> complex:
    """The pair that a text such as "2M - 3" stands for."""
    formula = read_formula(text)
    b, at_one, far = (evaluate(formula, {"M": Fraction(value)}) for value in (0, 1, M))
    if np.ndim(b) or far != b + M * (at_one - b) or abs(b) + abs(at_one) > 1e50:
        raise InputError(f"The entry {text:.40} is not of the form aM + b. Write it as in 2M - 3.")
    return complex(b, at_one - b)


def as_pairs(entries: np.ndarray) -> np.ndarray:
    """The pair of each entry of one of our tableaux."""
    return np.array([complex(*_split(entry)) for entry in entries.flat]).reshape(entries.shape)


def entry_text(entry: Fraction) -> str:
    """An entry as a book prints it, such as 2M-3."""
    b, a = _split(entry)
    if not a:
        return shown(b)
    factor = {"1": "", "-1": "-"}.get(str(a), str(a) if a.denominator == 1 else f"({a})")
    return f"{factor}M{'+' if b > 0 else ''}{shown(b) if b else ''}"


def _split(entry: Fraction) -> tuple[Fraction, Fraction]:
    a = (Fraction(entry) / M).limit_denominator(10**30)
    return entry - a * M, a
