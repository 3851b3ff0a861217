"""The dual function g: the best value of L over the variables, with the domain where it is finite.

For a QP, g and its domain are a program, which is compared with the dual exactly. For a curved
problem, g is compared with the least value of L at seeded multipliers.
"""

from collections.abc import Iterator, Sequence
from fractions import Fraction
from typing import NamedTuple

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.display.letters import symbol_of
from svmqp.grading.deadline import Undecided
from svmqp.grading.equivalence.arithmetic import EXACT
from svmqp.grading.equivalence.problems import FAULTS, bound_mistake
from svmqp.grading.equivalence.program import LiftedProgram
from svmqp.grading.equivalence.targets import dual_target
from svmqp.grading.formulas.claims import (
    NOTHING,
    StatedRelation,
    degree,
    expanded,
    is_zero,
    quadratic_of,
    rows_of,
)
from svmqp.grading.formulas.conventions import Convention, Finding
from svmqp.grading.formulas.reader import Reader
from svmqp.grading.formulas.setting import Setting
from svmqp.language import tree
from svmqp.smooth.numbers import in_floats
from svmqp.tolerances import DEFAULT_TOL, ROUNDING

SAMPLES = 24


class DualFunctionCase(NamedTuple):
    """g is `value` where the `conditions` hold. Where no case applies, it is infinite."""

    value: Expr
    conditions: Sequence[StatedRelation] = ()


def cases_of(reader: Reader, node: tree.Node) -> list[DualFunctionCase]:
    """The cases of a formula, without a last one such as "−∞ otherwise"."""
    branches = node.branches if isinstance(node, tree.Piecewise) else [tree.Branch(node, ())]
    cases = [
        DualFunctionCase(reader.formula(b.value), reader.claims(b.conditions)) for b in branches
    ]
    while cases[1:] and cases[-1].value.is_infinite:
        cases.pop()
    return cases


def program_of(
    cost: Expr, conditions: Sequence[StatedRelation], letters: Sequence[Symbol]
) -> LiftedProgram:
    """minimise the cost under the conditions. Both are in these letters."""
    G, A = (rows_of([c.formula for c in conditions if c.sign == sign], letters) for sign in "≤=")
    readouts = np.eye(len(letters), len(letters) + 1, dtype=int)
    return LiftedProgram(quadratic_of(cost, letters), G, A, readouts)


def is_quadratic(cases: Sequence[DualFunctionCase]) -> bool:
    """Whether it is one quadratic formula under linear conditions."""
    are_linear = all(degree(c.formula) <= 1 and c.sign in "≤=" for c in cases[0].conditions)
    return len(cases) == 1 and degree(cases[0].value) <= 2 and are_linear


def dual_function(
    setting: Setting,
    cases: Sequence[DualFunctionCase],
    convention: Convention,
    *,
    with_signs: bool = False,
) -> Finding:
    """Judge g. The signs of the multipliers may be left unsaid, unless it is `with_signs`."""
    count = len(setting.signs)
    if setting.rows and not convention.rows:
        return Finding("The dual is a function of the multipliers, and this has none.")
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
    if not setting.is_smooth:
        raise Undecided("This form of the dual function cannot be checked.")
    samples = [each for each in _samples(setting, cases, convention) if not np.isnan(each[1])]
    if len(samples) < SAMPLES / 3:
        raise Undecided("The dual function of this problem cannot be checked.")
    if with_signs:
        for point, _ in samples:
            for claim in signs:
                turned = point | {s: -point[s] for s in claim.formula.free_symbols}
                if _value(cases, turned) > -np.inf:
                    return Finding(FAULTS["too wide"].format(form="dual"), "lower_bound_missing")
    side = _side(setting, convention)
    pairs = np.array(
        [(_value([c._replace(value=side * c.value) for c in cases], p), v) for p, v in samples]
    )
    agree = np.isclose(pairs[:, 0], pairs[:, 1], rtol=DEFAULT_TOL, atol=DEFAULT_TOL)
    if agree.all():
        return Finding(convention=convention)
    if agree.any() and np.isinf(pairs[~agree, 1]).all():
        return Finding("L has no best value for some of these multipliers.", "domain_missing")
    return Finding("This is not the best value of L over the variables.")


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
    n, letters = len(setting.smooth.variables), list(convention.rows)
    names = [*map(str, setting.smooth.variables), *setting.names]
    target = dual_target(setting.matrices, names, bound_mistake(setting.problem))
    work = program_of(expanded(-_side(setting, convention) * g), conditions, letters)
    picks = [(n + i, Fraction(t.p, t.q)) for i, t in convention.rows.values()]
    if (fault := target.compare(work, picks).fault) is None:
        return Finding(convention=convention)
    mistake = target.mistake(work, picks) if diagnose else ""
    if mistake == "inequality_reversed" and convention.negative(setting):
        mistake = "multiplier_sign"
    return Finding(FAULTS[fault].format(form="dual"), mistake)


