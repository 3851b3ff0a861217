"""Each exercise passes its worked solution, and neither a blank nor a wrong answer."""

import ast
import re

import numpy as np
import pytest

import svmqp
from svmqp.exercises import grade
from tests.notebooks.course import LESSONS, blanks_of, solutions_of

BLANKS = {number: code for lesson in LESSONS for number, code in blanks_of(lesson).items()}
SOLUTIONS = {number: code for lesson in LESSONS for number, code in solutions_of(lesson).items()}

# A slip that a student might make, as an edit of the solution, and words of the hint it earns.
SLIPS = [
    ("1.1", "functional=15", "functional=-15", "label"),
    ("1.1", "geometric=3", "geometric=0.6", "‖w‖²"),
    ("1.2", " / 2", "", "whole gap"),
    ("1.3", "b=-1.56", "b=1.56", "sign"),
    ("1.3", "w=[0.24, 0.32], b=-1.56", "w=[0.6, 0.8], b=-3.9", "length"),
    ("2.1", "[[2, 1], [1, 4]]", "[[1, 0.5], [0.5, 2]]", "½"),
    ("2.1", "G=[[-1, 1]], h=[-1]", "G=[[1, -1]], h=[1]", "≥"),
    ("2.2", "[1, 1, 0]", "[1, 1, 1]", "Hint"),
    ("2.3", "-Z", "Z", "Hint"),
    ("3.1", "-(0.5**0.5)], nu=1", "0.5**0.5], nu=-3", "maximum"),
    ("3.1", "nu=1", "nu=-1", "sign"),
    ("3.2", "x=[1.5, 1.5], lam=[1, 0, 2]", "x=[1, 2], lam=[2, 0, 0]", "fails at x2 ≤ 1.5"),
    ("3.3", "change=-", "change=", "sign"),
    ("4.1", "5 / 8", "-5 / 8", "Hint"),
    ("4.2", "np.outer(y, y) * ", "", "Hint"),
    ("4.3", "(1, -1)", "(-1, 1)", "positive class first"),
    ("5.1", "0.75, 1.25, 0.5", "0, 1.25, 0", "inside the margin"),
    ("5.2", "[1] * n", "[0.5] * n", "Hint"),
    ("5.3", " & (alpha < C)", "", "Hint"),
    ("5.4", ".max()", ".sum()", "each α alone"),
    ("6.1", "np.sqrt(2)", "1", "weight"),
    ("6.2", "v=[1, -1]", "v=[1, 1]", "not negative"),
    ("6.3", "(alpha * y)", "alpha", "labels"),
    ("7.1", "y[p], -y[q]", "1, -1", "different labels"),
    ("7.1", "for i in (p, q)", "for i in (p,)", "box"),
    ("7.1", "- 2 * K[p, q]", "", "could be higher"),
    ("7.2", " + C * xi.sum()", "", "not feasible"),
    ("7.3", "1 + np.sqrt", "1 - np.sqrt", "feasible set"),
    ("8.1", "[0, 0, 1]", "[1, 1, 0]", "No plane"),
    ("8.2", "[0, -10]", "[0, -0.5]", "Only 2"),
    ("8.3", "999", "899", "essential"),
    ("9.1", "in categories", "in sorted(categories)", "order"),
    ("9.2", "(test - mean) / deviation", "(test - test.mean(0)) / test.std(0)", "of their own"),
    ("9.3", "X[~held], y[~held]", "X, y", "training error"),
    ("10.1", "value > 0", "value < 0", "positive f"),
    ("10.2", "-1.0", "0.0", "paper"),
    ("10.3", "260 * 259", "256 * 259", "exactly 4"),
    ("11.1", "plain=4", "plain=2", "counts"),
    ("11.2", "np.sqrt", "np.array", "squared"),
    ("11.3", "(np.sign(differences).mean() + 1) / 2", "np.mean(differences > 0)", "tie"),
    ("12.1", "y=[1, -1, 1, -1]", "y=[1, -1, -1, 1]", "conic"),
    ("12.2", "[-1.5, 0]", "[1, 0]", "factor of 1.33"),
    ("1.1", "geometric=3", "geometric=-3", "Check the sign"),
    ("4.1", "5 / 8, 1 / 8", "0.62, 0.12", "five digits"),
    ("2.1", "h=[-1]", "h=[1]", "sign of h"),
    ("2.2", "[1, 1, 0]", "[0.5, 0.5, 0]", "½"),
    ("3.2", "[1, 0, 2]", "[-1, 0, -2]", "wrong sign"),
    ("3.2", "[1, 0, 2]", "[0.5, 0, 1]", "half"),
    ("3.2", "[1, 0, 2]", "[1, 2, 0]", "order"),
    ("3.2", "[1, 0, 2]", "[1, 1, 2]", "must be 0"),
    ("3.2", "[1, 0, 2]", "[0, 0, 0]", "is not 0"),
    ("3.2", "x=[1.5, 1.5]", "x=[2, 3]", "violates"),
    ("3.2", "x=[1.5, 1.5], lam=[1, 0, 2]", "x=[0, 1.5], lam=[0, -4, 3]", "λ < 0"),
    ("7.1", "in (p, q):", "in ():", "box"),
    (
        "7.1",
        "return alpha + eta * direction",
        "eta = (t[p] - t[q]) / (K[p, p] + K[q, q] - 2 * K[p, q])\n"
        "    return np.clip(alpha + eta * direction, 0, C)",
        "Clip the step",
    ),
    ("8.3", "999", "1000", "ℓ + 1"),
    ("8.3", "999", "998", "Bound K"),
    ("9.3", "errors / len(y)", "errors", "count of the errors"),
    ("13.1", "[-g, ", "[g, ", "raises f"),
    ("13.1", "z[n:]", "-z[n:]", "wrong sign"),
    ("13.2", "rate > 0", "rate != 0", "negative"),
    ("13.2", "[1, *", "[9, *", "full step"),
    ("13.2", "rate > 0", "(rate > 0) & (slack > 0)", "at once"),
    ("13.3", "7 / 5, 6 / 5", "5, 0", "lower hᵀλ"),
    ("13.3", "7 / 5, 6 / 5", "5 / 3, 2 / 3", "product 1"),
    ("13.3", "[2, 3, 0]", "[0, 7 / 3, 10 / 3]", "not made"),
    ("13.4", "[1, 1, 0, 3]", "[1, -1, 0, -3]", "negative"),
    ("13.4", "[1, 1, 0, 3]", "[1, 1, 0, 1]", "x2 does not cancel"),
    ("13.4", "[1, 1, 0, 3]", "[0, 1, 1, 1]", "no contradiction"),
    ("14.1", "(2 * C)", "C", "½Cξ²"),
    ("14.1", "(2 * C)", "2 * C", "brackets"),
    ("14.1", "np.eye(m) / ", "1 / ", "diagonal only"),
    ("14.1", "-np.ones(m)", "np.ones(m)", "Hint"),
    ("14.2", "largest=0.3", "largest=0.15", "half of ν"),
    ("14.2", "with_slack=12", "with_slack=24", "both classes"),
    ("14.2", "support=13", "support=12", "other way"),
    ("14.3", "w=1 / 2", "w=3 / 4", "by ε"),
    ("14.3", "-1 / 8, 0, 1 / 8", "1 / 8, 0, -1 / 8", "wrong sign"),
    ("14.4", "np.sqrt", "", "R²"),
    ("14.4", "alpha @ np.diag(K) - ", "", "origin"),
    ("15.1", "np.maximum(0, p - candidates.max())", "p.clip(0) / p.clip(0).sum()", "divides"),
    ("15.1", "candidates.max()", "max(0, candidates.max())", "may be negative"),
    ("15.2", "[1, 0, 0, -2]", "[3, 0, 0, -4]", "shrinks"),
    ("15.2", "least=4", "least=3", "Negative targets"),
    ("15.3", "feasible and tight", "feasible", "must reach"),
    ("15.3", "feasible and tight", "tight", "at most τ"),
    ("15.3", "X @ w - t", "t - X @ w", "refused"),
    ("15.4", "0, 1 / 4, 3 / 4", "1 / 6, 0, 5 / 6", "less risk"),
    ("15.4", "5 / 8", "5 / 4", "half of it"),
    ("3.4", "; l (4 - x - y) = 0", "", "slackness"),
    ("3.4", "l >= 0", "l <= 0", "Hint"),
    ("3.4", "6y", "3y", "Hint"),
    ("3.4", "x + y >= 4; ", "", "Hint"),
    ("4.4", "5l^2/4", "5l^2/2", "Hint"),
    ("4.4", "5 - x - 2y", "x + 2y - 5", "Hint"),
    ("4.4", "5l - 5l^2/4", "5", "Hint"),
    ("5.5", " if C <= 1/8; 1/2 otherwise", "", "Hint"),
    ("5.5", "4C if C <= 1/8", "2C if C <= 1/4", "Hint"),
    ("7.4", "[1, 1 / 2, 1 / 2]", "[5 / 2, 1 / 2, 2]", "Hint"),
    ("7.4", "[1, 1 / 2, 1 / 2]", "[1, 1 / 2, 1]", "Hint"),
    ("7.4", "[1, 1 / 2, 1 / 2]", "[1 / 2, 1 / 2, 0]", "Hint"),
    ("7.4", "[1 / 2, 1 / 2, 0]", "[1, 0, 1]", "Hint"),
    ("13.5", "(0, 3)", "(0, 5)", "ratio"),
    ("13.5", ", (3, 2)", "", "Go on"),
    ("13.5", "(0, 3), ", "", "Hint"),
    ("13.5", "(0, 0), (0, 3), ", "", "Hint"),
    ("16.1", "max", "min", "Hint"),
    ("16.1", "wheat, beans >= 0", "", "Hint"),
    ("16.1", "water: wheat + 3 beans <= 30", "", "Hint"),
    ("16.1", "<= 12", "= 12", "Hint"),
    ("16.1", "5 wheat + 4 beans", "4 wheat + 5 beans", "Hint"),
    ("16.2", "[6, 6]", "[3, 9]", "vertices"),
    ("16.2", "[3, 1, 0]", "[-3, -1, 0]", "negative"),
    ("16.3", "66 / 5", "18", "water"),
    ("16.3", "18 / 5", "9", "inside its range"),
    ("16.4", "[4, 8]", "[-1, 3]", "changes"),
    # Functions that are right on some data only.
    ("1.2", "return (", "return abs(", "Hint"),
    ("1.2", ".min()", ".mean()", "Hint"),
    ("2.3", "[1] * n + [0]", "[1] * (n + 1)", "Hint"),
    ("2.3", "m, n = X.shape", "m, n = len(X), 2", "Hint"),
    ("4.2", "y[None, :]", "np.ones((1, m))", "Hint"),
    ("4.2", "-np.eye(m)", "np.eye(m)", "Hint"),
    ("4.3", "weights=alpha[y == sign]", "weights=alpha[y == sign] > 0", "weighted mean"),
    ("5.2", "m, n = X.shape", "m, n = len(X), 2", "Hint"),
    ("5.2", "np.full(m, C)", "np.ones(m)", "Hint"),
    ("5.3", "alpha < C", "alpha < 1", "Hint"),
    ("5.3", "(alpha > 0) & ", "", "Hint"),
    ("5.3", "(alpha * y) @", "(alpha * y * (alpha < C)) @", "Hint"),
    ("6.3", "kernel(Z, X)", "Z @ X.T", "Hint"),
    ("7.1", "[0, C]", "[0, 1]", "box"),
    ("7.1", "[0, C]", "[-9, C]", "box"),
    ("7.1", "eta * direction", "max(eta, 0) * direction", "negative"),
    ("7.2", "C * xi.sum()", "C * (xi > 1).sum()", "Hint"),
    ("7.2", "X @ w + b", "X @ w", "Hint"),
    ("7.3", "(1 + np.sqrt(1 + 4 * mu)) / 2", "1 + mu", "Hint"),
    ("9.1", "value == category", "value[0] >= category[0]", "Hint"),
    ("9.2", "(test - mean)", "(test - test.mean(0))", "same mean"),
    ("9.3", "np.unique(fold)", "range(4)", "Hint"),
    (
        "9.3",
        "fold == j for j in np.unique(fold)",
        "np.arange(40) % 4 == j for j in range(4)",
        "Hint",
    ),
    ("9.3", "errors += np.sum", "errors += len(y) / len(set(fold)) * np.mean", "size"),
    ("9.3", "y[~held], C", "y[~held], 1", "Hint"),
    ("10.1", "np.bincount(winners).argmax()", "np.unique_counts(winners).counts.argmax()", "Hint"),
    ("10.1", "np.bincount(winners)", "np.bincount(winners, abs(f))", "one vote"),
    ("10.1", "np.bincount(winners)", "np.bincount(winners)[:4]", "any number"),
    ("10.2", "np.full(image.shape, -1.0)", "image.copy()", "blank"),
    ("10.2", "-1.0", "-1", "Hint"),
    ("11.2", "np.add.outer(K.diagonal(), K.diagonal())", "2", "diagonal"),
    ("11.3", "scores[y == -1]", "scores", "Hint"),
    ("13.1", "[P, rows.T]", "[P, -rows.T]", "wrong sign"),
    ("13.2", "rate[closing])]", "rate[closing])[-1:]]", "least ratio"),
    ("13.2", "rate[closing])]", "rate[closing])[:1]]", "least ratio"),
    ("13.2", "rate > 0", "rate >= 1", "small one"),
    ("13.2", "rate > 0", "(rate > 0) & (rate == rate.max())", "Hint"),
    (
        "13.2",
        "return min([1, *(slack[closing] / rate[closing])])",
        "s = 1\n    for ratio in slack[closing] / rate[closing]:\n"
        "        s = min(1, ratio)\n    return s",
        "least ratio",
    ),
    ("14.4", "alpha @ np.diag(K)", "K[0, 0] - 2 * K[0] @ alpha + 2 * alpha @ K @ alpha", "α > 0"),
    ("14.4", "alpha @ np.diag(K)", "K.max()", "Hint"),
    ("15.1", "candidates.max()", "candidates[:2].max()", "Hint"),
    ("15.1", "candidates.max()", "candidates[(p > candidates[-1]).sum() - 1]", "Hint"),
    ("15.3", "[w != 0]", "[w > 0]", "w < 0"),
    ("15.3", "[w != 0]", "[w < 0]", "must reach"),
    ("15.3", "products + tau * np.sign(w)", "abs(products) - tau", "accepted"),
    ("15.3", "abs(products) <=", "products <=", "from below"),
    ("15.3", "tau + 1e-6", "tau", "refused"),
    ("15.3", "<= 1e-6", "<= 0.01", "more than rounding"),
    ("15.3", "tight = np.all", "tight = not w.any() or np.any", "accepted"),
]

