"""The dual function g: the best value of L over the variables, with the domain where it is finite.

One quadratic formula for a QP is a program, which is compared with the dual. Any other formula is
compared with the true g piece by piece. Both comparisons are exact.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import product

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.display.letters import symbol_of
from svmqp.grading.deadline import Undecided
from svmqp.grading.equivalence.matching import Pick
from svmqp.grading.equivalence.problems import FAULTS, bound_mistake
from svmqp.grading.equivalence.program import LiftedProgram
from svmqp.grading.equivalence.proof import CostFunction
from svmqp.grading.equivalence.targets import Target, dual_target
from svmqp.grading.formulas.claims import (
    StatedRelation,
    degree,
    expanded,
    factors_of,
    formula_of,
    quadratic_of,
    rows_of,
)
from svmqp.grading.formulas.conventions import Convention, Finding
from svmqp.grading.formulas.infimum import infimum
from svmqp.grading.formulas.regions import NO_VALUE, FunctionPiece, differences, is_zero, pieces
from svmqp.grading.formulas.setting import Setting
from svmqp.tolerances import NEARLY


def program_of(
    cost: Expr, conditions: Sequence[StatedRelation], letters: Sequence[Symbol]
) -> LiftedProgram:
    """minimise the cost under the conditions. Both are in these letters."""
    G, A = (rows_of([c.formula for c in conditions if c.sign == sign], letters) for sign in "≤=")
    readouts = np.eye(len(letters), len(letters) + 1, dtype=int)
    return LiftedProgram(quadratic_of(cost, letters), G, A, readouts)


def is_quadratic(cases: Sequence[FunctionPiece]) -> bool:
    """Whether it is one quadratic formula under linear conditions."""
    are_linear = all(degree(c.formula) <= 1 and c.sign in "≤=" for c in cases[0].conditions)
    return len(cases) == 1 and degree(cases[0].value) <= 2 and are_linear


def dual_function(
    setting: Setting,
    cases: Sequence[FunctionPiece],
    convention: Convention,
    *,
    with_signs: bool = False,
) -> Finding:
    """Judge g. The signs of the multipliers may be left unsaid, unless it is `with_signs`."""
    count = len(setting.signs)
    if setting.rows and not convention.rows:
        return Finding("The dual is a function of the multipliers, and this has none.")
    side = _side(setting, convention)
    if any(side * case.value == sympy.oo for case in cases):
        return Finding("Outside its domain, g is −∞ for a minimum of L, and +∞ for a maximum.")
    while cases[1:] and cases[-1].value.is_infinite:
        cases = cases[:-1]
    if not with_signs:
        convention = _with_every_multiplier(setting, convention)
    signs = [
        StatedRelation(-s * sympy.sign(t), "≤")
        for s, (i, t) in convention.rows.items()
        if i < count
    ]
    if setting.is_qp and is_quadratic(cases):
        gap = cases[0].value - convention.orientation * setting.lagrangian
        lacks_only_domain = (
            not with_signs
            and all(c in signs for c in cases[0].conditions)
            and is_zero(setting.stationary.reduced(gap.xreplace(convention.values(setting))))
        )
        conditions = [*cases[0].conditions, *(() if with_signs else signs)]
        found = _exactly(setting, cases[0].value, conditions, convention, not lacks_only_domain)
        is_domain = (
            found.fault
            and not with_signs
            and (lacks_only_domain or found.mistake.endswith("_missing"))
        )
        return found._replace(mistake="domain_missing") if is_domain else found
    ours = [*_true_pieces(setting, convention, signs)]
    finite = [each for each in ours if each.value != NO_VALUE]
    theirs = pieces([case._replace(value=expanded(side * case.value)) for case in cases], finite)
    beyond = [FunctionPiece(NO_VALUE, [sign.negated()]) for sign in signs] if with_signs else []
    for mine, yours in differences(finite, theirs):
        if _is_rounding(mine.value, yours.value):
            raise Undecided("It seems to have a rounded number. Write log(2) or sqrt(2) as it is.")
        return Finding("This is not the best value of L over the variables.")
    if any(differences(beyond, theirs)):
        return Finding(FAULTS["too wide"].format(form="dual"), "lower_bound_missing")
    if any(differences([each for each in ours if each not in finite], theirs)):
        return Finding("L has no best value for some of these multipliers.", "domain_missing")
    return Finding(convention=convention)


def _is_rounding(right: Expr, given: Expr) -> bool:
    """Whether the two differ only as an irrational number does from its first three places."""
    x, gap = [*(right - given).free_symbols], sympy.expand(right - given, force=True)
    factors = factors_of(gap, x).values() if x and gap.is_finite is not False else [gap]
    return all(each.is_real and not each.is_Rational and abs(each) < NEARLY for each in factors)


def _with_every_multiplier(setting: Setting, convention: Convention) -> Convention:
    """A formula that leaves out a multiplier says that g does not depend on it.

    Only those of signs such as x ≥ 0, and of rows with helper variables, may be eliminated.
    """
    named = (
        {symbol_of(block.name) for block in setting.problem.variables}
        if setting.problem.is_convex_qp
        else setting.variables
    )
    written = {entry for name in named for entry in np.ravel(setting.variables.get(name, ()))}
    used = {i for i, _ in convention.rows.values()} | setting.sign_rows.keys()
    left = [
        i for i, e in enumerate(setting.excesses) if i not in used and e.free_symbols <= written
    ]
    return convention._replace(
        rows=convention.rows | {sympy.Dummy(): (i, sympy.S.One) for i in left}
    )


def _side(setting: Setting, convention: Convention) -> int:
    """1 if the student's L is minimised, and −1 if it is maximised."""
    return convention.orientation * (1 if setting.smooth.sense == "min" else -1)


