"""What `derive` says, for whom, and in which formats."""

import io
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest

from svmqp import (
    QP,
    InputError,
    NotConvexError,
    derive,
    hard_margin,
    problems,
    soft_margin,
    solve_exact,
    theory,
)
from svmqp.kernels import RBF, Precomputed, Sigmoid
from svmqp.language.reading import read_line
from svmqp.verify.command import main
from svmqp.worked import methods
from tests.worked.examples import COURSE, CURVED, SOLVABLE, UNSOLVABLE, XOR, XOR_Y, X, Y


def text(problem, **options):
    return " ".join(str(derive(problem, **options)).split())


def test_every_named_problem_has_an_example():
    assert set(problems.CATALOGUE) <= set(SOLVABLE)


@pytest.mark.parametrize(
    ("name", "dual"),
    [
        ("hard", "Σᵢαᵢ − ½ΣᵢΣⱼαᵢαⱼyᵢyⱼxᵢ·xⱼ subject to αᵢ ≥ 0 for all i Σᵢαᵢyᵢ = 0 7."),
        ("weights", "Σᵢαᵢ − ½ΣᵢΣⱼαᵢαⱼyᵢyⱼxᵢ·xⱼ subject to 0 ≤ αᵢ ≤ Cᵢ for all i Σᵢαᵢyᵢ = 0 7."),
        ("svr", "Σᵢ(αᵢ − α*ᵢ)tᵢ − ½ΣᵢΣⱼ(αᵢ − α*ᵢ)(αⱼ − α*ⱼ)xᵢ·xⱼ − εΣᵢ(αᵢ + α*ᵢ) subject to"),
        ("one_class", "−½ΣᵢΣⱼαᵢαⱼxᵢ·xⱼ subject to 0 ≤ αᵢ ≤ 1/(νm) for all i Σᵢαᵢ = 1 7."),
        ("enclosing_ball", "Σᵢαᵢ‖xᵢ‖² − ΣᵢΣⱼαᵢαⱼxᵢ·xⱼ subject to αᵢ ≥ 0 for all i Σᵢαᵢ = 1 7."),
        ("lp edge", "−hᵀλ subject to λ ≥ 0 c + Gᵀλ = 0 7."),
    ],
)
def test_the_dual_is_the_one_in_the_books(name, dual):
    assert f"maximise {dual}" in text(SOLVABLE[name]())


@pytest.mark.parametrize("name", COURSE)
def test_every_method_ends_at_the_answer_of_the_exercise(name):
    problem, value = SOLVABLE[name](), COURSE[name][2].replace("-", "−")
    for method in methods(problem)[: 1 if name in ("ball", "variation") else None]:
        last = derive(problem, method=method, sections="solution").steps[-1]
        assert last.title == "The answer" and f"imum is {value}, at" in str(last)


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("hard", "w₁ = 1, w₂ = 1, b = −1 α₁ = 1, α₂ = 1/2, α₃ = 1/2, α₄ = 0"),
        ("hard", "points 1, 2 and 3 to lie on the margin, and point 4 to lie beyond"),
        ("soft svm", "What is left for b, α₁, α₃ and α₄ is α₁ − α₃ − α₄ = 0"),
        ("soft svm", "if Σᵢαᵢyᵢ = 0, C − αᵢ − μᵢ = 0 for all i; −∞ otherwise"),
        ("line", "maximise α₁ + α₂ + α₃ − ½α₂² − 2α₃² − 2α₂α₃ subject to α₁ − α₂ − α₃ = 0"),
        ("six points", "full width is 2/‖w‖ = √2"),
        ("six points", "f(x) = x₁ + x₂ − 3"),
        ("xor typed", "K(x, z) = (1 + x·z)²"),
        ("xor typed", "= x₁x₂"),
        ("rbf", "K(x, z) = exp(−(1/4)‖x − z‖²)"),
        ("one row", "g = 3λ − (3/8)λ²"),
        ("by cases", "Suppose that x + y = 2, λ₂ = 0 and λ₃ = 0."),
        ("by cases", "x = 4 and y = 2. This violates x + y ≤ 2"),
        ("tableaux", "minimise 4λ₁ + 6λ₂ subject to λ₁ + 3λ₂ ≥ 1 2λ₁ + λ₂ ≥ 1 λ₁ ≥ 0, λ₂ ≥ 0"),
        ("edge", "0 ≤ x₂ ≤ 5/2"),
        ("lp in letters", "minimise bᵀλ subject to λ ≥ 0 Aᵀλ ≥ c"),
        ("qp in letters", "maximise −½(c + Aᵀλ)ᵀQ⁻¹(c + Aᵀλ) − bᵀλ subject to λ ≥ 0"),
        ("elastic net", "minimise ½‖Xw − t‖² + ‖w‖₁ + ½‖w‖² 2. Lifting."),
        ("free b", "−1/2 ≤ b ≤ 1/2"),
        ("free alpha", "0 ≤ α₁ ≤ 1/2"),
        ("unconstrained", "−∞ < x₂ < ∞"),
        ("not separable", "½x₃ + ½x₄ = ½x₁ + ½x₂ = (0, 0)"),
        ("not separable, kernel", "(1/4)φ(x₁) + (3/4)φ(x₃) = (3/4)φ(x₂) + (1/4)φ(x₄)"),
        ("typed infeasible", "the problem is infeasible. The dual is unbounded"),
        ("typed unbounded", "rises without limit. So the problem is unbounded"),
        ("rbf", "are decimals"),
        ("lasso", "No kernel"),
        ("lasso", "minimise ½‖Xw − t‖² + penalty ‖w‖₁ 2. Lifting. Write w as w⁺ minus w⁻"),
        ("convex on a plane", "no useful dual"),
    ],
)
def test_what_a_marker_looks_for_is_shown(name, shown):
    assert shown in text((SOLVABLE | UNSOLVABLE)[name]())


