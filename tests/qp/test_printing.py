from fractions import Fraction

import numpy as np
import pytest

import svmqp
from tests.problems import EXACT, blobs


def test_text_shows_each_row_with_its_name():
    lines = [
        line.replace("│", "").split() for line in str(EXACT["interval"].svm().primal()).splitlines()
    ]
    assert ["[G", "|", "h]", "=", "w1", "b", "ξ1", "ξ2", "ξ3", "h"] in lines
    assert ["margin", "of", "point", "3", "-2", "-1", "0", "0", "-1", "-1"] in lines


def test_latex_is_typeset_and_ascii():
    qp = EXACT["interval"].svm().dual()
    assert qp.to_latex().isascii()
    assert r"\alpha _{2}" in qp.to_latex()
    assert qp.to_latex() in qp._repr_latex_()


def test_a_large_qp_is_elided():
    qp = svmqp.soft_margin(*blobs(20_000, 30)).primal()
    assert "margin of point 20000" in str(qp)
    assert len(str(qp).splitlines()) < 40
    assert len(qp.to_latex()) < 6000


def test_names_stay_text():
    qp = svmqp.QP(P=np.eye(2), variable_names=["$x_1$ 50%", "\\input{a}\x1b[2J"])
    assert r"\$\text{x}\_\text{1}\$\text{ 50}\%" in qp.to_latex()
    assert "\\input" not in qp.to_latex()
    assert "\x1b" not in str(qp)


def test_fractions_are_printed_as_fractions():
    qp = svmqp.QP(P=[[Fraction(1, 3)]], d=Fraction(1, 7), G=[[1], [1]], h=[Fraction(-2, 3), np.inf])
    assert {"1/3", "1/7", "-2/3", "inf"} <= set(str(qp).split())
    assert r"-\tfrac{2}{3}" in qp.to_latex()
    assert "1/3" in str(qp.dual())
    svm = svmqp.soft_margin([Fraction(1, 3), 1], [-1, 1], Fraction(3, 10))
    assert {"1/9", "3/10"} <= set(str(svm.dual()).split())


def test_numbering_from_one():
    latex = EXACT["interval"].svm().primal().to_latex(first_index=1)
    assert all(name in latex for name in ("w_{1}", r"\xi _{3}", "margin of point 3"))
    assert not any(name in latex for name in ("w_{2}", r"\xi _{0}", "point 0"))
    bounded = svmqp.QP(P=np.eye(2), ub=[np.inf, 0])
    assert r"x_{2} \le 0" in bounded.to_latex(first_index=1)
    named = svmqp.QP(P=np.eye(2), variable_names=["x1", "x2"])
    assert named.to_latex(first_index=1) == named.to_latex()


def test_latex_in_full():
    qp = svmqp.QP(P=np.eye(20))
    assert "x_{10}" not in qp.to_latex()
    assert all(f"x_{{{j}}}" in qp.to_latex(elide=False) for j in range(1, 21))
    with pytest.raises(svmqp.InputError, match="in full"):
        svmqp.QP(c=np.ones(1000)).to_latex(elide=False)
