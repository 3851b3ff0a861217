"""A verdict for each line of a derivation. Each line here starts with the verdict that it needs."""

import pytest

import svmqp
from svmqp import check, homework, parse, soft_margin

VERDICTS = {"+": "right", "-": "wrong", ">": "follows", "?": "unchecked"}
BOWL = parse("min x^2 + 2y^2 st x + y >= 3")
HILL = parse("max 8x - x^2 + 4y - y^2 st x + y <= 2; x, y >= 0")
BAKERY = parse("max 3x + 2y st 2x + y <= 10; x + 3y <= 15; x, y >= 0")
SHOP = parse(
    "max profit = 40 tables + 30 chairs st 4 tables + 2 chairs <= 72; 2 tables + 4 chairs <= 60"
)
SOFT = soft_margin([[1, 2], [2, 2], [0, 0], [-2, 3]], [1, 1, -1, -1], 1)

DERIVATIONS = {
    "by the dual function": (
        BOWL,
        """
        ? First we form the Lagrangian.
        + L(x, y, λ) = x^2 + 2y^2 + λ(3 - x - y)
        + dL/dx = 2x - λ = 0  =>  x = λ/2
        + ∂L/∂y = 4y − λ = 0, so y = λ/4
        + g(λ) = λ²/4 + λ²/8 + λ(3 − 3λ/4) = 3λ − 3λ²/8
        + max 3λ − 3λ²/8
        + subject to λ >= 0
        + g'(λ) = 3 - 3λ/4 = 0
        + λ = 4
        + g(4) = 6
        + So the answer is (x, y) = (2, 1).
        + f(2, 1) = 4 + 2 = 6
        """,
    ),
    "another sign and letter": (
        BOWL,
        """
        + L = x^2 + 2y^2 + m(x + y - 3)
        + 2x + m = 0
        + m = -4
        - m >= 0
        """,
    ),
    "pasted from LaTeX": (
        BOWL,
        r"""
        + $\mathcal{L}(x, y, \lambda) = x^2 + 2y^2 - \lambda(x + y - 3)$
        + \frac{\partial L}{\partial x} = 2x - \lambda = 0
        + L_y = 4y - \lambda = 0
        + 1) If λ = 0 then x = y = 0, which violates the constraint.
        + x* = 2, y* = 1, f* = 6
        + min f = 6
        + Answer: (2, 1)
        - Answer: (1, 2)
        """,
    ),
    "corners": (
        parse("max 5x1 + 4x2 st 6x1 + 4x2 <= 24; x1 + 2x2 <= 6; x1, x2 >= 0"),
        """
        + corner (4,0): z = 20
        - corner (4,0): z = 21
        + z(4,0) = 20
        - z(4,0) = 21
        + At (0, 3), z = 5*0 + 4*3 = 12
        + B = (3, 1.5) -> z = 21
        + x1 = 0, x2 = 0: z = 0
        ? corner A: z = 21
        ? corner A: z = 20
        ? At the vertex (4, 0):
        + z = 20
        + Step 3: the maximum is 21
        """,
    ),
    "other ways to write a derivative, and a conclusion from the wrong case": (
        parse("min (x - 1)^2 + (y - 2)^2 st x + y <= 1"),
        """
        + L = (x-1)^2 + (y-2)^2 + m(x+y-1)
        + L'y = 2y - 4 + m = 0
        + Lx = 2x - 2 + m = 0
        + L'_m = x + y - 1
        ? L''y = 2
        ? case m = 0:
        + x = 1, y = 2
        - Final answer: x = 1, y = 2
        > The minimum is 0
        """,
    ),
    "a KKT point that is no optimum": (
        parse("min x^2 + 2y^2 st x^2 + y^2 = 1"),
        "+ x = 0, y = 1\n+ The maximum is 2\n+ The minimum is 1\n- Answer: x = 0, y = 1",
    ),
    "no Lagrangian": (BOWL, "+ 2x + u = 0, 4y + u = 0\n+ u = -4\n+ x = 2 and y = 1"),
    "a sign with nothing behind it": (BOWL, "- λ = -4"),
    "a wrong derivative": (
        BOWL,
        """
        + L = x^2 + 2y^2 + l(3 - x - y)
        + dL/dx = 2x - l = 0
        - dL/dy = 2y - l = 0
        > x = y
        + x + y = 3
        > x = 3/2, y = 3/2
        > l = 3
        > f = 27/4
        - x = 17
        """,
    ),
    "a wrong Lagrangian": (
        BOWL,
        """
        - L = x^2 + y^2 + l(3 - x - y)
        + dL/dx = 2x - l
        > dL/dy = 2y - l
        > g(l) = 3l - l^2/2
        > l = 3
        """,
    ),
    "a slip in the arithmetic": (
        BOWL,
        "+ x = λ/2, y = λ/4\n+ λ/2 + λ/4 = 3\n- λ = 9/4\n> x = 9/8\n> y = 9/16",
    ),
    "a g that is right only at the optimum": (BOWL, "- g(λ) = 2λ - 2"),
    "by cases": (
        HILL,
        """
        + L = 8x - x^2 + 4y - y^2 + λ(2 - x - y)
        ? Case 1: λ = 0
        + x = 4, y = 2
        + x + y = 6 > 2, a contradiction
        - x = 0
        + suppose x + y = 2, then 8 - 2x = 4 - 2y
        + x = 2, y = 0, λ = 4
        + The maximum is 12.
        """,
    ),
    "a case that cannot be read": (HILL, "? Case 1: nothing binds\n? x = 4\n+ y = 0"),
    "words that deny": (BOWL, "? x = 0 is not feasible\n? It is false that x = 2\n+ y = 1"),
    "rounding": (parse("min x^2 st 3x >= 1"), "+ x = 0.333\n+ x ≈ 0.3\n- x = 0.3\n- x = 0.336"),
    "a linear program": (
        BAKERY,
        """
        + min 10u + 15v
        + s.t. 2u + v >= 3, u + 3v >= 2
        +      u, v >= 0
        + u = 7/5, v = 1/5
        + x = 3, y = 4, z = 17
        """,
    ),
    "an SVM in letters": (
        SOFT,
        """
        + L = ½‖w‖² + CΣᵢξᵢ + Σᵢαᵢ(1 − ξᵢ − yᵢ(w·xᵢ + b)) − Σᵢμᵢξᵢ
        + ∂L/∂w = w − Σᵢαᵢyᵢxᵢ = 0 ⇒ w = Σᵢαᵢyᵢxᵢ
        + ∂L/∂ξᵢ = C − αᵢ − μᵢ = 0
        + 0 ≤ αᵢ ≤ C
        + g = Σᵢαᵢ − ½‖Σᵢαᵢyᵢxᵢ‖²
        + αᵢ(yᵢ(w·xᵢ + b) − 1 + ξᵢ) = 0
        + 0 < αᵢ < C ⇒ ξᵢ = 0, yᵢ(w·xᵢ + b) = 1
        + α = (26, 0, 18, 8)/49
        + w = (6/7, 4/7), b = -1
        + f(x) = 6/7 x1 + 4/7 x2 - 1
        - ∂L/∂b = Σᵢαᵢyᵢ
        """,
    ),
    "a circle": (
        parse("min x + 2y st x^2 + y^2 <= 1"),
        """
        + L = x + 2y + λ(x^2 + y^2 - 1)
        + 1 + 2λx = 0, 2 + 2λy = 0
        + x = -1/(2λ), y = -1/λ
        + g(λ) = -λ - 5/(4λ)
        + λ = ±sqrt(5)/2
        + x = -1/sqrt(5), y ≈ -0.894
        - value = sqrt(5)
        """,
    ),
    "a chain of equations over several lines": (
        BOWL,
        """
        + L = x^2 + 2y^2 + a(3 - x - y)
        + g(a) = a^2/4 + a^2/8 + a(3 - 3a/4)
        - = 3a - 3a^2/4
        > g'(a) = 3 - 3a/2 = 0
        """,
    ),
    "a wrong case that is given as the answer": (
        BOWL,
        "? case λ = 0:\n+ x = 0, y = 0\n- Hence the solution is x = 0, y = 0",
    ),
    "the letters of a dual": (
        BAKERY,
        "+ min 15p + 10w\n+ s.t. p + 2w >= 3; 3p + w >= 2; p, w >= 0\n+ w = 7/5\n- p = 7/5",
    ),
    "initials, and the name of the objective": (
        SHOP,
        "+ 4t + 2c = 72\n+ 2t + 4c = 60\n+ 6c = 48\n+ t = 14\n+ profit = 800\n- profit = 700",
    ),
    "letters that are declared": (SHOP, "? let x = tables, y = chairs\n+ y = 8\n- x = 15"),
    "by substitution": (
        parse("min 2x^2 + y^2 - x y st x + y = 4"),
        """
        + y = 4 - x
        + f(x) = 2x^2 + (4 - x)^2 - x(4 - x)
        + f'(x) = 8x - 12 = 0
        + x = 1.5
        + f(1.5) = 7
        + f(1.5, 2.5) = 7
        """,
    ),
    "a slip in a substitution": (
        parse("min 2x^2 + y^2 - x y st x + y = 4"),
        "- f(x) = 4x^2 - 8x + 16\n> f'(x) = 8x - 8 = 0\n> x = 1",
    ),
    "g as the constraint": (
        parse("max x y st x + 2y = 8"),
        "+ f(x, y) = x y\n? g(x, y) = x + 2y - 8\n+ ∇g = (1, 2)\n+ ∇f = λ ∇g\n+ g(4, 2) = 0",
    ),
    "gradients that are parallel": (
        parse("max x y st x + 2y = 8"),
        "? ∇f = λ ∇g\n+ ∇f = (y, x)\n+ ∇f = -λ (1, 2)\n+ y = -λ\n+ λ = -2\n- df/dy = 3λ",
    ),
    "a Lagrangian in f and g": (
        parse("min x^2 + 2y^2 st x + y >= 3"),
        """
        ? g(x, y) = 3 - x - y
        + L = f + λ g
        + ∂f/∂x + λ ∂g/∂x = 0
        + λ g(x, y) = 0
        ? g(λ) = 3λ - 3λ^2/8
        - ∇f = λ ∇g
        """,
    ),
    "variables as functions of the multiplier": (
        parse("min x^2 + 2y^2 st x + y >= 3"),
        """
        + L(x, y; λ) = x^2 + 2y^2 - λ(x + y - 3)
        + x(λ) = λ/2, y*(λ) = λ/4
        + From (2), 2x = 4y, i.e. x = 2y.
        - y(λ) = λ/2
        """,
    ),
    "the margin as the full width": (
        parse("hard margin: (0,0)-, (2,0)+, (0,2)+"),
        "+ By symmetry w1 = w2\n+ a2 = a3 = 1/2\n+ margin = 2/||w|| = sqrt(2)\n- margin = 1/2",
    ),
    "a maximum that is turned into a minimum": (
        parse("max 8x - x^2 + 4y - y^2 st x + y <= 2; x, y >= 0"),
        """
        ? min -8x + x^2 - 4y + y^2
        + L = x^2 + y^2 - 8x - 4y + u1(x + y - 2) - u2 x - u3 y
        + 2x - 8 + u1 - u2 = 0
        + (x*, y*) = (2, 0)
        """,
    ),
    "values of multipliers without a Lagrangian": (
        BAKERY,
        "+ μ2 = 1/5\n+ μ = (7/5, 1/5)\n- μ1 = 1/5",
    ),
    "a letter for the second row alone": (BAKERY, "+ v = 1/5"),
    "a 0 that only fits x ≥ 0": (BAKERY, "- λ = 0"),
    "either sign for an equality": (parse("max x y st x + 2y = 8"), "+ λ = -2"),
    "a point that is called x": (
        parse("min x^2 + 2y^2 st x + y >= 3"),
        "+ x* = (2, 1)\n- x = (1, 2)",
    ),
    "a trial that is rejected, and never called a case": (
        BOWL,
        """
        ? First try the unconstrained minimum.
        + ∇f = (2x, 4y) = 0
        + x = y = 0
        ? This violates the constraint.
        + x + y = 3
        - x = 0
        """,
    ),
    "a trial that only the right answer gives up": (
        parse("min (x-3)^2 + (y-2)^2 st x + y <= 3"),
        """
        + df/dx = 2(x-3) = 0 => x = 3
        + df/dy = 2(y-2) = 0 => y = 2
        + x + y = 5 > 3
        + f = (x-3)^2 + (1-x)^2
        + f' = 4x - 8 = 0
        ? f'' = 4 > 0
        + x = 2, y = 1
        """,
    ),
    "a trial that is never given up": (parse("min (x-3)^2 + y^2 st x <= 1"), "- x = 3\n+ y = 0"),
    "a lost multiplier is no trial": (BOWL, "+ L = x^2 + 2y^2 + l(3-x-y)\n- 2x = 0\n+ x = 2"),
    "intercepts for a sketch": (
        BAKERY,
        "+ y = 0 => x = 5\n+ x = 0 => y = 10\n- y = 0 => x = 14\n+ x = 3, y = 4",
    ),
    "the top of the dual function, before it is clipped": (
        soft_margin([-1, 1], [-1, 1], C=0.25),
        "+ α1 = α2\n+ W = 2α1 - 2α1^2\n+ dW/dα1 = 2 - 4α1 = 0\n+ α1 = 1/2 > C\n+ α1 = 1/4",
    ),
    "a negative multiplier, before it is put at 0": (
        parse("min x^2 st x >= -1"),
        "+ L = x^2 - l(1 + x)\n+ g = -l^2/4 - l\n+ g' = -l/2 - 1 = 0\n+ l = -2 < 0\n+ l = 0",
    ),
    "what follows from a doubtful line": (BOWL, "? First guess: x = 5\n? 2x = 10\n+ x = 2"),
    "numbered equations": (
        BAKERY,
        "+ 2x + y = 10 (1)\n+ x + 3y = 15   (2)\n+ 5x = 15 ... (7)\n+ 2y = 4 (2)\n- y = 5 (9)",
    ),
    "a direction that is scaled afterwards": (
        parse("hard margin: (1,1)-, (2,3)+"),
        "+ w = (1, 2), b = -5.5\n- w = (2, 1)\n? d = sqrt(5)\n+ w = (0.4, 0.8)",
    ),
    "a direction that is never scaled": (
        parse("hard margin: (1,1)-, (2,3)+"),
        "- w = (1, 2)\n+ b = -2.2",
    ),
    "contours for a sketch": (
        BAKERY,
        "+ 3x + 2y = 6\n+ 3x + 2y = 12\n+ x = 3, y = 4\n- 3x + 2y = 16\n+ z = 17",
    ),
    "a name for minus the objective": (
        BAKERY,
        "+ z = -3x - 2y\n+ z(5, 0) = -15\n+ z = -17\n- z = 17\n+ value = 17",
    ),
    "one letter for equal multipliers": (
        parse("hard margin: 0+, 1-, 2-"),
        "+ α3 = 0\n+ α1 = α2 = α\n+ W(α) = 2α - α^2/2\n+ α = 2\n+ Σ α_i = 4\n- α = 1",
    ),
    "the dual optimum has a star": (BOWL, "- d* = 5\n+ p* = 6"),
    "names of iterates": (
        parse("min x1^2 + 2x2^2 st x1 + x2 >= 3"),
        "? x^0 = (3, 0)\n? x1 = (0, 3)\n+ x = (2, 1)",
    ),
    "a slip in such a trial": (BOWL, "+ a) λ = 0\n- x = 1\n? not feasible\n+ b) λ > 0"),
    "a case in brackets": (BOWL, "+ Case 1 (λ = 0): x = y = 0\n+ Case 2 (λ > 0): x + y = 3"),
    "corners, of which the last is the answer": (
        BAKERY,
        "+ (0, 5) z = 10\n+ x = 3, y = 4, z = 17\n- x = 0, y = 0, z = 1\n- x = 5, y = 0, z = 15",
    ),
    "values of a kernel, and one letter for all multipliers": (
        parse("hard margin, K = (1 + x·z)^2: (1,1)+, (-1,-1)+, (1,-1)-, (-1,1)-"),
        "+ b = 0\n+ K(x1, x1) = 9\n- K(x1, x2) = 9\n? W = 4α - 24α^2\n? dW/dα = 4 - 48α",
    ),
    "headings that name the active constraints": (
        parse("min (x1-2)^2 + (x2-1)^2 st x1 + x2 <= 2; x1 - x2 <= 0"),
        """
        + L = (x1-2)^2 + (x2-1)^2 + μ1(x1+x2-2) + μ2(x1-x2)
        + (ii) μ1 > 0, μ2 = 0: x = (3/2, 1/2)
        ? Only the second is active:
        ? x1 = x2 = 3/2
        + Answer: x = (1, 1) (minimum)
        """,
    ),
    "another way to write a logarithm": (
        parse("max log(x) + log(y) st 2x + 4y = 16"),
        "+ L = log(x y) + λ(16 - 2x - 4y)\n+ dL/dx = 1/x - 2λ\n- dL/dy = 1/y + 4λ",
    ),
    "the dual function with equal multipliers": (
        parse("hard margin: (1,1)+, (1,-1)+, (-1,0)-"),
        "+ α1 = α2\n+ W = 2α3 - 2α3^2\n+ dW/dα3 = 2 - 4α3 = 0\n+ α3 = 1/2\n- W = 2α3 - α3^2 - 1/4",
    ),
    "another way to write a root": (
        parse("max x^(1/2) y^(1/2) st 2x + 4y = 16"),
        "+ L = sqrt(x y) + λ(16 - 2x - 4y)\n+ dL/dx = 1/2 sqrt(y/x) - 2λ",
    ),
    "f as the letter of a multiplier": (
        BAKERY,
        "+ L = 3x + 2y + (10 - 2x - y) f + (15 - x - 3y) v\n+ dL/dx = 3 - 2f - v",
    ),
    "many optima": (
        parse("min x1 + x3 st x1 + 2x2 <= 5; x1 + 2x3 = 6; x >= 0"),
        "+ x2 = 1, x3 = 3\n+ x2 = 5/2\n- x2 = 3",
    ),
}


