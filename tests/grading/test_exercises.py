import numpy as np
import pytest

import svmqp
from svmqp.grading import Grader, expect_close

grade = Grader()


@grade.exercise("value")
def value(x):
    expect_close(x, [1.2345, 7], "Try again.", mistakes={"Mind the sign.": [-1.2345, -7]})


@grade.exercise("function")
def function(square):
    expect_close(square(3), 9, "Try 3.")


@grade.exercise("report")
def report(alpha):
    return svmqp.check(svmqp.hard_margin([1, 3], [-1, 1]), alpha=alpha)


def test_right_answers_pass():
    assert grade("value", x=[[1.2345], [7]]).passed
    assert grade("function", square=lambda x: x * x).passed
    assert grade("report", alpha=[0.5, 0.5]).passed


@pytest.mark.parametrize("x", [..., [1, ...], np.array([..., ...]), {"P": [[...]]}, (..., 1)])
def test_a_blank_neither_passes_nor_raises(x):
    result = grade("value", x=x)
    assert not result.passed
    assert "not answered yet" in str(result)


def test_a_function_that_returns_a_blank_is_a_blank():
    assert "not answered yet" in str(grade("function", square=lambda x: ...))


@pytest.mark.parametrize(
    ("x", "hint"),
    [
        ([-1.2345, -7], "Mind the sign."),
        ([1.23, 7], "more digits"),
        ([0, 0], "Try again."),
        ([np.nan, 7], "Try again."),
        (7, "wrong shape"),
        ("seven", "Give a number"),
    ],
)
def test_a_wrong_answer_gets_its_hint_and_not_the_value(x, hint):
    result = grade("value", x=x)
    assert not result.passed
    assert hint in result.hints[0]
    assert "2345" not in f"{result}{result._repr_html_()}{result.to_dict()}"
    with pytest.raises(AssertionError, match="FAILED"):
        result.assert_passed()


def test_a_broken_function_gets_a_hint():
    assert "ZeroDivisionError" in grade("function", square=lambda x: x / 0).hints[0]
    assert "returned nothing" in grade("function", square=lambda x: None).hints[0]


def test_a_report_of_the_library_keeps_its_conditions():
    result = grade("report", alpha=[1, 1])
    assert result.title.startswith("Exercise report")
    assert not result["complementary_slackness"].passed


def test_a_wrong_name_is_refused():
    with pytest.raises(svmqp.InputError, match="no exercise"):
        grade("missing")
    with pytest.raises(svmqp.InputError, match=r"\['x'\]"):
        grade("value", y=1)