def _value(cases: Sequence[DualFunctionCase], point: dict[Symbol, Expr]) -> float:
    for value, conditions in cases:
        if all(claim.replaced(point).holds() for claim in conditions):
            number = value.xreplace(point).evalf()
            return float(number) if number.is_real else -np.inf
    return -np.inf


def _samples(
    setting: Setting, cases: Sequence[DualFunctionCase], convention: Convention
) -> Iterator[tuple[dict[Symbol, Expr], float]]:
    """Values of the letters, each with the least value of the Lagrangian of the minimum."""
    rng, count = np.random.default_rng(0), len(setting.signs)
    used = {i for i, _ in convention.rows.values()}
    kept = [i for i in range(len(setting.rows)) if i not in used]
    if any(i not in setting.sign_rows for i in kept):
        raise Undecided("Give the dual function in the multipliers of all the constraints.")
    is_exact = degree(setting.lagrangian, setting.smooth.variables) <= 2  # so far values are safe
    equations = (c.formula for case in cases for c in case.conditions if c.sign == "=")
    on_domain = NOTHING.given(equations) or NOTHING
    for trial in range(SAMPLES):
        point = {
            s: t
            * sympy.Rational(
                int(rng.integers(1 if i < count else -300, 300)) or 1,
                101 if trial % 3 or not is_exact else 7,
            )
            for s, (i, t) in convention.rows.items()
        }
        if trial % 2:
            point |= {s: value.xreplace(point) for s, value in on_domain.values.items()}
        ours = {i: point[s] / t for s, (i, t) in convention.rows.items()}
        if all(value >= 0 for i, value in ours.items() if i < count):
            L = setting.smooth.cost + sum(value * setting.excesses[i] for i, value in ours.items())
            yield (
                point,
                _least(expanded(L), setting.smooth.variables, [setting.excesses[i] for i in kept]),
            )


def _least(L: Expr, x: Sequence[Symbol], signs: list[Expr]) -> float:
    from scipy.optimize import minimize  # slow to import

    if degree(L) <= 2:
        arithmetic, Q = EXACT, quadratic_of(L, x)
        if arithmetic.is_convex(Q):
            return float(arithmetic.minimum(Q, rows_of(signs, x))[0])
        if signs:
            raise Undecided("The dual function of this problem cannot be checked.")
        return -np.inf
    value, gradient = in_floats(L, x), [in_floats(L.diff(each), x) for each in x]
    bounds = [(0 if -each in signs else None, 0 if each in signs else None) for each in x]

    def at(point: np.ndarray) -> tuple[float, np.ndarray]:
        found = float(value(*point))
        slopes = np.nan_to_num([float(each(*point)) for each in gradient])
        return (found if np.isfinite(found) else 1e30), slopes

    with np.errstate(all="ignore"):
        ends = [
            minimize(
                at, np.full(len(x), start), jac=True, method="SLSQP", bounds=bounds, tol=ROUNDING
            )
            for start in (1.0, -0.5)
        ]
    best = min(ends, key=lambda end: (end.fun >= -1e9 and not end.success, end.fun))
    if abs(best.x).max() > 1e6 or best.fun < -1e9:
        return -np.inf
    return float(best.fun) if best.success else np.nan
