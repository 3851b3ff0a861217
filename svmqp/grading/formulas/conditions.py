"""Stationarity and the KKT conditions: each claim must be one of them, and none may be missing.

Many books give x ≥ 0 no multiplier, and write ∂L/∂x ≥ 0 and x·∂L/∂x = 0. That is the same system
with the multiplier eliminated. So both systems are compared after that elimination.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from sympy import Expr, Symbol

from svmqp.grading.equivalence.arithmetic import EXACT
from svmqp.grading.formulas.claims import (
    NOTHING,
    StatedRelation,
    System,
    expanded,
    rows_of,
    terms_of,
)
from svmqp.grading.formulas.conventions import Finding, but_for_signs
from svmqp.grading.formulas.setting import Setting


def judged(setting: Setting, claims: Sequence[StatedRelation], whole: bool) -> Finding:
    """Judge claims in our multipliers: as the `whole` KKT system, or else as stationarity."""
    found = _judged(setting, claims, whole)
    if not found.fault or found.mistake:
        return found
    for mistake, other, repaired in _repairs(setting, claims):
        if not _judged(other, repaired, whole).fault:
            return found._replace(mistake=mistake)
    return found


def mistake_in(setting: Setting, claims: Sequence[StatedRelation]) -> str:
    """The usual mistake without which these claims would be KKT conditions, or ""."""
    for mistake, other, repaired in _repairs(setting, claims):
        if all(is_condition(other, claim) for claim in repaired):
            return mistake
    return ""


def is_condition(setting: Setting, claim: StatedRelation) -> bool:
    """Whether the claim follows from the linear KKT conditions, or states slackness."""
    return setting.conditions.implies(claim) or not slack_rows(setting, [claim])[1]


def _judged(setting: Setting, claims: Sequence[StatedRelation], whole: bool) -> Finding:
    used = {symbol for claim in claims for symbol in claim.formula.free_symbols}
    hidden = _eliminated(
        setting, [i for i in setting.sign_rows if setting.multipliers[i] not in used]
    )
    gradient = [StatedRelation(each, "=").replaced(hidden) for each in setting.stationarity]
    signs = [claim.replaced(hidden) for claim in setting.signs]
    ours = System([*gradient, *signs, *setting.feasibility])
    products = [claim for claim in claims if not ours.implies(claim)]
    covered, stray = slack_rows(setting, products)
    if stray:
        return Finding("A condition is not one of the KKT conditions.")
    # The signs often follow from the constraints, or the other way round. Both must be stated.
    stated, primal = [c for c in claims if c not in products], System(setting.feasibility)
    of_x = [claim for claim in stated if claim.sign != "=" and primal.implies(claim)]
    rows = System(claim for claim in stated if claim.sign == "=" or claim in of_x)
    others = System(claim for claim in stated if claim not in of_x or claim in signs)
    without_multiplier = [c for c, own in zip(signs, setting.signs, strict=True) if c != own]
    needed = [
        ("stationarity_missing", System(stated), [*gradient, *without_multiplier]),
        ("constraint_missing", rows, setting.feasibility if whole else []),
        ("lower_bound_missing", others, [c for c in signs if c in setting.signs] if whole else []),
    ]
    lacking = {name for name, theirs, group in needed if not all(map(theirs.implies, group))}
    if whole and len(covered) < len(setting.slackness):
        lacking.add("slackness_missing")
    if lacking:
        return Finding("A condition is missing.", lacking.pop() if len(lacking) == 1 else "")
    return Finding()


def _eliminated(setting: Setting, rows: Sequence[int]) -> dict[Symbol, Expr]:
    """The multipliers of these sign constraints, each from the derivative by its variable."""
    values = {}
    for i in {setting.sign_rows[i]: i for i in rows}.values():
        derivative = setting.stationarity[setting.smooth.variables.index(setting.sign_rows[i])]
        multiplier = setting.multipliers[i]
        values[multiplier] = expanded(multiplier - derivative / derivative.coeff(multiplier))
    return values


def slack_rows(setting: Setting, claims: Sequence[StatedRelation]) -> tuple[set[int], bool]:
    """The rows whose slackness the claims state, and whether some claim states something else."""
    hidden = _eliminated(setting, list(setting.sign_rows))
    ours = [expanded(product.xreplace(hidden)) for product in setting.slackness]
    covered: set[int] = set()
    for claim in claims:
        columns = rows_of([*ours, claim.replaced(hidden).formula]).T
        form, pivots = EXACT.echelon(columns)
        if claim.sign != "=" or len(ours) in pivots:
            return covered, True
        weights = {i: weight for i, weight in zip(pivots, form[:, -1], strict=True) if weight}
        if len({weight > 0 for weight in weights.values()}) == 1:  # as in λᵀ(Gx − h) = 0
            covered |= {j for j, each in enumerate(ours) if any(each == ours[i] for i in weights)}
    return covered, False


def _repairs(
    setting: Setting, claims: Sequence[StatedRelation]
) -> Iterator[tuple[str, Setting, list[StatedRelation]]]:
    """Each usual mistake, with a problem and claims that agree if it was made."""
    for name, wrong in setting.with_wrong_half.items():
        yield name, replace(setting, smooth=replace(setting.smooth, objective=wrong)), [*claims]
    wrong_ones = [claim for claim in claims if not is_condition(setting, claim)]
    if all(claim.sign == "≤" for claim in wrong_ones):
        turned = [c._replace(formula=-c.formula) if c in wrong_ones else c for c in claims]
        is_sign = all(
            len(terms_of(c.formula)) == 1 and c.formula.free_symbols <= {*setting.multipliers}
            for c in wrong_ones
        )
        yield "multiplier_sign" if is_sign else "inequality_reversed", setting, turned
    right = [*setting.stationarity, *setting.slackness, *setting.excesses]
    mended = {
        claim: claim._replace(formula=each)
        for claim in wrong_ones
        for each in right
        if claim.sign == "=" and but_for_signs(claim.formula, each)
    }
    yield "term_sign", setting, [mended.get(claim, claim) for claim in claims]


def of_own_lagrangian(setting: Setting, L: Expr, claims: Sequence[StatedRelation]) -> bool:
    """Whether the claims are stationarity for a student's wrong L."""
    gradient = [StatedRelation(expanded(L.diff(x)), "=") for x in setting.smooth.variables]
    equations = [claim for claim in claims if claim.sign == "="]
    if NOTHING.given(claim.formula for claim in gradient) is None:
        return False
    ours, theirs = System(gradient), System(equations)
    return all(map(ours.implies, equations)) and all(map(theirs.implies, gradient))
