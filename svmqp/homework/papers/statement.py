"""A question in words and formulas, as paragraphs that `markup` can typeset."""

import re
from collections.abc import Collection, Iterable, Sequence
from fractions import Fraction
from math import ceil
from typing import Any

import numpy as np

from svmqp.homework.papers.markup import paragraphs
from svmqp.homework.papers.substitution import as_shown
from svmqp.homework.planting.variant import Variant
from svmqp.kernels import RBF
from svmqp.language.printing import to_latex
from svmqp.language.tree import named

_POINTS_IN_A_TABLE, _TERMS_IN_A_LINE = 6, 6


def typeset(value: Any) -> str:
    r"""A number, a vector or a matrix in LaTeX. A vector of length 1 is a number.

    >>> print(typeset(Fraction(-1, 2)), typeset([3, 0.25]))
    -\frac{1}{2} (3, 0.2500)
    """
    if np.ndim(value) == 2:
        rows = r" \\ ".join(" & ".join(map(typeset, row)) for row in value)
        return rf"\begin{{pmatrix}} {rows} \end{{pmatrix}}"
    if np.ndim(value) == 1:
        entries = ", ".join(map(typeset, value))
        return f"({entries})" if len(value) > 1 else entries
    if isinstance(value, float):
        return f"{value:.4f}"
    top, bottom = abs(Fraction(value)).as_integer_ratio()
    size = str(top) if bottom == 1 else rf"\frac{{{top}}}{{{bottom}}}"
    return f"-{size}" if value < 0 else size


def statement(variant: Variant, parts: Collection[str]) -> list[str]:
    """The paragraphs that state the problem, of which these parts are asked."""
    found, data = paragraphs(variant.text), variant.data
    if "text" in data:
        return found + _typed(variant, parts) + _conventions(variant, parts)
    if not variant.shows_problem:
        return found
    return found + (_learning(data) if "X" in data else _program(data))


def matrices_prompt(variant: Variant, form: str) -> str:
    """How a built-in kind asks for its primal or its dual."""
    return (
        rf"the {form} in the variables ${_variables(variant, form)}$, as matrices: minimise "
        r"$\frac12 z^\top Pz + c^\top z$ subject to $Gz \le h$ and $Az = k$"
    )


def _typed(variant: Variant, parts: Collection[str]) -> list[str]:
    if not variant.shows_problem:
        return []
    program, values = as_shown(variant.data["text"], variant.data["values"], parts)
    found = [f"$${to_latex(program)}$$"]
    given = {name: f"${to_latex(named(name))} = {typeset(v)}$" for name, v in values.items()}
    if arrays := [given.pop(name) for name, value in values.items() if np.ndim(value)]:
        found.append(f"Here {_listed(arrays)}.")
    if given and not all("(" in part for part in parts):
        found.append(f"Where a number is asked for, take {_listed([*given.values()])}.")
    if "active" in parts:
        found.append("The inequalities are numbered from 1, in this order and entry by entry.")
    return found


def _conventions(variant: Variant, parts: Collection[str]) -> list[str]:
    """Books differ in their signs, so the sheet states those that are marked."""
    found, program = [], variant.problem.statement.program
    if any(part.startswith("price") for part in parts):
        found.append(
            "A price is the change of the optimal value for each unit added to the right side."
        )
    has_equality = any("=" in constraint.signs for constraint in program.constraints)
    if has_equality and any(re.match(r"multiplier|nu\d*$|alpha", part) for part in parts):
        verb = "adds" if program.sense == "min" else "subtracts"
        found.append(
            f"For an equality, the Lagrangian {verb} its multiplier times (left side − right side)."
        )
    return found


def _listed(items: Sequence[str]) -> str:
    return f"{', '.join(items[:-1])} and {items[-1]}" if len(items) > 1 else items[0]


def _variables(variant: Variant, form: str) -> str:
    data = variant.data
    if "X" not in data:
        symbols = {"c": "x", "point": "x"} if form == "primal" else {"G": r"\lambda", "A": r"\nu"}
    elif form == "dual":
        symbols = {"X": r"\alpha", "t": r"\alpha^*"}
    else:
        symbols = {"X": "w, b", "C": r"\xi", "t": r"\xi^*"}
    names = ", ".join(symbol for key, symbol in symbols.items() if key in data)
    return f"z = ({names})" if "," in names else f"z = {names}"


