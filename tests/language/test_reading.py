"""What people type and paste is read as they mean it, or refused with its place."""

import io
import random
from fractions import Fraction as F

import numpy as np
import pytest

from svmqp import InputError, parse
from svmqp.language.arithmetic import FLOATS, symbolic
from svmqp.language.evaluation import evaluate, instances
from svmqp.language.mistakes import TextError
from svmqp.language.printing import to_console, to_latex, to_text
from svmqp.language.reading import read_formula, read_line, read_problem

VALUES = {
    **{"x": 2, "y": 3, "l": 5, "bread": 7, "C": 4, "b": -1, "lambda": F(1, 2), "u1": 2, "u2": 5},
    **{"w": [1, 2], "alpha": [1, 2, 3], "t": [-1, 1, 1], "Q": [[2, 1], [1, 1]]},
    "A": [[0, 1], [2, 0], [1, 1]],
}
FORMULAS = {
    "4xy": 24,
    "u1u2 + u_1 + u₂ + u[1]": 19,
    "2 bread - 3l": -1,
    "lx + lam + λ + \\lambda": F(23, 2),
    "-x^2 + 2^-1 + 2^3^2": F(1017, 2),
    "3l - 3l^2/8": F(45, 8),
    "1/2 x + x/2 y + ½x": 5,
    "0.1 + 0.2": F(3, 10),
    "1½ + 2\\frac{1}{4}": F(15, 4),
    "√(x + bread) + \\sqrt[3]{8} + log(1) + e^(x - 2)": 6,
    "|x - y| + |x||y| + abs(b)": 8,
    "1/2||w||^2 + ‖w‖₁ + norm(w, inf) + \\|w\\|_2^2": F(25, 2),
    "w'Qw + w^T Q^{-1} w + ⟨w, w⟩ + w·w": 25,
    "wᵀ(Q + I/C)w": F(45, 4),
    "1ᵀα + Σα + sum(alpha) + Σαt": 22,
    "\\sum_{i=1}^{m} \\alpha_it_i + sum(alpha[i] for i = 2..3)": 9,
    "ΣΣαᵢαⱼtᵢtⱼaᵢ·aⱼ": 53,
    "||sum_i alpha_i t_i a_i||^2 - ||A'diag(t)α||^2": 0,
    "Σ|αᵢ₊₁ − αᵢ| + max_i α_i + max(w) + (1 - x)_+": 7,
    "sum_ij Q_ij w_i w_j + Q12": 11,
    "g(λ) = 3λ if λ >= 1, -x otherwise": -2,
    "L(x, λ) = x^2 + l(3 - x - y)": -6,
}


@pytest.mark.parametrize("text", FORMULAS)
def test_a_formula_has_its_value_in_every_arithmetic_and_prints_back(text):
    tree, expected = read_formula(text, VALUES), FORMULAS[text]
    assert evaluate(tree, VALUES) == expected
    assert evaluate(tree, VALUES, FLOATS) == pytest.approx(expected)
    assert evaluate(tree, VALUES, symbolic()) == expected
    for printed in (to_text(tree), to_latex(tree)):
        assert read_formula(printed, VALUES) == tree


def test_a_derivative_is_taken_in_symbols():
    import sympy

    w = np.array(sympy.symbols("w1:3"))
    (line,) = read_line("∇_w L = 2w")
    found = instances(line, {"w": w, "L": w @ w}, symbolic())
    assert [(left, right) for left, _, right in found] == [(2 * each, 2 * each) for each in w]


def test_a_decimal_remembers_its_digits():
    assert [read_formula(text).places for text in ("0.50", "1.5e-3", "1/2")] == [2, 4, None]