@pytest.mark.parametrize("name", DERIVATIONS)
def test_each_line_gets_its_verdict(name):
    problem, marked = DERIVATIONS[name]
    rows = [row.lstrip() for row in marked.strip().splitlines()]
    report = check(problem, working="\n".join(row[2:] for row in rows))
    assert [line.verdict for line in report.lines] == [VERDICTS[row[0]] for row in rows], report
    assert report.passed == all(row[0] in "+?" for row in rows)


def test_the_report_opens_with_the_first_wrong_line_and_shows_each_reading():
    report = check(BOWL, working="L = x^2+2y^2+lambda(3-x-y)\n\ndL/dy = 4y + lambda\nx = 9")
    assert str(report).startswith("Line 3 is wrong. It is not the derivative.")
    assert report.lines[1].reading == "∂L/∂y = 4y + λ" and report.mistakes == ("term_sign",)


@pytest.mark.parametrize("text", ["It is obvious.", "x = = 2", "t = 5", "case λ = 0:", "1 = 1"])
def test_nothing_to_check_does_not_pass(text):
    assert not check(BOWL, working=text)


@pytest.mark.parametrize(
    "text", ["x = 14\ny = 8", "u = 14, v = 8", "4 tables + 2 chairs <= 72", "tables = 14\nP = 700"]
)
def test_working_that_cannot_be_judged_is_left_to_the_lecturer(text):
    assert check(SHOP, working=text).verdict == "undecided"
    assert "by hand" in homework.mark(SHOP, {"working": text}, {"working": 1}).feedback


def test_the_objective_is_a_part_under_its_own_name():
    assert check(SHOP, profit=800) and not check(SHOP, profit=700)


def test_limits():
    lines = ["(x + y + λ + 1)^400 = 0", "x^400^400 = 1", "sum_{i=1}^{10^9} i = x", "x = 2"]
    report = check(BOWL, working="\n".join(lines))
    assert [line.verdict for line in report.lines] == [*["unchecked"] * 3, "right"]
    with pytest.raises(svmqp.InputError, match="300 lines"):
        check(BOWL, working="x = 2\n" * 301)


def test_feedback_has_no_figure_from_the_key():
    marks = homework.mark(BOWL, {"working": "λ = 7\nx = 7/2"}, {"working": 2})
    assert marks.total == 0 and not set("2346") & set(marks.feedback)
    assert "first in line 1" in marks.feedback
