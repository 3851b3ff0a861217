"""The set of all optimal points, as an answer: "(0, t, 3) for 0 ≤ t ≤ 5/2", or "(±1, 0)".

The text is read as one or more polyhedra. It is right if each of their vertices is optimal, and if
no optimum lies outside them. The first is enough for the points between the vertices, because the
optima of a convex problem form a convex set.
"""

import re
from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import combinations, product
from math import comb, prod
from typing import Any, NamedTuple

import numpy as np
import scipy.linalg

from svmqp.errors import InputError, SolverError
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.grading.key import AnswerKey
from svmqp.grading.rounding import typed_number
from svmqp.language import tree
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import evaluate, instances
from svmqp.language.mistakes import located
from svmqp.language.reading import read_line
from svmqp.qp.optima import Optima
from svmqp.qp.problem import exact_matrices
from svmqp.tolerances import DEFAULT_TOL, NEGLIGIBLE

MAX_VARIABLES = 10
_MOST_PIECES, _MOST_VERTICES = 32, 2000

# A set that has no end is followed this far, in units of the optimum's size.
_FAR = 1e4

_SEGMENT = re.compile(
    r"(?is).*\b(?:segment|edge|between)\b[^(]*(\(.*\))\s*(?:and|to|,)\s*(\(.*\))\W*"
)
_SET_BUILDER = re.compile(r"(?s)\s*\\?\{(.*?)(?::|\||\\mid)(.*?)\\?\}\s*")


class WrittenSet(NamedTuple):
    """The polyhedron of the x with Gx ≤ h, and its vertices."""

    G: np.ndarray
    h: np.ndarray
    vertices: np.ndarray


def all_optima_part(key: AnswerKey) -> Iterator[AnswerPart]:
    """The part, if the problem has a few variables and is not one on points."""
    table = key.quantities
    if key.is_small and not key.has_offset and table[table.point].length <= MAX_VARIABLES:
        yield AnswerPart(
            name="all_optima",
            label="set of all optima",
            prompt="all optimal points, as a list or with a parameter such as $t$ and its range",
            sort="formula",
            judge=partial(_judge, key),
            model=partial(_model, key),
        )


def _judge(key: AnswerKey, text: Any, submitted: Submitted) -> Judgement:
    if not isinstance(text, str):
        raise InputError('The optima must be text. Give them as "(t, 1 - t) for 0 <= t <= 1".')
    name, branches = key.quantities.point, key.all_branches()
    scale = key.view(name).scale
    room = 10.0**-submitted.decimals if submitted.decimals and "." in text else DEFAULT_TOL
    pieces = [_piece(rows, len(scale), _FAR * scale.max()) for rows in _systems(key, text)]
    for piece in pieces:
        is_joined = key.problem.is_convex_qp or np.ptp(piece.vertices, axis=0).max() <= room
        errors = (
            abs(key.nearest({name: x})(name) - x) - NEGLIGIBLE * abs(x) for x in piece.vertices
        )
        if not is_joined or any(not error.max() <= room for error in errors):
            return Judgement(False, reason="Some of these points are not optimal.")
    if all(any(_holds(key, o, piece, room) for piece in pieces) for o in branches):
        return Judgement(True)
    return Judgement(False, ("not_all_optima",))


def _holds(key: AnswerKey, optima: Optima, piece: WrittenSet, room: float) -> bool:
    """Whether all these optima lie in the piece."""
    x = key.view(key.quantities.point, optima)
    for row, limit in zip(piece.G, piece.h, strict=True):
        v = optima.minimiser(-(row @ x.moves)) if x.moves.nnz else np.zeros(optima.size)
        if v is None or row @ x.at(v) > limit + room * abs(row).sum():
            return False
    return True


def _systems(key: AnswerKey, text: str) -> Iterator[tuple[np.ndarray, np.ndarray]]:
    """For each piece, its rows of (x, t, 1) that are = 0 and those that are ≤ 0."""
    import sympy  # slow to import

    if segment := _SEGMENT.fullmatch(text[:500]):
        text = f"(1 - τ) * {segment[1]} + τ * {segment[2]}, 0 <= τ <= 1"
    elif builder := _SET_BUILDER.fullmatch(text[:500]):
        text = f"{builder[1]}, {builder[2]}"
    labels = key.quantities.entry_names(key.quantities.point)
    x = [sympy.Dummy() for _ in labels]
    values: dict[str, Any] = {"x": x} | dict(zip(labels, x, strict=True))
    nodes = read_line(text, values)
    letters = {name for node in nodes for name in tree.names(node)} - set(values) - {"x*"}
    parameters = {name: sympy.Dummy() for name in sorted(letters)}
    values |= parameters | {"x*": x}
    with located(text):
        for claims in _alternatives(nodes):
            found = [each for claim in claims for each in _instances(claim, values, x)]
            if any(sign not in "=≈≤≥" for _, sign, _ in found):
                raise InputError("A set of optima includes its ends. Use ≤ and ≥, and not < or >.")
            unknowns = [*x, *parameters.values()]
            equal = [left - right for left, sign, right in found if sign in "=≈"]
            below = [(a - b if sign == "≤" else b - a) for a, sign, b in found if sign in "≤≥"]
            yield _coefficients(equal, unknowns), _coefficients(below, unknowns)


