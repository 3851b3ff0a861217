"""The lessons as students use them: with other data, labels and C."""

import re

import pytest

from tests.notebooks.course import LESSONS, code_of
from tests.notebooks.student import run

pytestmark = [pytest.mark.slow, pytest.mark.filterwarnings("error::UserWarning")]

# A lesson, edits of its code, and words that it must then show.
CHANGES = [
    ("01_margins", {"*data.separable()": "data.separable()[0], data.separable()[1] > 0"}, "ρ ="),
    ("01_margins", {"data.separable()": "data.outlier()", "(1, 10, 100)": "(2,)"}, "ρ ="),
    ("02_qp", {"np.array([-1, -1, 1, 1])": "np.array([0, 0, 1, 1])"}, "yf = [1. 1. 1. 3.]"),
    ("02_qp", {"([1, 3], [-1, 1])": "([1, 3, 4], [0, 1, 1])"}, "b = -2: w = [1.]"),
    ("03_kkt", {"sides = [3, 1]": "sides = [3, 2, 0]", "2y^2 st": "3y^2 st"}, "h = 0: λ = 2"),
    ("03_kkt", {"[0, -1]], G=": "[0, 1]], G="}, "the problem is accepted"),
    ("04_duality", {"[4, 0]], [-1, -1, 1, 1]": "[4, 0]], [0, 0, 1, 1]"}, "b = -1.0"),
    ("04_duality", {"data.separable()": "data.outlier()"}, "only 2 points"),
    ("04_duality", {"four = svmqp.hard_margin": "four = svmqp.soft_margin"}, "assumes a hard"),
    (
        "05_soft_margin",
        {"data.overlapping()": "data.separable()", "y, C=1)": "y, C=np.inf)"},
        "W stops at",
    ),
    ("05_soft_margin", {"data.overlapping()": "data.separable(m=48)"}, " of 12,"),
    ("05_soft_margin", {"[0.02, 0.3, 100]": "[0.02, 0.3, 100, np.inf]"}, "no hard margin exists"),
    ("05_soft_margin", {"[1, 1, -1], C=0.3": "[1, 1, 0], C=0.3"}, "b = 0.4, optimal: True"),
    (
        "05_soft_margin",
        {"[[1, 1], [1, -1], [-1, 0]], [1, 1, -1]": "[-1, 1], [-1, 1]"},
        "No support vector is free",
    ),
    ("06_kernels", {"data_set = data.moons": "data_set = data.xor", "1, 300]": "300]"}, "γ = 300"),
    ("06_kernels", {"sigmoid = Sigmoid()": "sigmoid = RBF()"}, "so it was solved"),
    (
        "07_algorithms",
        {"overlapping(m=12, seed=2), C=1": "separable(m=12), C=np.inf"},
        "optimal: True",
    ),
    (
        "07_algorithms",
        {"*data.overlapping(m=12, seed=2)": "[[0, 0], [1, 1]], [0, 1]"},
        "steps in all: 1",
    ),
    (
        "08_generalisation",
        {"draw(20, np.random.default_rng(0))": "draw(30, np.random.default_rng(3))"},
        "★",
    ),
    (
        "08_generalisation",
        {"draw(20, np.random.default_rng(0))": "draw(30, np.random.default_rng(0), 3)"},
        "assumes points in the plane",
    ),
    ("09_practice", {"[1, 2, 9]": "[3]", "load_breast_cancer": "load_wine"}, "with 13 features"),
    (
        "10_digits",
        {"[3, 5]": "[1, 7]", "degree=9, gamma=1": "degree=2, gamma=1"},
        "2,145 features",
    ),
    ("11_proteins", {"made_up()": "made_up(m=60)", "C=1, kernel": "C=np.inf, kernel"}, "mean AUC"),
    ("12_playground", {'preset="separable"': 'preset="xor"'}, "separa"),
    ("13_active_set", {"start=[2, 0]": "start=[4, 1]", "[10, 7, 6]": "[12, 9, 6]"}, "can be kept"),
    ("13_active_set", {"[4, 3]": "[4.5, 0.1]", "[-2, -5]": "[-2, -0.7]"}, "profit 45/2"),
    ("14_losses", {"data.overlapping()": "data.xor()"}, "assumes ρ > 0"),
    (
        "14_losses",
        {
            "data.overlapping()": "data.outlier()[0], np.where(data.outlier()[1] > 0, 'a', 'b')",
            "data.separable()": "data.separable()[0], data.separable()[1] > 0",
            "0.5, 0.8)": "0.5, 1)",
            "[0.1, 0.5, 1.2]": "[9]",
        },
        "ε = 9: 0 support vectors",
    ),
    (
        "15_beyond_svms",
        {"penalty = 100": "penalty = 2000", "target=5": "target=1", "[4, 4]": "[1, 1]"},
        "λ = 0.00",
    ),
    (
        "15_beyond_svms",
        {"[1, 0.6, 0.2, -0.4]": "[-1, -2]", "2]), 4": "2]), 0.5", "target=5": "target=11"},
        "distance 2.8284",
    ),
    ("16_modelling", {"<= 10": "<= 12"}, "The optimum is 18"),
]


@pytest.fixture(autouse=True)
def built_in_data(monkeypatch, tmp_path):
    pooch = pytest.importorskip("pooch")
    pytest.importorskip("anywidget")

    def refuse(*arguments, **options):
        raise ConnectionError("offline")

    monkeypatch.setattr(pooch.HTTPDownloader, "__call__", refuse)
    monkeypatch.delenv("SVMQP_DATA", raising=False)
    monkeypatch.setenv("SVMQP_CACHE", str(tmp_path))


@pytest.mark.parametrize(("lesson", "edits", "words"), CHANGES)
def test_a_changed_lesson_is_true_or_says_what_it_assumes(lesson, edits, words):
    cells, namespace, shown = code_of(lesson, without=["exercise", "slow"]), {}, ""
    for old, new in edits.items():
        assert any(old in cell for cell in cells), old
        cells = [cell.replace(old, new) for cell in cells]
    try:
        for cell in cells:
            shown += run(cell, namespace)
    except AssertionError as error:
        assert words in str(error)
    else:
        assert words in shown and not re.search(r"\bnan\b", shown)


def test_every_lesson_is_changed():
    assert sorted({lesson for lesson, _, _ in CHANGES}) == LESSONS