# A right answer in another form, as an edit of the solution.
FORMS = [
    ("1.3", "w=[0.24, 0.32], b=-1.56", "w='(6, 8)/25', b='-39/25'"),
    ("2.1", "G=[[-1, 1]], h=[-1]", "G=[-2, 2], h=-2"),
    ("2.2", "c=[0, 0, 0], G=G, h=[-1, -1, -1, -1]", "c=0, G=G, h=-1"),
    ("2.3", "-np.ones(m)", "-np.ones((m, 1))"),
    ("3.1", "[0.5**0.5, -(0.5**0.5)]", "[[0.5**0.5], [-(0.5**0.5)]]"),
    ("3.2", "x=[1.5, 1.5]", "x=['3/2', '3/2']"),
    ("3.3", "-(1 * -0.01 + 0 * 0.5 + 2 * 0.02)", "'-3/100'"),
    ("4.1", "[5 / 8, 1 / 8, 1 / 2]", "'[5/8; 1/8; 1/2]'"),
    ("4.2", "y[None, :], np.zeros(1)", "y, 0"),
    ("5.1", "[0, 0.75, 1.25, 0.5, 0]", "'0 3/4 5/4 1/2 0'"),
    ("6.1", "phi=phi", "phi=lambda x: np.c_[phi(x)]"),
    ("6.2", "x=[1, 2], v=[1, -1]", "x=[[1], [2]], v=[[1], [-1]]"),
    ("6.3", "return kernel(Z, X) @ (alpha * y)", "alpha *= y\n    return kernel(Z, X) @ alpha"),
    ("6.3", "f=f", "f=lambda *given: f(*given)[:, None]"),
    ("7.1", "return alpha + eta * direction", "alpha += eta * direction\n    return alpha"),
    ("7.2", "bracket=bracket", "bracket=lambda *given: np.array(bracket(*given))"),
    ("8.2", "y=[1, 1, -1, -1]", "y=[[1], [1], [0], [0]]"),
    ("9.2", "std(axis=0)", "std(axis=0, ddof=1)"),
    ("11.1", "4 / 24**0.5", "'4/sqrt(24)'"),
    ("13.1", "z[:n], z[n:]", "[z[:n, None], list(z[n:])]"),
    ("13.3", "[7 / 5, 6 / 5]", "'(7, 6)/5'"),
    ("13.4", "[1, 1, 0, 3]", "'3/4, 1, 1/4, 5/2'"),
    ("13.4", "[1, 1, 0, 3]", "[[0.33333], [0.33333], [0], [1]]"),
    ("14.1", "-np.ones(m), -np.eye(m), np.zeros(m), y[None, :]", "-1, -np.eye(m), 0, -y"),
    ("14.1", "dual=dual", "dual=lambda *given: svmqp.problems.squared_hinge(*given).dual()"),
    ("14.2", "0.3", "'3/10'"),
    ("14.3", "w=1 / 2", "w=['1/2']"),
    ("14.4", "radius=radius", "radius=lambda *given: [radius(*given)]"),
    ("15.1", "return np.maximum(0, p - ", "p -= candidates.max()\n    return p.clip(0)  # "),
    ("15.2", "[1, 0, 0, -2]", "'1 0 0 -2'"),
    ("15.3", "feasible and tight", "int(feasible and tight)"),
    ("15.4", "[0, 1 / 4, 3 / 4], price=5 / 8", "'[0; 1/4; 3/4]', price='5/8'"),
    ("3.4", "l (4 - x - y) = 0", "l (x + y - 4) = 0"),
    ("4.4", '(5 - x - 2y)", dual_function="5l', '(x + 2y - 5)", dual_function="-5l'),
    ("5.5", "4C if C <= 1/8; 1/2 otherwise", "min(4C, 1/2)"),
    ("7.4", "[1, 1 / 2, 1 / 2]", "'(1, 0.5, 1/2)'"),
    ("13.5", "(0, 3)", "(4, 0), (4, 1)"),
    ("16.1", "5 wheat + 4 beans", "400 beans + 500 wheat"),
]


