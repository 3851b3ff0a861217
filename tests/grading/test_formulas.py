"""Formulas as parts of an answer. Every expected formula here was derived on paper."""

import pytest

import svmqp
from svmqp import QP, check, check_formulation, hard_margin, homework, parse, soft_margin
from svmqp.grading.parts import part_of
from svmqp.kernels import RBF, Polynomial
from tests.problems import XOR, blobs

BOWL = parse("min x^2 + 2y^2 st x + y >= 3")
HILL = parse("max 8x - x^2 + 4y - y^2 st x + y <= 2; x, y >= 0")
BAKERY = parse("max 3 bread + 2 cake st 2 bread + cake <= 10; bread + 3 cake <= 15; all >= 0")
STRIP = parse("min 2x + y st |x| <= 1; x + y >= 0; y >= 0")
CURVED = parse("min x^2 - 5x + 4 st x^2 - 10x + 24 <= 0")
ENTROPY = parse("min x log(x) + y log(y) st x + y = 1")
SOFT = soft_margin([[1, 1], [1, -1], [-1, 0]], [1, 1, -1], 1)
SQUARE = hard_margin([[2, 2], [4, 4], [4, 0], [0, 0], [2, 0], [0, 2]], [1, 1, 1, -1, -1, -1])
KERNEL = hard_margin(*XOR, kernel=Polynomial(degree=2))
GENERAL = QP(P=[[2, 1], [1, 3]], c=[1, -2], G=[[1, 1], [-1, 2], [0, 1]], h=[1, 2, 3])
STANDARD = parse("min c'x st Ax = b; x >= 0", c=[1, 2, 4], A=[[1, 1, 1], [1, -1, 2]], b=[4, 1])

L = "1/2 ||w||^2 + C sum_i xi_i - sum_i a_i (y_i (w·x_i + b) - 1 + xi_i) - sum_i r_i xi_i"
W = "sum_i a_i - 1/2 sum_i sum_j a_i a_j y_i y_j x_i·x_j"
KERNEL_DUAL = f"max {W.replace('x_i·x_j', 'K(x_i, x_j)')} st a_i >= 0; sum_i a_i y_i = 0"
BOWL_KKT = "2x = l, 4y = l, x + y >= 3, l >= 0, l = 0 or x + y = 3"
KUHN_TUCKER = "8 - 2x <= l, 4 - 2y <= l, x(8 - 2x - l) = 0, y(4 - 2y - l) = 0, l(2 - x - y) = 0"

CIRCLE = parse("min x^2 + 2y^2 st x^2 + y^2 = 1")
TWO_BUMPS = hard_margin([0, 1], [-1, 1], kernel=RBF())

