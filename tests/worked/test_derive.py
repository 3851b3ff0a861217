"""What `derive` says, for whom, and in which formats."""

import io
import re
import subprocess
import sys

import numpy as np
import pytest

from svmqp import QP, InputError, NotConvexError, derive, hard_margin, problems, soft_margin
from svmqp.kernels import RBF, Precomputed, Sigmoid
from svmqp.verify.command import main
from tests.worked.examples import SOLVABLE, UNSOLVABLE, XOR, XOR_Y, X, Y


def text(problem, **options):
    return " ".join(str(derive(problem, **options)).split())


def test_every_named_problem_has_an_example():
    assert set(problems.CATALOGUE) <= set(SOLVABLE)


@pytest.mark.parametrize(
    ("name", "dual"),
    [
        ("hard", "Σᵢαᵢ − ½ΣᵢΣⱼαᵢαⱼyᵢyⱼ xᵢ·xⱼ subject to αᵢ ≥ 0, for all i Σᵢαᵢyᵢ = 0 7."),
        ("weights", "Σᵢαᵢ − ½ΣᵢΣⱼαᵢαⱼyᵢyⱼ xᵢ·xⱼ subject to 0 ≤ αᵢ ≤ Cᵢ, for all i Σᵢαᵢyᵢ = 0 7."),
        ("svr", "Σᵢ(αᵢ − α*ᵢ)tᵢ − ½ΣᵢΣⱼ(αᵢ − α*ᵢ)(αⱼ − α*ⱼ) xᵢ·xⱼ − εΣᵢ(αᵢ + α*ᵢ) subject to"),
        ("one_class", "−½ΣᵢΣⱼαᵢαⱼ xᵢ·xⱼ subject to 0 ≤ αᵢ ≤ 1/(νm), for all i Σᵢαᵢ = 1 7."),
        ("enclosing_ball", "Σᵢαᵢ‖xᵢ‖² − ΣᵢΣⱼαᵢαⱼ xᵢ·xⱼ subject to αᵢ ≥ 0, for all i Σᵢαᵢ = 1 7."),
        ("lp edge", "−hᵀλ subject to λ ≥ 0 c + Gᵀλ = 0 7."),
    ],
)
def test_the_dual_is_the_one_in_the_books(name, dual):
    assert f"maximise {dual}" in text(SOLVABLE[name]())


def test_the_solution_is_the_one_by_hand():
    worked = text(hard_margin(X, Y))
    assert "w1 = 1, w2 = 1 b = −1 α1 = 1, α2 = 1/2, α3 = 1/2, α4 = 0" in worked
    assert "only a guess" in worked and "confirms the guess" in worked
    assert "The optimum is unique" in worked and "decimals" not in worked
    assert "α1 = 1/8, α2 = 1/8, α3 = 1/8, α4 = 1/8" in text(SOLVABLE["xor"]())


def test_first_index_numbers_everything():
    from_0, from_1 = (text(hard_margin(X, Y), first_index=first) for first in (0, 1))
    for name in ("α0", "w0", "point 0", "points 0, 1 and 2"):
        assert name in from_0 and name not in from_1
    assert "α4" in from_1 and "α4" not in from_0
    assert not re.search(r"[xλ]0|inequality 0", text(SOLVABLE["qp"]()))


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("free b", "−1/2 ≤ b ≤ 1/2"),
        ("free alpha", "0 ≤ α1 ≤ 1/2"),
        ("lp edge", "0 ≤ x1 ≤ 1"),
        ("unconstrained", "−∞ < x2 < ∞"),
        ("not separable", "(1/2)x3 + (1/2)x4 = (1/2)x1 + (1/2)x2 = (0, 0)"),
        ("not separable, kernel", "(1/4)φ(x1) + (3/4)φ(x3) = (3/4)φ(x2) + (1/4)φ(x4)"),
        ("infeasible", "the problem is infeasible"),
        ("unbounded", "the problem is unbounded"),
        ("rbf", "are decimals"),
        ("lasso", "No kernel"),
        ("convex on a plane", "no useful dual"),
    ],
)
def test_what_is_special_is_shown(name, shown):
    assert shown in text((SOLVABLE | UNSOLVABLE)[name]())


