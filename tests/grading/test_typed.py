import math
from decimal import Decimal
from fractions import Fraction as F
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmqp import InputError
from svmqp.grading import expect_close, typed

TABLE = Path(__file__).with_name("typed_answers.tsv")
HALF = F(1, 2)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("-7/3", F(-7, 3)),
        ("−7 / 3", F(-7, 3)),
        ("0.1", F(1, 10)),
        ("1E-3", F(1, 1000)),
        ("-2^2", -4),
        ("2**-1", HALF),
        ("1 - 1/2", HALF),
        ("sqrt(9/4)", F(3, 2)),
        ("-½", -HALF),
        (r"$-\frac{1}{2}$", -HALF),
        ("b = -2", -2),
        ("(1, 1/2)", [1, HALF]),
        ("[1; 0.5]", [1, HALF]),
        ("1 -2 +3", [1, -2, 3]),
        ("1\r\n.5\r\n", [1, HALF]),
        ("w* = (2, 1)ᵀ/2", [1, HALF]),
        ("1/2 (2, 1)^T", [1, HALF]),
        ("-(2, 1)", [-2, -1]),
        ("(3,)", [3]),
        ("[]", []),
        ("np.array([1., 0.5])", [1, HALF]),
        ("[Fraction(1, 1), Fraction(1, 2)]", [1, HALF]),
        (r"\begin{pmatrix} 1 \\ \frac12 \end{pmatrix}", [1, HALF]),
        ("[1 2; 3 4]'", [[1, 3], [2, 4]]),
        ("[[1, 2],\n [3, 4]]", [[1, 2], [3, 4]]),
        ("[[1 2]\n [3 4]]", [[1, 2], [3, 4]]),
    ],
)
def test_text_is_read_exactly(text, value):
    found = typed.exact(text)
    assert found.tolist() == value
    assert all(type(entry) is F for entry in found.flat)


@pytest.mark.parametrize("text", ["sqrt(2)/2", "√2/2", "1/√2", "2^(-1/2)", "2sqrt(2)/4", "1/(√2)"])
def test_roots_are_floats(text):
    assert typed.number(text) == pytest.approx(math.sqrt(0.5), rel=1e-15)


def test_each_kind_of_entry_keeps_what_it_knows():
    found = typed.exact([1, F(1, 3), Decimal("0.1"), "1/7", 0.1, np.int64(2)]).tolist()
    assert found == [1, F(1, 3), F(1, 10), F(1, 7), 0.1, 2]
    assert [type(entry) for entry in found] == [F, F, F, F, float, F]


