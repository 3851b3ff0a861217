import numpy as np

import svmqp
from tests.problems import EXACT, blobs


def test_text_shows_each_row_with_its_name():
    lines = [
        line.replace("│", "").split() for line in str(EXACT["interval"].svm().primal()).splitlines()
    ]
    assert ["[G", "|", "h]", "=", "w1", "b", "ξ0", "ξ1", "ξ2", "h"] in lines
    assert ["margin", "of", "point", "2", "-2", "-1", "0", "0", "-1", "-1"] in lines


def test_latex_is_typeset_and_ascii():
    qp = EXACT["interval"].svm().dual()
    assert qp.to_latex().isascii()
    assert r"\alpha _{2}" in qp.to_latex()
    assert qp.to_latex() in qp._repr_latex_()


def test_a_large_qp_is_elided():
    qp = svmqp.soft_margin(*blobs(20_000, 30)).primal()
    assert "margin of point 19999" in str(qp)
    assert len(str(qp).splitlines()) < 40
    assert len(qp.to_latex()) < 6000


def test_names_stay_text():
    qp = svmqp.QP(P=np.eye(2), variable_names=["$x_1$ 50%", "\\input{a}\x1b[2J"])
    assert r"\$\text{x}\_\text{1}\$\text{ 50}\%" in qp.to_latex()
    assert "\\input" not in qp.to_latex()
    assert "\x1b" not in str(qp)