def _learning(data: dict[str, Any]) -> list[str]:
    kernel = data.get("kernel")
    f = r"f(x) = w \cdot \varphi(x) + b" if kernel else r"f(x) = w \cdot x + b"
    objective = r"\tfrac12\Vert w\Vert^2"
    settings = [f"$C = {typeset(data['C'])}$"] if "C" in data else []
    after = r"The constraint on $y_i f(x_i)$ has the multiplier $\alpha_i$."
    if "t" in data:
        task = "Fit a support vector regression"
        objective += r" + C\sum_i (\xi_i + \xi_i^*)"
        rows = [r"t_i - f(x_i) \le \varepsilon + \xi_i", r"f(x_i) - t_i \le \varepsilon + \xi_i^*"]
        settings.append(rf"$\varepsilon = {typeset(data['epsilon'])}$")
        after = (
            r"Here $\xi, \xi^* \ge 0$. The first constraint has the multiplier $\alpha_i$, and the "
            r"second has $\alpha_i^*$."
        )
    elif "C" in data:
        task = "Find the soft-margin classifier"
        objective += r" + C\sum_i \xi_i"
        rows = [r"y_i f(x_i) \ge 1 - \xi_i,\quad \xi_i \ge 0"]
    else:
        task, rows = "Find the hard-margin classifier", [r"y_i f(x_i) \ge 1"]
    if kernel:
        settings.append(rf"$\varphi(x) \cdot \varphi(z) = {_kernel(kernel)}$")
    opening = f"{task} ${f}$ for these points"
    if settings:
        opening += f", with {_listed(settings)}"
    return [f"{opening}.", _tables(data), _problem(objective, [[row] for row in rows]), after]


def _kernel(kernel: Any) -> str:
    if isinstance(kernel, RBF):
        return r"\exp({})".format(_sum([(-Fraction(kernel.gamma), r"\Vert x - z\Vert^2")]))
    base = _sum([(Fraction(kernel.coef0), ""), (Fraction(kernel.gamma), r"x \cdot z")])
    return f"({base})^{{{kernel.degree}}}"


def _tables(data: dict[str, Any]) -> str:
    """Short tables side by side, so that they wrap like words on paper and on a phone."""
    letter, X = "t" if "t" in data else "y", data["X"]
    lines = [
        [str(i), typeset(x), f"{target:+d}" if letter == "y" else str(target)]
        for i, (x, target) in enumerate(zip(X, data[letter], strict=True), start=1)
    ]
    height, tables = ceil(len(X) / ceil(len(X) / _POINTS_IN_A_TABLE)), []
    for start in range(0, len(X), height):
        first, *rest = lines[start : start + height]
        first[0] = rf"\hline {first[0]}"
        tables.append(_array("rcr", [["i", "x_i", f"{letter}_i"], first, *rest]))
    return " ".join(rf"${table}\quad$" for table in tables)


def _program(data: dict[str, Any]) -> list[str]:
    if "point" in data:
        opening = f"Find the point that is nearest to $p = {typeset(data['point'])}$."
        objective = r"\tfrac12\Vert x - p\Vert^2"
    else:
        P, n = data.get("P", []), len(data["c"])
        opening = f"Solve this {'quadratic' if P else 'linear'} program."
        squares = [(Fraction(P[i][i], 2), f"x_{i + 1}^2") for i in range(len(P))]
        mixed = [(P[i][j], f"x_{j + 1}x_{i + 1}") for i in range(len(P)) for j in range(i)]
        objective = _sum([*squares, *mixed, *zip(data["c"], _names(n), strict=True)])
    rows = []
    for M, v, relation, price in (("G", "h", r"\le", r"\lambda"), ("A", "k", "=", r"\nu")):
        for i, (row, limit) in enumerate(zip(data.get(M, []), data.get(v, []), strict=True), 1):
            left = _sum(zip(row, _names(len(row)), strict=True))
            rows.append([f"{left} {relation} {limit}", f"({price}_{{{i}}})"])
    after = "Each constraint adds its multiplier times (left side − right side) to the Lagrangian."
    return [opening, _problem(objective, rows), *([after] if rows else [])]


def _problem(objective: str, rows: list[list[str]]) -> str:
    terms, lines = re.split(r" (?=[-+] )", objective), []
    for start in range(0, len(terms), _TERMS_IN_A_LINE):
        word = "" if start else r"\text{minimise}"
        lines.append(
            [word, " ".join(["{}" if start else "", *terms[start : start + _TERMS_IN_A_LINE]])]
        )
    lines += [["" if i else r"\text{subject to}", *row] for i, row in enumerate(rows)]
    return f"$${_array('lll', lines)}$$"


def _names(n: int) -> list[str]:
    return [f"x_{j + 1}" for j in range(n)]


def _sum(terms: Iterable[tuple[Any, str]]) -> str:
    words = []
    for factor, name in terms:
        size = "" if abs(factor) == 1 and name else typeset(abs(factor))
        if factor:
            words.append(f"{'-' if factor < 0 else '+'} {size}{name}")
    return " ".join(words).removeprefix("+ ")


def _array(columns: str, lines: Iterable[Sequence[str]]) -> str:
    body = r" \\ ".join(" & ".join(line) for line in lines)
    return rf"\begin{{array}}{{{columns}}} {body} \end{{array}}"