def _exactly(
    setting: Setting,
    g: Expr,
    conditions: list[StatedRelation],
    convention: Convention,
    diagnose: bool,
) -> Finding:
    target, picks = _dual(setting, convention)
    work = program_of(expanded(-_side(setting, convention) * g), conditions, [*convention.rows])
    if (fault := target.compare(work, picks).fault) is None:
        return Finding(convention=convention)
    mistake = target.mistake(work, picks) if diagnose else ""
    if mistake == "inequality_reversed" and convention.negative(setting):
        mistake = "multiplier_sign"
    return Finding(FAULTS[fault].format(form="dual"), mistake)


def _dual(setting: Setting, convention: Convention) -> tuple[Target, list[Pick]]:
    """The dual of a QP, and the readout that each letter is."""
    names, n = [*map(str, setting.smooth.variables), *setting.names], len(setting.smooth.variables)
    picks = [(n + i, Fraction(t.p, t.q)) for i, t in convention.rows.values()]
    return dual_target(setting.matrices, names, bound_mistake(setting.problem)), picks


def _true_pieces(
    setting: Setting, convention: Convention, signs: list[StatedRelation]
) -> Iterator[FunctionPiece]:
    """The least value of the Lagrangian of the minimum, for multipliers that have these signs."""
    if setting.is_qp:
        yield from _pieces_of_qp(setting, convention, signs)
        return
    if not setting.is_smooth:
        raise Undecided("This form of the dual function cannot be checked.")
    kept = set(range(len(setting.rows))) - {i for i, _ in convention.rows.values()}
    if not kept <= setting.sign_rows.keys():
        raise Undecided("Give the dual function in the multipliers of all the constraints.")
    letters = {setting.multipliers[i]: s / t for s, (i, t) in convention.rows.items()}
    for value, conditions in _infimum(setting, frozenset(kept)):
        yield FunctionPiece(
            expanded(value.xreplace(letters)), [c.replaced(letters) for c in conditions]
        )


@lru_cache(maxsize=32)  # it is the same for each convention, and for each student
def _infimum(setting: Setting, kept: frozenset[int]) -> list[FunctionPiece]:
    """In our multipliers, where the sign constraints that are `kept` have none."""
    used = [i for i in range(len(setting.rows)) if i not in kept]
    L = setting.smooth.cost + sum(setting.multipliers[i] * setting.excesses[i] for i in used)
    signs = [setting.signs[i] for i in used if i < len(setting.signs)]
    bounds = [setting.excesses[i] for i in kept]
    return [*infimum(expanded(L), setting.smooth.variables, bounds, signs)]


def _pieces_of_qp(
    setting: Setting, convention: Convention, signs: list[StatedRelation]
) -> Iterator[FunctionPiece]:
    target, picks = _dual(setting, convention)
    cost, u = CostFunction(target.program.in_fractions().reading(picks)), [*convention.rows, 1]
    domain = [StatedRelation(formula_of(row, u), "≤") for row in cost.domain]
    yield from (FunctionPiece(NO_VALUE, [*signs, claim.negated()]) for claim in domain)
    for chosen in product(*cost.terms()):
        Q = np.sum([each.Q for each in chosen], axis=0)
        g = -sum(v * formula_of(row, u) for v, row in zip(u, Q, strict=True)) / 2
        bends = (StatedRelation(formula_of(row, u), "≤") for rows, _ in chosen for row in rows)
        yield FunctionPiece(expanded(g), [*domain, *bends])