@pytest.mark.parametrize(
    "text",
    [
        "Maximize Z = 3x1 + 2x2\nSubject to:\n  (1) x1 + x2 <= 4\n  (2) x1 >= 0\n  (3) x2 >= 0",
        "12. max 3x1 + 2x2\n1. x1 + x2 <= 4\n2) x >= 0",
        "max 3x_1 + 2x_2   (1)\ns.t. x_1 + x_2 <= 4   (2)\n x_i >= 0, i = 1, 2   ",
        "max f(x1, x2) = 3x1\n + 2x2 st g(x1, x2) = x1 + x2 <= 4, all >= 0",
        "argmax 3x1 + 2x2 st x1 + x2 <= 4; x in R^2_+",
        r"\max_{x \in \mathbb{R}^2} (3, 2) \cdot x \text{ s.t. } 1^T x \le 4, x \ge 0",
    ],
)
def test_each_way_to_write_a_linear_program_gives_its_matrices(text):
    qp = parse(text).primal()
    assert (qp.c.tolist(), qp.h.tolist()) == ([-3, -2], [4, 0, 0])
    assert qp.G.tolist() == [[1, 1], [-1, 0], [0, -1]]


@pytest.mark.parametrize("text", [text for text in FORMULAS if " if " not in text])
def test_a_console_without_unicode_gets_text_that_reads_back(text, monkeypatch):
    tree = read_formula(text, VALUES)
    monkeypatch.setattr("sys.stdout", io.TextIOWrapper(io.BytesIO(), "ascii"))
    assert to_console(tree).isascii()
    assert read_formula(to_console(tree), VALUES) == tree


SVM = {"X": [[1, 2], [2, 2], [0, 0]], "y": [1, 1, -1], "C": 2}


@pytest.mark.parametrize(
    "text",
    [
        "min 1/2 ||w||^2 + C sum(xi) st y * (X w + b) >= 1 - xi; xi >= 0",
        "min 0.5*w'*w + C*sum(xi)\ns.t. y.*(X*w + b) >= 1 - xi\n xi >= 0",
        "minimize 0.5*sum_squares(w) + C*np.sum(xi) st diag(y) @ (X @ w + b) >= 1 - xi, xi >= 0",
        "min ½‖w‖² + CΣξᵢ with yᵢ(w·xᵢ + b) ≥ 1 − ξᵢ and ξᵢ ≥ 0 for all i",
        "Minimise: 1/2 <w, w> + C Σ_i ξ_i".replace("<", "⟨").replace(">", "⟩")
        + " such that y_i (w x_i + b) >= 1 - xi_i, xi_i >= 0 (i = 1, ..., m).",
        "min 1/2 w^Tw + C sum(xi[i] for i in 1..3) st y[i](x[i]'w + b) >= 1 - xi[i]; xi[i] >= 0",
        r"""\begin{aligned} \min_{\mathbf{w},b,\boldsymbol{\xi}} \quad
        & \frac{1}{2}\|\mathbf{w}\|_2^2 + C\sum_{i=1}^{m}\xi_i \\ \text{s.t.}\quad
        & y^{(i)}\left(w^\top x^{(i)}+b\right) \geq 1-\xi_i,\ i=1,\dots,m \\
        & \xi_i \ge 0 \quad \forall i \end{aligned}""",
        "\ufeffmin\u00a0½‖𝑤‖²\u200b + 𝐶Σ𝜉  # soft\r\nst 𝑦(𝑋𝑤 + 𝑏) ⩾ 1 – 𝜉\r\n\t𝜉 ≧ 0\r\n",
    ],
)
def test_each_way_to_write_the_soft_margin_gives_its_matrices(text):
    qp = parse(text, **SVM).primal()
    assert qp.variable_names == ("w1", "w2", "b", "ξ1", "ξ2", "ξ3")
    assert np.array_equal(qp.P, np.diag([1, 1, 0, 0, 0, 0]))
    assert qp.c.tolist() == [0, 0, 0, 2, 2, 2]
    Z, identity = np.array([[1, 2, 1], [2, 2, 1], [0, 0, -1]]), np.eye(3)
    assert np.array_equal(qp.G, -np.block([[Z, identity], [0 * Z, identity]]))
    assert qp.h.tolist() == [-1, -1, -1, 0, 0, 0]


