"""The Lagrangian, stationarity, the KKT conditions and the dual function, each as one answer."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import sympy

from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.formulas import conditions
from svmqp.grading.formulas.claims import NOTHING, StatedRelation, degree, expanded
from svmqp.grading.formulas.conventions import Convention, Finding
from svmqp.grading.formulas.dual_function import dual_function
from svmqp.grading.formulas.judging import (
    Judge,
    Marker,
    in_some_convention,
    lagrangian,
    last_side,
    read_lagrangian,
)
from svmqp.grading.formulas.reader import Reader, read_formulas, used_names
from svmqp.grading.formulas.regions import is_zero
from svmqp.grading.formulas.setting import Setting
from svmqp.language import tree
from svmqp.language.printing import to_text


def judge_formula(marker: Marker, name: str, text: str) -> tuple[Finding, str, bool]:
    """The verdict, how the text was read, and whether it follows from a wrong Lagrangian."""
    nodes = read_formulas(text, marker.known)
    found = marker.judge(_JUDGES[name], nodes, text)
    follows = bool(found.fault) and name != "lagrangian" and _follows(marker, name, nodes)
    return found, "; ".join(map(to_text, nodes)), follows


def without_derivatives(nodes: Sequence[tree.Node]) -> list[tree.Node]:
    """2x − λ = 0 for ∂L/∂x = 2x − λ = 0. "∂L/∂x = 0" alone says nothing that can be marked."""
    kept: list[tree.Node] = []
    for node in nodes:
        if isinstance(node, tree.Comparison) and isinstance(node.sides[0], tree.Derivative):
            if len(node.sides) > 2:
                kept.append(replace(node, sides=node.sides[1:], signs=node.signs[1:]))
            elif tree.names(node.sides[1]):
                kept.append(replace(node, sides=(node.sides[1], tree.numeral(0))))
        else:
            kept.append(node)
    return kept


def _conditions(
    whole: bool, setting: Setting, nodes: Sequence[tree.Node], given: Convention | None
) -> Finding:
    if not setting.is_smooth:
        raise Undecided("L has no derivative here. Write |x| ≤ 1 as two inequalities.")
    reader, nodes = Reader(setting, used_names(nodes), given), without_derivatives(nodes)
    letters = reader.learn(nodes)
    claims = reader.claims(nodes)

    if not whole and given and set(letters) <= given.rows.keys():  # its L may leave out x ≥ 0
        values = given.values(setting)
        unused = set(setting.multipliers) - {setting.multipliers[i] for i, _ in given.rows.values()}
        L = setting.lagrangian.xreplace(dict.fromkeys(unused, sympy.S.Zero))
        if (
            unused
            and all(c.sign == "=" for c in claims)
            and conditions.of_own_lagrangian(setting, L, [c.replaced(values) for c in claims])
        ):
            return Finding(convention=given)

    def judge(convention: Convention) -> Finding:
        ours = [claim.replaced(convention.values(setting)) for claim in claims]
        return conditions.judged(setting, ours, whole)

    return in_some_convention(setting, letters, claims, given, judge)


def _dual_function(
    setting: Setting, nodes: Sequence[tree.Node], given: Convention | None
) -> Finding:
    reader, formula = Reader(setting, used_names(nodes), given), last_side(nodes[0])
    if nodes[1:]:  # as in g = …, λ ≥ 0
        formula = tree.Piecewise((tree.Branch(formula, tuple(nodes[1:])),))  # type: ignore[arg-type]
    letters = reader.learn([formula])
    cases = reader.cases(formula)
    if any(case.value.free_symbols - set(letters) for case in cases):
        return Finding("The dual function depends on the multipliers alone.")
    stated = [claim for case in cases for claim in case.conditions]
    if any(claim.formula.free_symbols - set(letters) for claim in stated):
        raise Undecided("Give the domain of g in the multipliers alone.")
    found = []
    for orientation in (1, -1) if setting.smooth.sense == "max" and given is None else (1,):
        gaps = [
            StatedRelation(expanded(orientation * c.value - setting.lagrangian), "=")
            for c in cases
            if not c.value.is_infinite
        ]

        def judge(convention: Convention, orientation: int = orientation) -> Finding:
            turned = convention._replace(orientation=convention.orientation * orientation)
            return dual_function(setting, cases, turned)

        found.append(in_some_convention(setting, letters, [*gaps, *stated], given, judge))
        if not found[-1].fault:
            return found[-1]
    return found[0]


def _follows(marker: Marker, name: str, nodes: Sequence[tree.Node]) -> bool:
    """Whether the answer is what a wrong Lagrangian leads to."""
    setting = marker.settings()[0]
    if not marker.lagrangian or name == "kkt" or any(map(marker.convention_in, marker.settings())):
        return False
    reader = Reader(setting, used_names([*marker.lagrangian, *nodes]))
    try:
        with limited():
            L, x = read_lagrangian(reader, marker.lagrangian)[0], setting.smooth.variables
            if name == "stationarity":
                reader.learn(nodes := without_derivatives(nodes))
                return conditions.of_own_lagrangian(setting, L, reader.claims(nodes))
            g = reader.cases(last_side(nodes[0]))[0].value
            solved = NOTHING.given([L.diff(each) for each in x], x)
            is_dual = degree(L, x) in (1, 2) and g != sympy.S.Zero and not g.free_symbols & {*x}
            return is_dual and solved is not None and is_zero(solved.reduced(g - L))
    except (InputError, Undecided):
        return False


_JUDGES: dict[str, Judge] = {
    "lagrangian": lagrangian,
    "stationarity": partial(_conditions, False),
    "kkt": partial(_conditions, True),
    "dual_function": _dual_function,
}