RIGHT = [
    (BOWL, "lagrangian", "L(x, y, u) = x^2 + 2y^2 + 2u(x + y - 3)"),
    (BOWL, "stationarity", "dL/dx = 2x + m = 0; dL/dy = 4y + m = 0"),
    (BOWL, "kkt", BOWL_KKT),
    (BOWL, "dual_function", "g(λ) = 3λ − 3λ²/8"),
    (BOWL, "dual", "min 3u + 0.375u^2 st u <= 0"),
    (BOWL, "dual", "max x^2 + 2y^2 + l(3 - x - y) st 2x = l, 4y = l, l >= 0"),
    (HILL, "lagrangian", "8x - x^2 + 4y - y^2 + l(2 - x - y)"),
    (HILL, "lagrangian", "x^2 - 8x + y^2 - 4y + a(x + y - 2) - b x - c y"),
    (HILL, "kkt", f"{KUHN_TUCKER}, x + y <= 2, l, x, y >= 0"),
    (BAKERY, "dual", "min 15v + 10u st 2u + v >= 3; u + 3v >= 2; u, v >= 0"),
    (BAKERY, "dual_function", "10u + 15v if 2u + v >= 3, u + 3v >= 2; inf otherwise"),
    (BAKERY, "primal", "min -2a - 3b st a + 2b <= 10; 3a + b <= 15; a, b >= 0"),
    (STRIP, "lagrangian", "2x + y + a(x - 1) + b(-x - 1) - c(x + y) - d y"),
    (STRIP, "lagrangian", "2x + y + l1(|x| - 1) - l2(x + y) - l3 y"),
    (CURVED, "dual_function", "4 + 24λ − (5 + 10λ)²/(4 + 4λ)"),
    (CURVED, "kkt", "x = (5 + 10λ)/(2 + 2λ); λ >= 0; λ(x^2 - 10x + 24) = 0; x^2 + 24 <= 10x"),
    (ENTROPY, "dual_function", "-v - 2 exp(-1 - v)"),
    (CIRCLE, "dual_function", "-v if v >= -1; -inf otherwise"),
    (parse("min x + 2y st x^2 + y^2 <= 1"), "dual", "max -5/(4l) - l st l > 0"),
    (parse("min x^4 st x >= 1"), "dual_function", "l - 3 (l/4)^(4/3)"),
    (parse("min exp(x) st x >= 1"), "dual_function", "2l - l log(l)"),
    (parse("min -log(x) - log(y) st x + 2y <= 4"), "dual_function", "2 + log(2 l^2) - 4l"),
    (parse("min |x| + x^2/2 st x >= 2"), "dual_function", "2l - max(0, l - 1)^2/2"),
    (KERNEL, "classifier", "(K(x, (1, 1)) + K(x, (-1, -1)) - K(x, (1, -1)) - K(x, (-1, 1)))/8"),
    (KERNEL, "boundary", "x1 = 0 or x2 = 0"),
    (SQUARE, "classifier", "+1 if x1 + x2 >= 3; -1 otherwise"),
    (hard_margin([-2, 0, 2], [1, -1, 1], kernel=KERNEL.kernel), "boundary", "|x| = sqrt(2)"),
    (TWO_BUMPS, "classifier", "(exp(-(x - 1)^2) - exp(-x^2))/(1 - exp(-1))"),
    (SOFT, "lagrangian", L),
    (SOFT, "stationarity", "w = sum_i a_i y_i x_i; sum_i a_i y_i = 0; a_i + r_i = C"),
    (SOFT, "stationarity", "w = Σ_n a_n y_n x_n; Σ_n a_n y_n = 0; a_n + r_n = C"),
    (SOFT, "dual", "max Σα − ½αᵀQα with 0 ≤ α ≤ C and yᵀα = 0"),
    (SOFT, "dual", "max y'β - 1/2 β'Kβ st sum(β) = 0; 0 <= y_i β_i <= C"),
    (SOFT, "dual", "min 1/2 a'Qa - e'a st y'a = 0, 0 <= a <= C"),
    (SOFT, "dual", "max Σ_n a_n - ||Σ_n a_n y_n x_n||^2/2 st 0 <= a_n <= C; Σ_n a_n y_n = 0"),
    (SOFT, "dual", f"max {W.replace('x_i·x_j', '<x_i, x_j>')} st 0 <= a_i <= C; y'a = 0"),
    (BOWL, "stationarity", "(1) 2x - l = 0\n(2) 4y - l = 0"),
    (parse("min x + 2y st x + y = 4; x, y >= 0"), "dual", "max 4u - 4v st u - v <= 1; u, v >= 0"),
    (SOFT, "dual_function", f"{W} if sum_i a_i y_i = 0, a_i <= C"),
    (SOFT, "primal", "min 1/2 ||w||^2 + C sum_i max(0, 1 - y_i (w·x_i + b))"),
    (SOFT, "w(C)", "(2C, 0) up to C = ½, and then (1, 0)"),
    (SOFT, "w(C)", "(min(2C, 1), 0)"),
    (SQUARE, "classifier", "2x + 2y = 6"),
    (SQUARE, "classifier", "sign(5(x1 + x2 - 3))"),
    (SQUARE, "boundary", "f(x) = 3 - x1 - x2"),
    (soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 8), "classifier", "x/4 + 0.7"),
    (KERNEL, "classifier", "f = x₁x₂"),
    (KERNEL, "dual", KERNEL_DUAL),
    (hard_margin(*XOR, kernel=RBF()), "dual", KERNEL_DUAL),
    (soft_margin(*blobs(300, 20)), "dual", f"max {W} st 0 <= a_i <= C; sum_i a_i y_i = 0"),
    (GENERAL, "dual", "max −½(c + Aᵀλ)ᵀQ⁻¹(c + Aᵀλ) − bᵀλ with λ ≥ 0"),
    (STANDARD, "dual", "max b'y st A'y + s = c; s >= 0"),
    (STANDARD.primal(), "dual", "max k'y st A'y <= c"),
    (BOWL, "dual", {"P": "3/4 I", "c": -3, "G": "-I", "h": 0}),
    (GENERAL, "kkt", "Px + c + G'λ = 0; Gx <= h; λ >= 0; λ'(Gx - h) = 0"),
]

