import math
from decimal import Decimal
from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from svmqp import InputError
from svmqp.grading import expect_close, typed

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
        ("1½", "out of place"),
        ("1.2.3", "out of place"),
        ("(1, 2", "ends too soon"),
        ("1/0", "divides by 0"),
        ("sqrt(-1)", "negative"),
        ("1/2sqrt(2)", "Add brackets"),
        ("(1, 2) + 1", "arithmetic on vectors"),
        ("[1 2; 3]", "differ in length"),
        ("0,5", "decimals with a point"),
        ("0,05", "decimals with a point"),
        ("0,5 1,5", "decimals with a point"),
        ("9^9^9^9", "too large"),
        ("1e999999999", "too large"),
        ("(" * 500, "nested too deeply"),
        ("1" * 10**6, "limit"),
        ("(" + "1," * 5000 + ")" + "*1" * 5000, "too much arithmetic"),
        ([1, None], "blank"),
        ("", "blank"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_what_cannot_be_read_is_refused_with_its_reason(value, reason):
    with pytest.raises(InputError, match=reason):
        typed.number(value, "b")


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from([*"012.,; \n()[]+-*/^'e", "sqrt", "inf", "frac"]), max_size=12))
def test_any_text_gives_numbers_or_an_input_error(pieces):
    try:
        found = typed.floats("".join(pieces))
    except InputError:
        return
    assert not np.isnan(found).any()
