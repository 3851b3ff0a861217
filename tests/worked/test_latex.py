"""pdfLaTeX sets every worked solution, and no line runs off the page."""

import os
import re
import shutil
import subprocess

import numpy as np
import pytest

from svmqp import QP, derive, problems, soft_margin
from svmqp.kernels import RBF
from tests.worked.examples import CURVED, SOLVABLE, UNSOLVABLE

pytestmark = pytest.mark.slow

ODD = ["a_b", "50%", "$x$", r"\input{z}", "#1 & ~^", "naïve Łódź", "猫", "γ<β>", "W" * 80, "a\nb]"]


def scattered(*shape):
    return np.random.default_rng(0).normal(size=shape)


WIDE = {
    "most points": lambda: soft_margin(scattered(24, 5).round(1), [0, 1] * 12),
    "most features": lambda: soft_margin(scattered(3, 26), [0, 1, 1], [1, 2, 3]),
    "most with a kernel": lambda: problems.svr(scattered(12, 2), scattered(12), kernel=RBF()),
    "long fractions": lambda: problems.portfolio(
        np.diag([997, 991, 983]) + 1, [1.01, 2.03, 3.07], 2.11
    ),
    "tiny and huge": lambda: QP(P=np.diag([1e-30, 3e40]), c=[-1e-7, 7e22], lb=1e-9),
    "odd names": lambda: QP(
        P=np.eye(10), c=range(10), G=-np.eye(10) - 1, h=[-1] * 10,
        variable_names=ODD, inequality_names=ODD,
    ),
    "words": lambda: QP(P=[[2, 1], [1, 2]], c=[1, -9], lb=0, variable_names=["oak_%", "WWWWW $"]),
    "odd classes": lambda: soft_margin([0, 1], [ODD[3], ODD[8]]),
    "too large": lambda: soft_margin(scattered(100, 2), [0, 1] * 50, kernel=RBF()),
}  # fmt: skip


@pytest.fixture
def faults(tmp_path):
    if not shutil.which("pdflatex") and not os.environ.get("SVMQP_REQUIRE_LATEX"):
        pytest.skip("needs pdflatex")

    def compiled(source):
        (tmp_path / "page.tex").write_text(source, encoding="utf-8")
        command = ["pdflatex", "-interaction=nonstopmode", "-no-shell-escape", "page.tex"]
        subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
        log = (tmp_path / "page.log").read_text(encoding="latin-1")
        assert (tmp_path / "page.pdf").exists(), log
        return re.findall(r"^(?:!|Overfull|Missing character).*", log, re.MULTILINE)

    return compiled


def in_article(body):
    """The narrowest of LaTeX's usual pages, with nothing but amsmath and T1 fonts."""
    packages = r"\usepackage[T1]{fontenc}\usepackage{lmodern,amsmath}"
    return rf"\documentclass[11pt]{{article}}{packages}\begin{{document}}{body}\end{{document}}"


@pytest.mark.parametrize("name", [*SOLVABLE, *UNSOLVABLE, *WIDE])
def test_it_compiles_and_fits(name, faults):
    worked = derive((SOLVABLE | UNSOLVABLE | WIDE)[name]())
    assert faults(in_article(worked.to_latex())) == []


@pytest.mark.parametrize(
    ("problem", "options"),
    [
        (SOLVABLE["edge"], {"method": "simplex"}),
        (SOLVABLE["soft"], {"method": "smo"}),
        (SOLVABLE["hard"], {"notation": {"w": "theta", "b": "-theta0"}}),
        (lambda: "min x^2 + 2y^2 st x + y >= u; x <= 4", {"parameter": "u"}),
        *((lambda text=text: text, {}) for text in CURVED.values()),
    ],
)
def test_each_method_compiles_and_fits(problem, options, faults):
    assert faults(derive(problem(), **options).to_latex(standalone=True)) == []


@pytest.mark.parametrize("C", [np.inf, 0.5])
def test_the_numbers_of_six_points_fit_on_two_pages(C, faults, tmp_path):
    svm = soft_margin([[2, 2], [4, 4], [4, 0], [0, 0], [2, 0], [0, 2]], [1, 1, 1, 0, 0, 0], C)
    assert faults(derive(svm, sections="numbers").to_latex(standalone=True)) == []
    assert re.search(r"page.pdf \([12] page", (tmp_path / "page.log").read_text("latin-1"))


def test_a_standalone_document_compiles(faults):
    assert faults(derive(WIDE["odd names"]()).to_latex(standalone=True)) == []


@pytest.mark.parametrize("environment", ["alignat*}{1", "equation*"])
def test_a_line_that_runs_off_the_page_is_noticed(environment, faults):
    end = environment.split("}")[0]
    assert faults(in_article(rf"\begin{{{environment}}} {'xy' * 60} \end{{{end}}}"))