WRONG = [
    (BOWL, "lagrangian", "x^2 + 2y^2 + l(3 - x + y)", "term_sign"),
    (BOWL, "lagrangian", "x^2 + 2y^2 + l(x + y - 3), l >= 0", "multiplier_sign"),
    (BOWL, "lagrangian", "x^2 + 2y^2 + l(4 - x - y)", None),
    (BOWL, "stationarity", "x = l, 2y = l", "half_extra"),
    (BOWL, "stationarity", "2x = l", "stationarity_missing"),
    (BOWL, "stationarity", "dL/dx = 0, dL/dy = 0", "stationarity_missing"),
    (BOWL, "kkt", BOWL_KKT.rpartition(",")[0], "slackness_missing"),
    (BOWL, "kkt", BOWL_KKT.replace("l >= 0, ", ""), "lower_bound_missing"),
    (BOWL, "kkt", BOWL_KKT.replace("y >= 3", "y <= 3"), "inequality_reversed"),
    (BOWL, "kkt", "x = 2, y = 1, l = 4", None),
    (BOWL, "dual_function", "3l - 3l^2/4", "half_lost"),
    (BOWL, "dual_function", "6l - 3l^2/4", "dual_scaled"),
    (BOWL, "dual_function", "6", None),
    (parse("min x^2 + y^2 st x >= 1; y >= 2"), "dual_function", "l - l^2/4 + 4", None),
    (BOWL, "dual", "min 3u - 3u^2/8 st u >= 0", "min_for_max"),
    (BOWL, "dual", "max 3u - 3u^2/8", "lower_bound_missing"),
    (BOWL, "primal", "min 2x^2 + y^2 st x + y >= 3", None),
    (BAKERY, "dual_function", "10u + 15v", "domain_missing"),
    (HILL, "dual", "min 20 - 4m + m^2/2 st m >= 0", "signs_ignored"),
    (BAKERY, "dual", "min 10u + 15v st 2u + v >= 3; u, v >= 0", "constraint_missing"),
    (CURVED, "dual_function", "4 + 24λ − (5 + 10λ)²/(4 + 5λ)", None),
    (CURVED, "dual", "max 4 + 24λ − (5 + 10λ)²/(4 + 4λ) st 0 <= λ <= 100", None),
    (CURVED, "dual_function", "1/max(0, -λ)", None),
    (CIRCLE, "dual_function", "-v if v >= -1.001", "domain_missing"),
    (CIRCLE, "dual_function", "-v if v > -1", None),
    (CIRCLE, "dual_function", "-v if v >= -1; inf otherwise", None),
    (ENTROPY, "dual_function", "-v - 2 exp(-1 - v) if v <= 50", None),
    (BOWL, "dual_function", "3l - 3l^2/8 + max(0, l - 1000)", None),
    (BOWL, "dual_function", "3l - 3l^2/8 + l^3/10^14", None),
    (KERNEL, "classifier", "x1 x2 + max(0, x1 - 100)", None),
    (KERNEL, "classifier", "x1 x2 + x1^3/10^9", None),
    (TWO_BUMPS, "classifier", "K(x, 1) - K(x, 0)", "classifier_scaled"),
    (SOFT, "w(C)", "(2C, 0) if C^2 <= 0.24; (1, 0) otherwise", None),
    (SOFT, "lagrangian", L.rpartition(" - ")[0], "constraint_missing"),
    (SOFT, "lagrangian", L.removeprefix("1/2"), "half_lost"),
    (SOFT, "dual", f"max {W} st 0 <= a_i <= 1; sum_i a_i y_i = 0", "only_for_these_numbers"),
    (SOFT, "dual", f"max {W} st a_i >= 0; sum_i a_i y_i = 0", "upper_bound_missing"),
    (SOFT, "dual", f"max {W} st 0 <= a_i <= C", "equality_missing"),
    (SOFT, "w(C)", "(2C, 0) if C <= 0.51; (1, 0) otherwise", None),
    (SOFT, "w(C)", "(2C, 0) if C <= 1/2", None),
    (SQUARE, "classifier", "f = 2x1 + 2x2 - 6", "classifier_scaled"),
    (SQUARE, "classifier", "3 - x1 - x2", "classes_swapped"),
    (SQUARE, "boundary", "x1 + x2 = 3.01", None),
    (SQUARE, "boundary", "0 = 0", None),
    (KERNEL, "dual", f"max {W} st a_i >= 0; sum_i a_i y_i = 0", None),
]