def test_the_dual_function_of_an_lp_has_its_domain():
    lp = QP(c=[-3, -5], G=[[1, 0], [0, 2], [3, 2]], h=[4, 12, 18], lb=0)
    g = "g = −4λ₁ − 12λ₂ − 18λ₃ if λ₁ + 3λ₃ − λ₄ = 3, 2λ₂ + 2λ₃ − λ₅ = 5; −∞ otherwise"
    assert g in text(lp)


def test_the_tableaux_are_those_by_hand():
    worked = text(SOLVABLE["tableaux"](), method="simplex")
    assert re.findall(r"vertex is x₁ = (\S+) and x₂ = (\S+),", worked) == [
        ("0", "0"), ("2", "0"), ("8/5", "6/5"),
    ]  # fmt: skip
    assert "s₁ 0 5/3 1 −1/3 2 6/5" in worked and "λ₁ = 2/5, λ₂ = 1/5" in worked
    assert "Tableau 1, phase I" in text(SOLVABLE["edge"](), method="simplex")
    assert "cannot fall to 0" in text(UNSOLVABLE["typed infeasible"](), method="simplex")
    assert "rise without limit" in text(UNSOLVABLE["typed unbounded"](), method="simplex")


def test_the_steps_of_smo_and_of_the_active_set_method():
    worked = text(soft_margin([-1, 1], [-1, 1], 0.25), method="smo")
    assert "η = 2/4 = 1/2, which the box clips to 1/4. Now α = (1/4, 1/4)" in worked
    worked = text("min (x - 3)^2 st x <= 1", method="active-set")
    assert "p = 3" in worked and "least ratio is 1/3" in worked and "λ = 4" in worked


@pytest.mark.parametrize(
    ("name", "shown"),
    [
        ("not convex", "The minimum is −12, at x₁ = 1, x₂ = 2"),
        ("circle", "global maximum"),
        ("disc", "The minimum is −√5"),
        ("cusp", "need not be a KKT point"),
        ("outside", "infinitely many"),
        ("quintic", "x ≈ −1.167304"),
    ],
)
def test_a_curved_problem_is_solved_by_cases(name, shown):
    worked = derive(CURVED[name])
    assert shown in " ".join(str(worked).split())
    assert all(map(read_line, worked.formulas()))


def test_a_parameter():
    worked = text("min x^2 + 2y^2 st x + y >= u; x <= 4", parameter="u")
    assert "For 0 ≤ u ≤ 6" in worked and "2u²/3 if 0 ≤ u ≤ 6" in worked
    svm = soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1])
    assert "w = (2C, 0)" in text(theory.path(svm, "C"))


def test_it_shows_the_multipliers_of_solve_exact():
    svm = SOLVABLE["six points"]()
    shown = ", ".join(f"α{i} = {a}" for i, a in zip("₁₂₃₄₅₆", solve_exact(svm).alpha, strict=True))
    assert shown in text(svm)


def test_a_cvxpy_maximum_stays_as_it_was_written():
    cp = pytest.importorskip("cvxpy")
    a, b = cp.Variable(name="a"), cp.Variable(name="b")
    worked = text(cp.Problem(cp.Maximize(5 * a + 4 * b), [a + b <= 5, b >= 3]), sections="numbers")
    assert "maximise 5a + 4b" in worked and "b ≥ 3" in worked
    assert "The maximum is 22, at a = 2, b = 3" in worked and "λ₂ = 1 −1" in worked


def test_sections():
    def titles(sections):
        return [step.title for step in derive(hard_margin(X, Y), sections=sections).steps]

    assert titles("both") == titles("symbols") + titles("numbers") == titles(["symbols", "numbers"])
    assert "The data" not in titles("symbols") and "The kernel" not in titles("numbers")
    assert "The dual" in titles("dual") and "The answer" not in titles("dual")
    assert "The answer" in titles("solution") and "The dual" not in titles("solution")


@pytest.mark.parametrize("sign", [{"b": "-b"}, {"f": "w·x − b"}])
def test_the_letters_and_the_sign_of_the_course(sign):
    worked = text(hard_margin(X, Y), notation={"alpha": "lambda"} | sign)
    assert "α" not in worked and "yᵢ(w·xᵢ − b) ≥ 1" in worked
    assert "w₁ = 1, w₂ = 1, b = 1 λ₁ = 1" in worked and "f(x) = x₁ + x₂ − 1" in worked


