"""Input that takes a few bytes to give, and any amount of time or memory to use."""

import io
from decimal import Decimal
from fractions import Fraction

import numpy as np
import openpyxl
import pytest
import scipy.sparse as sp

import svmqp
from svmqp import QP, InputError, problems

DOORS = {
    "c": lambda v: QP(c=[v]),
    "d": lambda v: QP(c=[1], d=v),
    "h": lambda v: QP(c=[1], G=[[1]], h=[v]),
    "ub": lambda v: QP(c=[1], ub=v),
    "X": lambda v: svmqp.hard_margin([[v], [1]], [-1, 1]),
    "C": lambda v: svmqp.soft_margin([0, 1], [-1, 1], C=v),
    "penalty": lambda v: problems.lasso([0, 1], [0, 1], v),
}


@pytest.mark.parametrize("door", DOORS)
@pytest.mark.parametrize("kind", [str, Decimal])
@pytest.mark.parametrize("text", ["1e-999999999", "1e999999999", "0e999999999", "0." + "3" * 5000])
def test_a_number_with_too_many_digits_is_refused(door, kind, text):
    with pytest.raises(InputError, match="4,000 digits"):
        DOORS[door](kind(text))


def test_an_exponent_past_what_decimal_takes_is_refused():
    with pytest.raises(InputError, match="4,000 digits"):
        QP(c=["1e-" + "9" * 30])


def test_a_small_number_within_the_limit_stays_exact():
    assert svmqp.solve_exact(QP(c=["1e-400"], lb=1)).objective == Fraction(1, 10**400)


@pytest.mark.parametrize(
    "arguments",
    [
        {"c": sp.coo_array((1, 10**9))},
        {"c": range(10**30)},
        {"P": np.broadcast_to(0.0, (10**6, 10**6))},
    ],
    ids=["c", "range", "broadcast"],
)
def test_an_array_that_only_declares_its_size_is_refused(arguments):
    with pytest.raises(InputError, match="past the limit"):
        QP(**arguments)


def workbook(far_rows, value):
    book, file = openpyxl.Workbook(), io.BytesIO()
    for i in range(200):
        book.active.append([i / 7, i % 2])
    for row in far_rows:
        book.active.cell(row, 16384, value).number_format = "0.00"
    book.save(file)
    return io.BytesIO(file.getvalue())


@pytest.mark.parametrize("rows", [[1], [200], range(1, 2001)])
def test_a_sheet_with_a_far_cell_is_refused_by_its_name(rows):
    with pytest.raises(InputError, match=f"cell XFD{rows[0]}\\b"):
        svmqp.data.read(workbook(rows, 1))


def test_a_far_cell_with_only_a_format_changes_nothing():
    assert svmqp.data.read(workbook([1, 200], None)).X.shape == (200, 1)