def cases(rows):
    """Those in letters are tried on other data too, which takes longer."""
    marks = [
        () if row[0] in (BOWL, HILL, BAKERY, STRIP, SQUARE) else pytest.mark.slow for row in rows
    ]
    return [pytest.param(*row, marks=marks[i], id=f"{i} {row[1]}") for i, row in enumerate(rows)]


@pytest.mark.parametrize(("problem", "name", "text"), cases(RIGHT))
def test_right_formulas(problem, name, text):
    check(problem, {name: text}).assert_passed()


@pytest.mark.parametrize(("problem", "name", "text", "mistake"), cases(WRONG))
def test_wrong_formulas_and_their_mistakes(problem, name, text, mistake):
    report = check(problem, {name: text})
    assert report.verdict == "fail" and report.mistakes == ((mistake,) if mistake else ()), report


def test_the_lagrangian_sets_signs_and_scales():
    halves = "x^2 + 2y^2 + 2u(x + y - 3)"  # u = −λ/2
    g = "-6u - 3u^2/2"
    assert check(BOWL, lagrangian=halves, dual_function=g, dual=f"max {g} st u <= 0")
    assert not check(BOWL, dual_function=g)
    for name, optimum in (("dual_function", "6"), ("dual", "max 6")):
        assert not check(BOWL, {"lagrangian": halves, name: optimum})
    report = check(BOWL, lagrangian=halves, dual_function="3u - 3u^2/8")
    assert report.parts == {"lagrangian": True, "dual_function": False}


def test_stationarity_of_a_lagrangian_without_multipliers_for_the_signs():
    partial = "8x - x^2 + 4y - y^2 + l(2 - x - y)"
    assert check(HILL, lagrangian=partial, stationarity="8 - 2x = l, 4 - 2y = l")
    assert not check(HILL, lagrangian=partial, stationarity="8 - 2x = l, 4 - y = l")


def test_what_follows_from_a_wrong_lagrangian_earns_a_share():
    answers = {"lagrangian": "x^2 + y^2 + l(3 - x - y)", "dual_function": "3l - l^2/2"}
    marks = homework.mark(BOWL, answers, dict.fromkeys(answers, 2))
    assert marks.verdicts == {"lagrangian": "wrong", "dual_function": "follows"}
    assert not any(map(str.isdigit, marks.feedback))


def test_the_work_may_be_a_problem_that_was_parsed():
    work = parse("min b'u st A'u >= c; u >= 0", A=[[2, 1], [1, 3]], b=[10, 15], c=[3, 2])
    report = check_formulation(BAKERY, work, form="dual")
    assert report and "\nminimise" in str(report)
    assert not check_formulation(BAKERY, work.with_arguments(b=[10, 16]), form="dual")
    assert check_formulation(SOFT, SOFT) and check_formulation(STRIP, STRIP)


