"""A question in words and formulas, which LaTeX, Markdown and Moodle all read.

A paragraph is plain text with $...$ in it, or one $$...$$.
"""

from collections.abc import Iterable, Sequence
from fractions import Fraction
from typing import Any

from svmqp.homework.marking.parts import FORMS
from svmqp.homework.planting.variant import Variant

SYMBOLS = {
    **{"alpha": r"\alpha", "alpha_star": r"\alpha^*", "xi": r"\xi", "xi_star": r"\xi^*"},
    **{"lam": r"\lambda", "nu": r"\nu", "w": "w", "b": "b", "x": "x"},
}
_PER_ROW = 10


def fraction(value: Any) -> str:
    r"""A number in LaTeX.

    >>> print(fraction(Fraction(-1, 2)), fraction(3))
    -\frac{1}{2} 3
    """
    top, bottom = Fraction(value).as_integer_ratio()
    return str(top) if bottom == 1 else rf"{'-' * (top < 0)}\frac{{{abs(top)}}}{{{bottom}}}"


def coordinates(values: Sequence[Any]) -> str:
    """A vector in LaTeX. One of length 1 is a number."""
    entries = ", ".join(map(fraction, values))
    return f"({entries})" if len(values) > 1 else entries


def statement(variant: Variant) -> list[str]:
    """The paragraphs that state the problem."""
    return _learning(variant.data) if "X" in variant.data else _program(variant.data)


def request(variant: Variant, part: str) -> str:
    """What is asked for, with the form that it takes."""
    data = variant.data
    if part in FORMS:
        order = _variables(variant, part)
        return (
            rf"the {part} in the variables ${order}$, as matrices: minimise "
            r"$\frac12 z^\top Pz + c^\top z$ subject to $Gz \le h$ and $Az = k$"
        )
    if part in ("alpha", "alpha_star", "xi", "xi_star"):
        return f"${SYMBOLS[part]}$, with an entry for each point"
    support = r"\alpha_i + \alpha_i^*" if "t" in data else r"\alpha_i"
    return {
        "lam": r"$\lambda$, with an entry for each inequality",
        "nu": r"$\nu$, with an entry for each equality",
        "margin": r"the margin $1/\Vert w\Vert$",
        "objective": "the optimal value of the objective",
        "support": f"the support vectors: the numbers $i$ with ${support} > 0$",
        "active": "the numbers of the inequalities that hold with equality, or the word none",
    }.get(part) or f"${part}$"


def _variables(variant: Variant, form: str) -> str:
    data = variant.data
    if "X" not in data:
        if form == "primal":
            return "z = x"
        return "z = (" + ", ".join([r"\lambda"] * ("G" in data) + [r"\nu"] * ("A" in data)) + ")"
    if form == "dual":
        return r"z = (\alpha, \alpha^*)" if "t" in data else r"z = \alpha"
    return "z = (w, b" + r", \xi" * ("C" in data) + r", \xi^*" * ("t" in data) + ")"


def _learning(data: dict[str, Any]) -> list[str]:
    letter, kernel = "t" if "t" in data else "y", data.get("kernel")
    f = r"f(x) = w \cdot \varphi(x) + b" if kernel else r"f(x) = w \cdot x + b"
    objective, tables = r"\tfrac12\Vert w\Vert^2", []
    settings = [f"$C = {fraction(data['C'])}$"] if "C" in data else []
    if letter == "t":
        task = "Fit a support vector regression"
        objective += r" + C\sum_i (\xi_i + \xi_i^*)"
        rows = r"t_i - f(x_i) \le \varepsilon + \xi_i,\quad f(x_i) - t_i \le \varepsilon + \xi_i^*"
        settings.append(rf"$\varepsilon = {fraction(data['epsilon'])}$")
        after = (
            r"Here $\xi, \xi^* \ge 0$. The first constraint has the multiplier $\alpha_i$, and the "
            r"second has $\alpha_i^*$."
        )
    else:
        task = f"Find the {'soft' if settings else 'hard'}-margin classifier"
        objective += r" + C\sum_i \xi_i" * len(settings)
        rows = r"y_i f(x_i) \ge 1" + r" - \xi_i,\quad \xi_i \ge 0" * len(settings)
        after = r"The constraint on $y_i f(x_i)$ has the multiplier $\alpha_i$."
    if kernel:
        settings.append(rf"$\varphi(x) \cdot \varphi(z) = (1 + x \cdot z)^{kernel.degree}$")
    for start in range(0, len(data["X"]), _PER_ROW):
        at = range(start, min(start + _PER_ROW, len(data["X"])))
        lines = (
            ["i", *(str(i + 1) for i in at)],
            [r"\hline x_i", *(coordinates(data["X"][i]) for i in at)],
            [f"{letter}_i", *(f"{data[letter][i]:{'+' * (letter == 'y')}d}" for i in at)],
        )
        tables.append(_array("c|" + "c" * len(at), lines))
    return [
        f"{task} ${f}$ for these points"
        + f", with {' and '.join(settings)}" * bool(settings)
        + ".",
        *tables,
        rf"$$\text{{minimise}}\quad {objective} \qquad\text{{subject to}}\quad {rows}$$",
        after,
    ]


def _program(data: dict[str, Any]) -> list[str]:
    if "point" in data:
        opening = f"Find the point that is nearest to $p = {coordinates(data['point'])}$."
        objective = r"\tfrac12\Vert x - p\Vert^2"
    else:
        P, n = data.get("P", []), len(data["c"])
        opening = f"Solve this {'quadratic' if P else 'linear'} program."
        squares = [(Fraction(P[i][i], 2), f"x_{i + 1}^2") for i in range(len(P))]
        mixed = [(P[i][j], f"x_{j + 1}x_{i + 1}") for i in range(len(P)) for j in range(i)]
        objective = _sum([*squares, *mixed, *zip(data["c"], _names(n), strict=True)])
    lines, prices = [[r"\text{minimise}", objective, ""]], []
    for M, v, relation, price in (("G", "h", r"\le", r"\lambda"), ("A", "k", "=", r"\nu")):
        for i, (row, limit) in enumerate(zip(data.get(M, []), data.get(v, []), strict=True), 1):
            left = _sum(zip(row, _names(len(row)), strict=True))
            word = r"\text{subject to}" * (len(lines) == 1)
            lines.append([word, f"{left} {relation} {limit}", f"({price}_{{{i}}})"])
        prices += [price] * (M in data)
    after = (
        "Each constraint adds its multiplier times (left side $-$ right side) to the Lagrangian."
    )
    return [opening, _array("lll", lines), *[after] * bool(prices)]


def _names(n: int) -> list[str]:
    return [f"x_{j + 1}" for j in range(n)]


def _sum(terms: Iterable[tuple[Any, str]]) -> str:
    words = [
        f"{'-' if factor < 0 else '+'} {fraction(abs(factor)) * (abs(factor) != 1)}{name}"
        for factor, name in terms
        if factor
    ]
    return " ".join(words).removeprefix("+ ")


def _array(columns: str, lines: Iterable[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(line) for line in lines)
    return rf"$$\begin{{array}}{{{columns}}} {body} \end{{array}}$$"