@pytest.mark.parametrize(
    ("text", "place", "reason"),
    [
        ("x + y", (1, 1), "begins with min or max"),
        ("min x\nst x + >= 1", (2, 8), "is missing"),
        ("min (x + 1", (1, 5), "never closed"),
        ("min x st x ? 1", (1, 12), "no meaning"),
        ("min x 2", (1, 7), "sign is missing"),
        ("min 1/2x", (1, 5), r"two readings: \(1/2\)x, or 1/\(2x\)"),
        ("min x^1/2", (1, 5), "two readings"),
        ("min x + y st 0 <= x, y <= 1", (1, 14), "two readings"),
        ("min x + y st x >= 0 y >= 0", (1, 21), "two readings"),
        ("min x st x + y = 3 x - y = 1", (1, 20), "two readings"),
        ("min 2e+3 st e >= 1", (1, 5), "two readings"),
        ("min x\n- x >= 1\n- y >= 2", (2, 1), "two readings"),
        ("min x2 + y2 st x + y = 1", (1, 5), "Both x and x2"),
        ("min (x - 1)2", (1, 12), "sign is missing"),
        ("min x st x >= 0,5y <= 1", (1, 15), "decimal with a point"),
        ("min x st x > 1", (1, 10), "strict inequality"),
        ("min x st x >= 1, x integer", (1, 20), "integer variable"),
        ("min x st x ∈ {0, 1}", (1, 12), "integer variable"),
        ("min x st x = 1 or x = 2", (1, 19), "All constraints must hold"),
        ("min x st x + y", (1, 10), "not a constraint"),
        ("min x st a: x >= 0; a: x <= 1", (1, 24), "used twice"),
        ("min ||x||^2", (1, 7), "size of x is not known"),
        ("min ||x - a||^2 st x5 >= 0, a = (1, 2)", (1, 20), "no entry 5"),
        ("min a'x + b'x, a = (1, 2), b = (1, 2, 3)", (1, 11), "sizes do not fit"),
        ("min c x, c = (1, 2)", (1, 5), "must be one number"),
        ("min c'x st c x <= 1, c = (1, 2)", (1, 12), "two readings"),
        ("min c'x st x + s = c, c = (1, 2)", (1, 16), "two readings: s in R, or s in R\\^2"),
        ("min x1 + ... + x5", (1, 10), "Dots"),
        ("min x/0", (1, 7), "divides by 0"),
        ("min x^1000", (1, 5), "limit of 400"),
        ("min ((x^20)^20)^20", (1, 7), "limit of 400"),
        ("min " + "(" * 40 + "x", (1, 35), "limit of 30"),
        ("min " + "x*" * 200 + "x", (1, 207), "limit of 100"),
        ("min __import__('os')", (1, 6), "out of place"),
        ("hard margin: (1, 2)+, (0, 0)", (1, 23), "with \\+ or -"),
        ("hard margin: (1, 2)+, 3-", (1, 23), "2 coordinates"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_mistake_has_its_place_and_a_sentence(text, place, reason):
    with pytest.raises(TextError, match=reason) as caught:
        parse(text)
    assert (caught.value.line, caught.value.column) == place


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("min ||x - a||, a = (1, 2)", "has the same minimiser"),
        ("min x + y st x y >= 1", "no product of unknowns in a constraint"),
        ("min x + 2y st x^2 + y^2 <= 1", "no product of unknowns in a constraint"),
        ("min p x + y; p >= 1", "product of the unknowns p and x. If one of them is data"),
        ("max x^2", "curves the wrong way"),
        ("min 2(x₁ − 1)² − x₂² − 4x₁x₂ with x₂ − x₁ = 1, x ≥ 0", "curves the wrong way"),
        ("min x'Qx, Q = [1 2; 2 1]", "curves the wrong way"),
        ("min x^2 + 2.000000000000000001 x y + y^2", "curves the wrong way"),
        ("min -log(1 + x)", "not linear or quadratic"),
        ("min x + 1/x", "divides by an unknown"),
        ("max x y z", "degree above 2"),
        ("min x st |x| >= 1", "non-convex"),
        ("min x st |x| = 1", "non-convex"),
        ("max max(x, 1)", "non-convex"),
        ("min (|x| - 1)^2", "non-convex"),
        ("min abs(abs(x) - 1)", "non-convex"),
        ("min max(x, -5)^2", "non-convex"),
        ("min sum(c .* |x|), c = (1, -1)", "non-convex"),
    ],
)
def test_what_is_no_convex_qp_is_kept_with_the_reason(text, reason):
    problem = parse(text)
    assert not problem.is_convex_qp
    assert str(parse(str(problem))) == str(problem)
    with pytest.raises(InputError, match=reason):
        problem.primal()


@pytest.mark.parametrize(
    "text",
    [
        "x" * 60_000,
        "min sum_{i=1}^{1000000000} x",
        "min ||x||^2 st x in R^1000000000",
        "min sum_{i=1}^{999} sum_{j=1}^{999} sum_{k=1}^{999} i j k x",
        "min x + " + "9" * 2000,
    ],
    ids=lambda text: text[:30],
)
def test_a_short_text_for_a_vast_problem_is_refused(text):
    with pytest.raises(InputError, match=r"limit|up to|too long"):
        parse(text)


PIECES = (  # noqa: SIM905
    "x y z x1 x_i a a_i A b c I e i 0 1 2 0.5 ½ + - * · / ^ ² ' ( ) ( ) [ ] { } | || _ , ; : "
    "\n <= >= = sum Σ max min log sqrt diag inf for all if otherwise or in R .. "
    "∂ ∇ L( K( \\frac st where free ±"
).split(" ")
DATA = "; a = (1, 2); A = [1 2; 0 1]; c = (3, 4)"


def formula(draw, depth):
    if depth == 0:
        return draw.choice(
            ["x", "x_i", "x1", "s", "a", "a_i", "A", "A_ij", "c", "I", "2", "0", "i"]
        )
    forms = (
        "{} + {}|{} - {}|({}) ({})|({})·({})|({})'({})|({}) .* ({})|({})/({})|({})^2|-({})|({})'"
        "|sum({})|sum_i ({})|sum_j ({})|norm({}, 1)|norm({})^2|abs({})|max({}, {})|max({})"
        "|({}, {})|diag({})|({})^-1|({})_1|sqrt({})|max_i ({})"
    )
    return draw.choice(forms.split("|")).format(
        *(formula(draw, draw.randrange(depth)) for _ in "ab")
    )


def texts(seed):
    draw = random.Random(seed)
    for _ in range(150):
        pieces = draw.choices(PIECES, k=draw.randint(1, 7))
        yield draw.choice(["min ", "min x st ", ""]) + draw.choice([" ", ""]).join(pieces)
        row = f"; {formula(draw, 2)} <= {formula(draw, 1)}" if draw.random() < 0.5 else ""
        yield f"min {formula(draw, 3)}{row}{DATA}"


@pytest.mark.parametrize(
    "seed", [*range(2), *(pytest.param(seed, marks=pytest.mark.slow) for seed in range(2, 24))]
)
def test_any_text_is_refused_or_means_what_its_tree_does(seed):
    for text in texts(seed):
        try:
            holds_for(text)
        except Exception as error:
            raise AssertionError(text) from error


def holds_for(text):
    for read in (read_line, read_problem):
        try:
            found = read(text)
        except InputError:
            continue
        for tree in found if read is read_line else ():
            try:
                evaluate(tree, VALUES)
            except InputError:
                continue
    try:
        problem = parse(text)
        qp = problem.primal()
    except InputError:
        return
    assert str(parse(str(problem))) == str(parse(problem.to_latex())) == str(problem)
    x, sign = np.arange(len(qp.c)) * 3 + 1, 1 if problem.sense == "min" else -1
    if len(problem.variables) == len(problem.formulation.variables):  # it has no helpers
        point = problem.unknowns(np.pad(x, (0, len(qp.h) + len(qp.k))))
        point = {block.symbol: point[block.name] for block in problem.variables}
        values, program = problem.statement.values() | point, problem.statement.program
        if all(len(shape) < 2 for shape in problem.statement.unknowns.values()):
            assert sign * qp.objective(x) == pytest.approx(
                float(np.sum(evaluate(program.objective, values)))
            )
            rows = [each for row in program.constraints for each in instances(row, values)]
            if not len(qp.k) and all(sign == "≤" for _, sign, _ in rows):
                assert qp.G @ x - qp.h == pytest.approx([float(a - b) for a, _, b in rows])