def test_the_letters_of_the_lagrangian_are_parts():
    turned = "x^2 + 2y^2 + mu (x + y - 3)"
    assert check(BOWL, {"lagrangian": turned, "μ": -4})
    report = check(BOWL, lagrangian=turned, mu=4)
    assert not report and "If you gave a Lagrangian" in report.hints[0]
    own = "3 bread + 2 cake + v(15 - bread - 3 cake) + u(10 - 2 bread - cake)"
    assert check(BAKERY, lagrangian=own, u="7/5", v="1/5")
    assert not check(BAKERY, lagrangian=own, v="7/5", u="1/5")
    assert check(SOFT, lagrangian=L, a="(1/4, 1/4, 1/2)")


def test_what_cannot_be_decided_neither_passes_nor_fails():
    far = "(K(x, 1) - K(x, 0))/(1 - exp(-1)) + max(0, x - 99)"
    assert check(TWO_BUMPS, classifier=far).verdict == "undecided"
    assert check(TWO_BUMPS, b=0, classifier=far).verdict == "undecided"
    assert check(TWO_BUMPS, b=1, classifier=far).verdict == "fail"


def test_one_empty_set_does_not_pass_for_another():
    infeasible = "min x + z st x + 2y <= -5; x + 2z = 6; x, y, z >= 0"
    assert check(infeasible, primal="max -a - c st -a - 2b >= 5; a/2 + c = 3; a, b, c >= 0")
    for right, wrong in [("-5", "-6"), ("= 6", "= 7"), ("x + z", "x + 2z")]:
        assert check(infeasible, primal=infeasible.replace(right, wrong)).verdict == "fail"
    unbounded = "max x + 2y st x - y <= 1; x - 2y <= 3; x, y >= 0"
    dual = "min 3v + u st u + v >= 1; -u - 2v >= 2; u, v >= 0"
    assert check(unbounded, dual=dual) and check(
        unbounded, dual="min u - 3v st u - v >= 1; 2v - u >= 2; u >= 0; v <= 0"
    )
    for right, wrong in [("3v", "4v"), (">= 2", ">= 3"), ("u + v", "2u + v")]:
        assert check(unbounded, dual=dual.replace(right, wrong)).verdict == "fail"


def test_the_offset_may_be_subtracted():
    minus = L.replace("+ b", "- b")
    assert check(SOFT, lagrangian=minus, offset="minus") and not check(SOFT, lagrangian=minus)


def test_only_mark_takes_a_rounded_fraction():
    problem, g = parse("min 3x^2/2 st x >= 1"), {"dual_function": "l - 0.167 l^2"}
    assert homework.mark(problem, g, {"dual_function": 1}).total == 1 and not check(problem, g)


def test_a_kernels_primal_in_its_own_features():
    rows = "sqrt(2) (u + v + s) + p + q + b >= 1; sqrt(2) (s - u - v) + p + q + b >= 1"
    rows += "; sqrt(2) (u - v - s) + p + q + b <= -1; sqrt(2) (v - u - s) + p + q + b <= -1"
    svm = hard_margin([[1, 1], [-1, -1], [1, -1], [-1, 1]], [1, 1, -1, -1], kernel=KERNEL.kernel)
    assert check_formulation(svm, f"min (u^2 + v^2 + s^2 + p^2 + q^2)/2 st {rows}")


@pytest.mark.slow
@pytest.mark.parametrize("problem", [HILL, STRIP, CURVED, KERNEL], ids=range(4))
def test_each_model_answer_is_right(problem):
    for name in ("lagrangian", "stationarity", "kkt", "dual_function", "dual", "primal", "working"):
        check(problem, {name: part_of(problem, name).model()}).assert_passed()


@pytest.mark.parametrize("text", ["(x + y + l + 1)^300", "x^2 + exp(exp(exp(99 x)))"])
def test_a_hostile_formula_is_left_to_the_lecturer(text):
    assert check(BOWL, lagrangian=text).verdict == "undecided"
    marks = homework.mark(BOWL, {"lagrangian": text}, {"lagrangian": 1})
    assert marks.verdicts == {"lagrangian": "unreadable"}


@pytest.mark.parametrize(("value", "words"), [("x^2 +", "ends too soon"), ([1, 2], "quotes")])
def test_bad_input(value, words):
    with pytest.raises(svmqp.InputError, match=words):
        check(BOWL, lagrangian=value)
