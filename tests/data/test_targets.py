"""Targets that are numbers, points with no target, and what reading imports."""

import subprocess
import sys

import pytest

from svmqp.errors import InputError
from tests.data.samples import ARFF, BODY, CSV, X, mat, npz, parsed

T = [0.5, -1.25, 3.0, 7.5]
WITH_T = "a,b,t\n" + "".join(f"{a},{b},{t}\n" for (a, b), t in zip(X, T, strict=True))
ARFF_WITH_T = ARFF.replace("{no,yes}", "real").replace(BODY, WITH_T.partition("\n")[2])
LIBSVM = "".join(f"{t} 1:{a} 2:{b}\n" for (a, b), t in zip(X, T, strict=True))


@pytest.mark.parametrize(
    "content",
    [WITH_T, LIBSVM, npz(X=X, t=T), mat(X=X, y=T), ARFF_WITH_T],
    ids=["csv", "libsvm", "npz", "mat", "arff"],
)
def test_a_target_of_numbers(content):
    data = parsed(content, target="numbers")
    assert (data.X.tolist(), data.y.tolist(), data.positive) == (X, T, None)


@pytest.mark.parametrize(
    ("content", "options"),
    [(WITH_T, {"drop": "t"}), (CSV, {"label": -1}), (LIBSVM, {}), (npz(X=X), {})],
    ids=["csv", "labels left out", "libsvm", "npz"],
)
def test_no_target(content, options):
    data = parsed(content, target="none", **options)
    assert (data.X.tolist(), data.y.tolist(), data.label_name) == (X, [1] * 4, "")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"target": "numbers"}, "line 2.*must be numbers.*label"),
        ({"target": "none", "positive": "yes"}, "positive.*does not apply"),
        ({"target": "t"}, "'classes', 'numbers' or 'none'"),
    ],
)
def test_a_target_that_does_not_fit(options, message):
    with pytest.raises(InputError, match=message):
        parsed(CSV, **options)


@pytest.mark.slow
def test_a_small_table_needs_no_large_library():
    code = (
        "import io, sys, svmqp.data as d; d.moons(); d.read(io.StringIO('1,2,a\\n3,4,b'));"
        "print({'sklearn', 'pandas', 'pooch', 'matplotlib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


def test_a_word_in_a_target_of_numbers_is_named():
    with pytest.raises(InputError, match="line 3, column 't' holds 'abc'"):
        parsed("x,t\n1,.5\n2,abc\n3,.5\n", target="numbers")


def test_points_on_a_line_need_only_one_column():
    assert parsed("x\n1.5\n2\n", target="none").X.tolist() == [[1.5], [2]]
