"""Text as students write it is read as they mean it, or refused."""

import pytest

from svmqp import InputError, parse, solve
from svmqp.language.printing import to_latex, to_text
from svmqp.language.reading import read_line

LP = "max 3x + 2y; "
SQUARES = "min (x1+1)^2 + (x2-2)^2 st "
SAME = {
    LP + "x+y<=4 (protein)\nx,y>=0": LP + "protein: x+y<=4; x>=0; y>=0",
    "min x^2+y^2 st x+y>=2 (C1)": "min x^2+y^2 st C1: x+y>=2",
    LP + "x<=4 (labour hours), y<=1 [vitamin A]": LP + "labour hours: x<=4; vitamin A: y<=1",
    LP + "x+y<=4(wood)": LP + "wood: x+y<=4",
    LP + "x<=4 (2); y<=1 (3), x>=0": LP + "x<=4; y<=1; x>=0",
    LP + "x<=4 (1a)\ny<=1 (1b)": LP + "constraint 1a: x<=4; constraint 1b: y<=1",
    LP + "\n(a) x<=4\n(ii) y<=1\n(C3) -x<=0": LP + "a: x<=4; ii: y<=1; C3: -x<=0",
    "(P) max 3x + 2y (profit)\nx+y<=4": LP + "x+y<=4",
    LP + "x,y>=0 (non-negativity)": LP + "non-negativity x: x>=0; non-negativity y: y>=0",
    LP + "x <= 2 (x + y)": LP + "x <= 2*(x + y)",
    SQUARES + "xi>=0": SQUARES + "x_i>=0",
    SQUARES + "0 <= xi <= 1 for all i": SQUARES + "0 <= x_i <= 1",
    SQUARES + "xj >= 0, j=1,2": SQUARES + "x_j >= 0, j=1,2",
    SQUARES + "all xj >= 0": SQUARES + "x_j>=0",
    SQUARES + "x1 >= 1 - xi; xi >= 0": SQUARES + "x1 >= 1 - ξ; ξ >= 0",
    "min λ1 + λ2 st λi >= 0": "min λ1 + λ2 st λ_i >= 0",
    "min sum_i ci xi st xi >= 0; c = (1, 2)": "min sum_i c_i x_i st x_i >= 0; c = (1, 2)",
    "mах 3х + 2у; x + y <= 4": LP + "x+y<=4",
    "min х² + ху st x + y = 1": "min x^2 + xy st x + y = 1",
    LP + "\n(1) x+y<=4\n(2) x,y>=0": LP
    + "constraint 1: x+y<=4; constraint 2 x: x>=0; constraint 2 y: y>=0",
    LP + "sign: x,y>=0": LP + "sign x: x>=0; sign y: y>=0",
    LP + "mu: x,y>=0": LP + "mu1: x>=0; mu2: y>=0",
    LP + "box: x in [0, 1]\n(ii) y free": LP + "box: 0<=x<=1",
    LP + "x=>0, y => 1; 4 => x => y": LP + "x>=0; y>=1; 4>=x>=y",
    LP + "2x >= 4 => x >= 2": LP + "2x>=4; x>=2",
    "z = 3x + 2y -> max\nx+y<=4": "max z = 3x+2y; x+y<=4",
    "F = 3x + 2y → min\nx+y>=4": "min F = 3x+2y; x+y>=4",
    LP + "x, y non-negative": LP + "x>=0; y>=0",
    LP + "x and y are nonnegative": LP + "x>=0; y>=0",
    LP + "all variables >= 0": LP + "x>=0; y>=0",
    LP + "all non-negative": LP + "x>=0; y>=0",
    LP + "x & y >= 0": LP + "x>=0; y>=0",
    "max z = 3x + 2y st z <= 10": "max z = 3x + 2y; 3x + 2y <= 10",
    "max -11μ - 0,5μ^2 s.t. μ ≤ 0": "max -11μ - 0.5μ^2 s.t. μ ≤ 0",
    LP + "0,5x + y <= 2,5; 2(x - 0,5) <= 1": LP + "0.5x + y <= 2.5; 2(x - 0.5) <= 1",
}