def test_first_index_numbers_everything():
    from_0, from_1 = (text(hard_margin(X, Y), first_index=first) for first in (0, 1))
    for name in ("α₀", "w₀", "point 0", "points 0, 1 and 2"):
        assert name in from_0 and name not in from_1
    assert "α₄" in from_1 and "α₄" not in from_0
    assert not re.search(r"[xλ]₀|inequality 0", text(SOLVABLE["qp"]()))


@pytest.mark.parametrize("name", ["hard", "xor", "svr", "by cases", "absolute", "not separable"])
def test_a_problem_in_the_plane_has_its_picture(name):
    worked = derive((SOLVABLE | UNSOLVABLE)[name]())
    assert ElementTree.fromstring(worked.picture).tag.endswith("svg")
    curves = ElementTree.fromstring(worked.picture).findall("{*}polyline[@stroke]")
    assert {curve.get("fill") for curve in curves} == {"none"}  # else SVG paints them black
    assert "tikzpicture" in worked.to_latex()
    assert "data:image/svg+xml" in worked.to_markdown() and "<figure>" in worked.to_html()


def test_a_kernel_that_is_semidefinite_only_once_centred():
    distances = -(np.subtract.outer([1, 3], [1, 3]) ** 2) / 2  # as the linear kernel, but for b
    assert "α₁ = 1/2, α₂ = 1/2" in text(hard_margin(distances, [-1, 1], kernel=Precomputed()))


def test_a_kernel_on_strings():
    svm = hard_margin(["a", "b"], [-1, 1], kernel=lambda s, t: float(s == t))
    assert "α₁ = 1, α₂ = 1" in text(svm)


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
    assert "x₁ stands for c%" in str(worked) and r"$5 <b>\x1b[31m{}" in str(worked)
    for source in (worked.to_latex(), worked.to_markdown()):
        assert r"\$\text{5 }{<}" in source and "<b>" not in source
    page = ElementTree.fromstring(f"<div>{re.sub('<img.*?>', '', worked.to_html())}</div>")
    assert page.find(".//math") is not None and page.find(".//b") is None
    assert "no_$" in str(derive(SOLVABLE["weights"]()))


def test_names_that_would_change_a_formula_get_letters():
    worked = text(QP(P=np.eye(2), c=[-1, -2], variable_names=["2", "a + b"]))
    assert "x₂ stands for a + b" in worked and "x₁ = 1, x₂ = 2" in worked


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
    for options, message in [
        ({"method": "simplex"}, "needs a linear program. For this problem, choose 'elimination'"),
        ({"method": "newton"}, "is unknown"),
        ({"sections": "all"}, "Choose 'symbols'"),
        ({"notation": {"alpha": "w"}}, "would stand for both"),
        ({"notation": {"alpah": "a"}}, "not on this page"),
        ({"notation": {"alpha": r"\input{x}"}}, "not a letter or a name"),
        ({"notation": {"alpha": "-a"}}, "cannot change the sign"),
    ]:
        with pytest.raises(InputError, match=message):
            derive(hard_margin(X, Y), **options)
    with pytest.raises(NotConvexError):
        derive(soft_margin([1, 2, 3, 4], Y, kernel=Sigmoid()))


def test_it_needs_neither_cvxpy_nor_sympy_nor_threads():
    script = """
import sys, threading
sys.modules["cvxpy"] = sys.modules["sympy"] = threading.Thread.start = None
import svmqp
for kernel in (svmqp.kernels.Linear(), svmqp.kernels.RBF()):
    assert "gap is 0" in str(svmqp.derive(svmqp.soft_margin([0, 1], [0, 1], kernel=kernel)))
assert "Case 2" in str(svmqp.derive("min x^2 + y^2 st x + y >= 1"))
"""
    subprocess.run([sys.executable, "-c", script], check=True, timeout=120)


@pytest.mark.parametrize(
    ("points", "labels", "status", "said"),
    [(X, Y, 0, "the guess was right"), (XOR, XOR_Y, 3, "not separable")],
)
@pytest.mark.parametrize(("name", "start"), [("out.tex", r"\documentclass"), ("out.md", "## Hard")])
def test_the_command_writes_it(points, labels, status, said, name, start, tmp_path, capsys):
    np.savetxt(tmp_path / "points.csv", np.column_stack([points, labels]), "%d", ",")
    options = ["--hard", "--backend", "active-set", "--worked", str(tmp_path / name)]
    assert main([str(tmp_path / "points.csv"), *options]) == status
    written, printed = (tmp_path / name).read_text(encoding="utf-8"), capsys.readouterr().out
    assert written.startswith(start) and said in written
    assert "Wrote" in printed and "No file" not in printed


def test_a_line_in_the_picture_has_the_name_of_its_constraint():
    worked = derive("max x + y st oak_wood: 2x + y <= 4; x + 2y <= 4; x, y >= 0")
    words = {text.text for text in ElementTree.fromstring(worked.picture).findall("{*}text")}
    assert "oak_wood" in words and r"\_\text{wood}$};" in worked.to_latex()