@pytest.mark.parametrize("w", [[1, "1/2"], [[1, 0.5]], [[1], [0.5]], np.array(["1", "1/2"])])
def test_a_vector_may_be_a_list_a_row_or_a_column(w):
    assert typed.vector(w, "w", 2).tolist() == [1, 0.5]
    expect_close(w, "(1, 1/2)", "No.")


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        ("print(1)", "out of place"),
        ("1.2.3", "sign is missing"),
        ("(1, 2", "never closed"),
        ("1/0", "divides by 0"),
        ("sqrt(-1)", "no real value"),
        ("1/2sqrt(2)", "two readings"),
        ("(1, 2) + 1", "arithmetic on vectors"),
        ("[1 2; 3]", "differ in length"),
        ("0,5 1,5", "has 2 numbers. Give one number"),
        ("(1,2)", "has 2 numbers. Give one number"),
        ("1,000", "two readings"),
        ("2·5", "two readings"),
        ("1/3 = 0.5", "is not 0.5"),
        ("b <= 1", "not an inequality"),
        ("9^9^9^9", "past the limit"),
        ("1e999999999", "too large"),
        ("(" * 500, "nested past the limit"),
        ("1" * 10**6, "limit"),
        ("(" + "1," * 5000 + ")" + "*1" * 5000, "past the limit"),
        ([1, None], "blank"),
        ("", "blank"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_refused_with_its_reason(value, reason):
    with pytest.raises(InputError, match=reason):
        typed.number(value, "b")


ROWS = [line.split("\t") for line in TABLE.read_text("utf-8").splitlines()[1:]]
POINTS = [[1, 1], [0, 0], [3, 3], [2, 0]]
# What the third column of the table says in words.
MEANT = {
    "0.(3)": [1 / 3],
    "0.1(6)": None,
    "1(1/2)": None,
    "0.333...": [0.333],
    "2 sqrt(5)/5": [2 / math.sqrt(5)],
    r"\frac{2 \sqrt{5}}{5}": [2 / math.sqrt(5)],
    "α2=1/2, α3=1/2": [0, 0.5, 0.5, 0],
    "0": [0, 0, 0],
    "-I": [[-1, 0], [0, -1]],
    "diag(1, 1, 0)": [[1, 0, 0], [0, 1, 0], [0, 0, 0]],
    "4, 6 and 7": {4, 6, 7},
    "x2, x3, x5": {2, 3, 5},
    "(0,0), (2,0)": {2, 4},
}


@pytest.mark.parametrize(("text", "length", "means"), ROWS, ids=[row[0] for row in ROWS])
def test_answers_as_students_type_them(text, length, means):
    meant = MEANT[text] if text in MEANT else [float(F(each)) for each in means.split(",")]
    if meant is None:
        with pytest.raises(InputError, match="two readings"):
            typed.number(text)
    elif length == "set":
        assert typed.members(text, "support", points=POINTS) == meant
    elif "×" in length:
        assert typed.shaped(text, "P", np.shape(meant)).tolist() == meant
        assert not typed.shaped("0", "P", np.shape(meant)).any()
    else:
        found = typed.vector(text, "it", int(length), rest_zero="left out" in means)
        assert found == pytest.approx(meant, rel=1e-15)


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("1 1/2", [1, 0.5]),
        ("3,5", [3, 5]),
        ("0,5 1,5", [0.5, 1.5]),
        ("0,05; 1½", [0.05, 1.5]),
        ("(1 1/2, 2)", [1.5, 2]),
        ("(2 sqrt(4)/5, 1)", [0.8, 1]),
        ("⟨1, 2⟩", [1, 2]),
        ("y = 2, x = 1", [1, 2]),
        ("(y, x) = (2, 1)", [1, 2]),
        ("x = y = 3", [3, 3]),
        ("x* = 1 and y* = 2.", [1, 2]),
        ("w = 1, 2", [1, 2]),
        ("x = (1, 2)", [1, 2]),
        ("w = 0", [0, 0]),
        ("y = 2, the rest are 0", [0, 2]),
        (["0,5", "1 1/2"], [0.5, 1.5]),
    ],
)
def test_the_reading_with_as_many_numbers_as_were_asked_for(text, values):
    assert typed.vector(text, "The point", 2, names=["x", "y"]).tolist() == values


@pytest.mark.parametrize(
    ("value", "reason"),
    [
        (1, "w has one number. Give 2 numbers"),
        ("1, 2, 3", "w has 3 numbers. Give 2 numbers"),
        ("w1 = 1", "w has one number. Give 2 numbers"),
        ("w0 = 1, w1 = 2", "count from 1 to 2"),
        ("w1 = 1, w1 = 2", "twice"),
        ("b = 1, a = 2", "other names"),
    ],
)
def test_a_message_says_how_many_numbers_are_expected(value, reason):
    with pytest.raises(InputError, match=reason):
        typed.vector(value, "w", 2)


def test_a_decimal_keeps_its_digits():
    found = typed.fitted("w3 = 0.50, w1 = 1/3 ≈ 0.33, w2 = 1.414/2, w4 = 33%", "w", (4,))
    assert np.array_equal(found.places, [np.nan, 3, 2, 2], equal_nan=True)


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"012.,; \n()[]+-*/^'e", "sqrt", "inf", "frac"]), max_size=12))
def test_any_text_gives_numbers_or_an_input_error(pieces):
    try:
        found = typed.floats("".join(pieces))
    except InputError:
        return
    assert not np.isnan(found).any()