def report_of(code):
    """What a cell with this code shows: the value of its last line."""
    *statements, last = ast.parse(code).body
    namespace = {"np": np, "svmqp": svmqp, "grade": grade}
    exec(compile(ast.Module(statements, []), "cell", "exec"), namespace)
    return eval(ast.unparse(last), namespace)


def test_every_exercise_has_a_check_a_solution_and_a_slip():
    assert set(BLANKS) == set(grade.names) == set(SOLUTIONS) == {slip[0] for slip in SLIPS}
    assert all(2 <= len(blanks_of(lesson)) <= 5 for lesson in LESSONS)


@pytest.mark.parametrize("number", SOLUTIONS)
def test_the_solution_passes(number):
    report_of(SOLUTIONS[number]).assert_passed()


@pytest.mark.parametrize("number", BLANKS)
def test_a_blank_does_not_pass(number):
    report = report_of(BLANKS[number])
    assert not report.passed
    assert "not answered yet" in str(report)


@pytest.mark.parametrize(("number", "right", "wrong", "hint"), SLIPS)
def test_a_slip_gets_its_hint(number, right, wrong, hint):
    report = report_of(SOLUTIONS[number].replace(right, wrong))
    assert not report.passed
    assert hint in " ".join(str(report).split())
    assert not re.search(r"\b(tol|offset|form)=", str(report))  # no exercise takes these


@pytest.mark.parametrize(("number", "usual", "other"), FORMS)
def test_the_form_of_a_right_answer_does_not_matter(number, usual, other):
    assert usual in SOLUTIONS[number]
    report_of(SOLUTIONS[number].replace(usual, other)).assert_passed()


@pytest.mark.parametrize("number", BLANKS)
@pytest.mark.parametrize("nonsense", ["0", "'text'", "[]", "[[1, 2], [3]]", "np.nan"])
def test_nonsense_fails_without_a_traceback(number, nonsense):
    assert not report_of(BLANKS[number].replace("...", nonsense)).passed