@pytest.mark.parametrize("text", SAME)
def test_it_is_read_as_it_was_meant_and_prints_back(text):
    read = str(parse(text))
    assert read == str(parse(SAME[text])) == str(parse(read))


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        (LP + "x+y<=4 kg", '"kg" looks like a unit'),
        (LP + "x<=4 hours; y<=5 hours; all >= 0", "unit"),
        (LP + "x+y<=40h", "unit"),
        (LP + "x+y<=4 t", "unit"),
        (LP + "x+y<=4 m^2", "unit"),
        (LP + "x+y<=8 hours/day", "unit"),
        (LP + "2 kg <= x <= 4 kg", "unit"),
        ("max 3 bread st bread <= 4 (bread)", "two readings: a label"),
        ("max 3x + 2y dollars st x+y<=4", '"dollars" is not a known word'),
        (LP + "assume x >= 1", "not a known word"),
        ("min sin(x) + x^2", '"sin" is not a known word'),
        ("min e^2x - 4x", r"exp\(2x\), or exp\(2\) x"),
        ("min 3e^-2x + x", "two readings"),
        ("min e^2 x - 4x", "an unknown, with e in R"),
        ("max log(x) st x <= e", "an unknown, with e in R"),
        ("max 3X + 2Y st x + y <= 4; x,y >= 0", "X and x would be two different"),
        ("max 3X1 + X2 st X1 + X2 <= 4; x1, x2 >= 0", "two different"),
        ("max 3 Bread st bread <= 4", "two different"),
        (LP + "x, y >= O", "the number 0"),
        (LP + "x + y <= 1,000", "two readings: 1000"),
        (LP + "x >= 0,5y <= 3", "decimal with a point"),
        (LP + "2(x - 1,5) <= 3", "two readings: 1.5"),
        (LP + "sign: x", "must follow the label"),
    ],
)
def test_a_slip_is_refused(text, reason):
    with pytest.raises(InputError, match=reason):
        parse(text)


@pytest.mark.parametrize(
    ("text", "unknowns"),
    [
        ("min x^2 + y^2 st x + y >= u; u in R", "u x y"),
        ("min x^2 + y^2 - u st x + y >= 2u", "u x y"),
        ("min x^2 st x >= 2t; x <= 3 theta; t + theta = 1", "t x θ"),
        ("min x^2 st x >= 4 kg; kg in R", "kg x"),
        ("min R - r st R >= 2; r <= 1", "R r"),
        ("min e^2 st e = x - 1", "e x"),
        ("max width height st width + height = 2", "height width"),
        ("max 3 сахар st сахар <= 1", "сахар"),
    ],
)
def test_an_unknown_that_is_meant_stays(text, unknowns):
    for problem in (parse(text), parse(str(parse(text)))):
        assert sorted(problem.statement.unknowns) == unknowns.split()


def test_points_may_be_paired_with_their_labels():
    svm = parse("hard margin: ((1,1),+1), ((2,3), 1), ((-1,0),-1)")
    assert (svm.X.tolist(), svm.y.tolist()) == ([[1, 1], [2, 3], [-1, 0]], [1, 1, -1])


@pytest.mark.parametrize(
    ("text", "printed"),
    [
        ("2x = 4 => x = 2", ["2x = 4", "x = 2"]),
        ("l => 0", ["l ≥ 0"]),
        ("g = -11μ - 0,5μ^2", ["g = −11μ − 0.5μ²"]),
        (
            "g = b if λ_i >= 0 for all i, -inf otherwise",
            ["g = b if λᵢ ≥ 0 for all i; −∞ otherwise"],
        ),
        ("g = b if λ_i >= 0 for i = 1..3", ["g = b if λᵢ ≥ 0 for i = 1, …, 3"]),
        ("α_i = 0 if f_i > 1 for all i", ["αᵢ = 0 if fᵢ > 1 for all i"]),
    ],
)
def test_a_line_of_working_prints_as_it_was_meant(text, printed):
    line = read_line(text)
    assert [to_text(each) for each in line] == printed
    for each in line:
        assert read_line(to_text(each)) == (each,)
        if "otherwise" not in text:
            assert read_line(to_latex(each)) == (each,)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("max x + y st x <= 3 [2], y <= 1", "an equation number"),
        ("max x st x <= 3[2]", "an equation number"),
        ("max x + y st C1 x + y <= 4, x >= 0", "may be a label"),
        ("max x + y st x + y <= 4 - labour", "may be a label"),
        ("max y st x+y<=4 -x+y<=5", "two constraints"),
        ("max 3chairs + tables st chair + tables <= 4, tables >= 0", "two different unknowns"),
        ("max x_A + y st xA + y <= 4, y >= 0", "two different unknowns"),
    ],
)
def test_a_label_a_lost_comma_or_a_second_spelling_is_refused(text, message):
    with pytest.raises(InputError, match=message):
        parse(text)


def test_a_letter_that_is_squared_in_the_objective_is_fixed_by_a_constraint():
    values = solve("min a^2 + a*b + b^2 st a = 1").values
    assert dict(values) == pytest.approx({"a": 1, "b": -0.5})


def test_a_number_in_brackets_is_a_factor_among_others_and_refused_alone():
    assert solve(LP + "(2) x + (3) y <= 6; x, y >= 0").objective == pytest.approx(9)
    with pytest.raises(InputError, match="a factor"):
        parse(LP + "(2) x + y <= 6")


@pytest.mark.parametrize("comment", ["see page 4 [2]", "was <= 4 -x <= 5"])
def test_a_comment_holds_no_slips(comment):
    assert solve(f"max x st 0 <= x <= 3 # {comment}").objective == pytest.approx(3)