def test_a_kernel_that_is_semidefinite_only_once_centred():
    distances = -(np.subtract.outer([1, 3], [1, 3]) ** 2) / 2  # as the linear kernel, but for b
    assert "α1 = 1/2, α2 = 1/2" in text(hard_margin(distances, [-1, 1], kernel=Precomputed()))


def test_an_answer_that_rests_on_rounding_is_not_written_out():
    svm = hard_margin(np.linspace(0, 1, 8), [0, 1] * 4, kernel=RBF(gamma=0.1))
    assert "cannot be worked in numbers" in text(svm)


@pytest.mark.parametrize(
    "build",
    [
        lambda: soft_margin(np.arange(20_000), np.arange(20_000) % 2, kernel=RBF()),
        lambda: problems.portfolio(np.eye(150) + 1, np.arange(150), 3),
        lambda: QP(c=np.ones(5_000), lb=0),
    ],
)
def test_a_large_problem_gets_the_symbols_and_a_sentence(build):
    symbols, numbers = text(build()).split("In numbers")
    assert "maximise" in symbols and "too large" in numbers and len(numbers) < 200


def test_labels_stay_text():
    qp = QP(P=np.eye(2), c=[1, 1], G=[[1, 1]], h=[-9], variable_names=["a_b", "c%"],
            inequality_names=["$5 <b>\x1b[31m{}"])  # fmt: skip
    worked = derive(qp)
    assert "a_b + c% ≤ −9" in str(worked) and r"$5 <b>\x1b[31m{}" in str(worked)
    for source in (worked.to_latex(), worked.to_markdown()):
        assert r"\text{a}\_\text{b}" in source and r"\text{c}\%" in source
        assert r"\$\text{5 }{<}" in source and "<b>" not in source
    assert "no_$" in str(derive(SOLVABLE["weights"]()))


def test_names_that_would_change_a_formula_get_letters():
    worked = text(QP(P=np.eye(2), c=[-1, -2], variable_names=["2", "a + b"]))
    assert "x1: 2 x2: a + b" in worked and "x1 = 1, x2 = 2" in worked


def test_a_notebook_gets_markdown():
    worked = derive(hard_margin(X, Y))
    assert worked._repr_markdown_() == worked.to_markdown()
    assert r"\documentclass" not in worked.to_latex()


def test_a_narrow_terminal_without_greek(monkeypatch):
    monkeypatch.setenv("COLUMNS", "72")
    monkeypatch.setattr(sys, "stdout", io.TextIOWrapper(io.BytesIO(), encoding="ascii"))
    for name in ("svr", "lasso", "portfolio"):
        worked = str(derive(SOLVABLE[name]()))
        assert worked.isascii() and "\\" not in worked
        assert max(map(len, worked.splitlines())) <= 72


def test_wrong_arguments():
    with pytest.raises(InputError, match="Expected a problem, not list"):
        derive(X)
    for first_index in (2, "1", None, [1]):
        with pytest.raises(InputError, match="Choose 0 or 1"):
            derive(hard_margin(X, Y), first_index)
    with pytest.raises(NotConvexError):
        derive(soft_margin([1, 2, 3, 4], Y, kernel=Sigmoid()))


def test_it_needs_neither_cvxpy_nor_threads():
    script = """
import sys, threading
sys.modules["cvxpy"] = threading.Thread.start = None
import svmqp
for kernel in (svmqp.kernels.Linear(), svmqp.kernels.RBF()):
    assert "confirms" in str(svmqp.derive(svmqp.soft_margin([0, 1], [0, 1], kernel=kernel)))
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.parametrize(
    ("points", "labels", "status", "said"),
    [(X, Y, 0, "confirms the guess"), (XOR, XOR_Y, 3, "not separable")],
)
@pytest.mark.parametrize(("name", "start"), [("out.tex", r"\documentclass"), ("out.md", "## Hard")])
def test_the_command_writes_it(points, labels, status, said, name, start, tmp_path, capsys):
    np.savetxt(tmp_path / "points.csv", np.column_stack([points, labels]), "%d", ",")
    options = ["--hard", "--backend", "active-set", "--worked", str(tmp_path / name)]
    assert main([str(tmp_path / "points.csv"), *options]) == status
    written, printed = (tmp_path / name).read_text(encoding="utf-8"), capsys.readouterr().out
    assert written.startswith(start) and said in written
    assert "Wrote" in printed and "No file" not in printed