def _alternatives(nodes: tuple[tree.Node, ...]) -> Iterator[tuple[tree.Node, ...]]:
    """Each point that is listed, with the conditions, and with one side of each "or"."""
    points: list[tree.Node] = []
    choices: list[tuple[tree.Node, ...]] = []
    for node in nodes:
        if isinstance(node, tree.Piecewise):
            points.append(node.branches[0].value)
            choices += [(condition,) for condition in node.branches[0].conditions]
            continue
        options = node.options if isinstance(node, tree.Either) else (node,)
        if any(isinstance(option, tree.Comparison) for option in options):
            choices.append(options)
        else:
            points += options
    choices += [tuple(points)] if points else []
    if prod(map(len, choices)) > _MOST_PIECES:
        raise InputError(f"This has more than {_MOST_PIECES} cases. Give fewer.")
    return product(*choices)


def _instances(claim: tree.Node, values: dict[str, Any], x: list[Any]) -> list[Any]:
    if isinstance(claim, tree.Comparison):
        return instances(claim, values, symbolic())
    point = np.ravel(evaluate(claim, values, symbolic()))
    if len(point) != len(x):
        raise InputError(f"A point has {len(point)} coordinates, and needs {len(x)}.")
    return [(unknown, "=", entry) for unknown, entry in zip(x, point, strict=True)]


def _coefficients(formulas: list[Any], unknowns: list[Any]) -> np.ndarray:
    zeros = dict.fromkeys(unknowns, 0)
    rows = [[*(f.diff(unknown) for unknown in unknowns), f.subs(zeros)] for f in formulas]
    if not all(
        entry.is_number and entry.is_real and abs(entry) < 1e50 for row in rows for entry in row
    ):
        raise InputError("The set must be written with linear formulas. List points one by one.")
    return np.array(rows, dtype=float).reshape(len(rows), len(unknowns) + 1)


def _piece(system: tuple[np.ndarray, np.ndarray], n: int, far: float) -> WrittenSet:
    """The system in x alone. Its equalities give (x, t) = start + Ns, and x must determine s."""
    equal, below = system
    used = (np.arange(equal.shape[1] - 1) < n) | np.vstack(system)[:, :-1].any(axis=0)
    E, F = np.vstack([equal[:, :-1][:, used], np.zeros(used.sum())]), below[:, :-1][:, used]
    start, N = np.linalg.lstsq(E, np.append(-equal[:, -1], 0))[0], scipy.linalg.null_space(E)
    size = N.shape[1]
    if size and np.linalg.matrix_rank(N[:n], NEGLIGIBLE) < size:
        raise InputError("There are more parameters than the set needs. Use fewer.")
    rows, limits = F @ N, -below[:, -1] - F @ start
    boxed = np.vstack([rows, np.eye(size), -np.eye(size)]), np.append(limits, [far] * 2 * size)
    corners = np.array(list(_vertices(*boxed)))
    slack = NEGLIGIBLE * (1 + abs(equal[:, -1]).max(initial=0))
    if not len(corners) or abs(E[:-1] @ start + equal[:, -1]).max(initial=0) > slack:
        raise InputError(
            "No point satisfies all of these conditions. Join separate points with 'or'."
        )
    across = scipy.linalg.null_space(N[:n].T).T if size else np.eye(n)
    G = np.vstack([rows @ np.linalg.pinv(N[:n]), across, -across])
    h = np.append(limits, np.zeros(2 * len(across))) + G @ start[:n]
    return WrittenSet(G, h, start[:n] + corners @ N[:n].T)


def _vertices(G: np.ndarray, h: np.ndarray) -> Iterator[np.ndarray]:
    if comb(*G.shape) > _MOST_VERTICES:
        raise InputError("This set has too many conditions to be checked. Give fewer.")
    for chosen in map(list, combinations(range(len(G)), G.shape[1])):
        if not chosen or np.linalg.matrix_rank(G[chosen], NEGLIGIBLE) == len(chosen):
            point = np.linalg.solve(G[chosen], h[chosen])
            if np.all(G @ point <= h + NEGLIGIBLE * (1 + abs(G) @ abs(point))):
                yield point


def _model(key: AnswerKey) -> str:
    name = key.quantities.point
    if key.is_unique(name):
        return _point(key.model(name))
    views = [key.view(name, optima) for optima in key.all_branches()]
    if len(views) > 1:
        return ", ".join(_point(view.centre.tolist()) for view in views)
    x, optima = views[0], key.optima
    ends = [optima.minimiser(s * np.sqrt(2 + np.arange(len(x.centre))) @ x.moves) for s in (1, -1)]
    if all(end is not None for end in ends):
        first, second = (_point(x.at(end).tolist()) for end in ends if end is not None)
        if _judge(key, text := f"the segment from {first} to {second}", Submitted()).is_right:
            return text
    if not key.quantities.written.all():
        raise SolverError("These optima cannot be written out. Ask for one optimum instead.")
    # All optima are feasible, and have the same Px and the same cᵀx.
    M, best = exact_matrices(key.problem.primal()), np.array(key.model(name))
    level = np.vstack([M.P, M.c])
    sides = [(level, "=", level @ best), (M.A, "=", M.k), (M.G, "<=", M.h)]
    labels = key.quantities.entry_names(name)
    return ", ".join(
        f"{_sum(row, labels)} {sign} {typed_number(limit)}"
        for rows, sign, limits in sides
        for row, limit in zip(rows, limits, strict=True)
        if row.any()
    )


def _point(values: Any) -> str:
    return f"({', '.join(map(typed_number, values))})"


def _sum(row: list[Fraction], labels: list[str]) -> str:
    terms = (f"{a} * {label}" for a, label in zip(row, labels, strict=True) if a)
    return re.sub(r"(?<![\d/])1 \* ", "", " + ".join(terms).replace("+ -", "- "))
