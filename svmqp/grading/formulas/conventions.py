"""Which of a student's letters is which multiplier, and with what sign and scale.

A Lagrangian says so itself: the factor of each letter is a multiple of one constraint. Without one,
every assignment is tried at once on a few points where L is stationary, and the best are checked.
"""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from itertools import compress, permutations, product
from math import perm, prod
from typing import NamedTuple

import numpy as np
import sympy
from scipy.linalg import null_space
from sympy import Expr, Symbol

from svmqp.grading.deadline import Undecided
from svmqp.grading.formulas.claims import StatedRelation, degree, expanded, ratio, rows_of, terms_of
from svmqp.grading.formulas.setting import Setting
from svmqp.smooth.numbers import in_floats
from svmqp.tolerances import DEFAULT_TOL, SEARCH_TOL, TWO_DIGITS

MAX_ASSIGNMENTS = 50_000
MAX_CHECKED = 16

_POINTS = 4


class Convention(NamedTuple):
    """Each letter is a factor times the multiplier of a row. Their L is `orientation` × ours."""

    rows: dict[Symbol, tuple[int, Expr]]
    orientation: int = 1

    def values(self, setting: Setting) -> dict[Symbol, Expr]:
        """Each letter in our multipliers."""
        return {s: factor * setting.multipliers[i] for s, (i, factor) in self.rows.items()}

    def negative(self, setting: Setting) -> list[Symbol]:
        """The letters that belong to an inequality and are never positive."""
        return [s for s, (i, factor) in self.rows.items() if factor < 0 and i < len(setting.signs)]


class Finding(NamedTuple):
    """The verdict on a formula: a sentence on its `fault` if it is wrong, and a known `mistake`."""

    fault: str = ""
    mistake: str = ""
    convention: Convention | None = None
    remark: str = ""


def of_lagrangian(
    setting: Setting, L: Expr, letters: Sequence[Symbol], stated: Sequence[StatedRelation] = ()
) -> Finding:
    """Judge a Lagrangian, with the signs that were `stated` beside it."""
    letters = [each for each in letters if each in L.free_symbols]
    if degree(L, letters) > 1:
        if len(letters) > len(setting.rows) or setting.objective.free_symbols - L.free_symbols:
            raise Undecided("It has letters that are neither variables nor multipliers.")
        return Finding("A Lagrangian is linear in its multipliers.")
    f, sense = L.xreplace(dict.fromkeys(letters, sympy.S.Zero)), setting.smooth.sense
    orientation = -1 if f != 0 and f == expanded(-setting.objective) else 1
    side = orientation if sense == "min" else -orientation
    rows: dict[Symbol, tuple[int, Expr]] = {}
    wrong, excesses = [], [*map(setting.split, setting.excesses)]
    for letter in letters:
        factor = sympy.Add(*(term / letter for term in sympy.Add.make_args(L) if term.has(letter)))
        taken = {i for i, _ in rows.values()}
        split = setting.split(factor)
        fits = [(i, ratio(e, split)) for i, e in enumerate(excesses) if i not in taken]
        if fits := [(i, side * t) for i, t in fits if t]:
            rows[letter] = min(fits, key=lambda fit: (abs(fit[1]) != 1, fit[1] < 0))
        else:
            wrong.append((letter, factor))
    convention = Convention(rows, orientation)
    missing = set(range(len(setting.rows))) - {i for i, _ in rows.values()}
    if _may_be_left_out(setting, missing, stated):
        missing = set()
    is_turned = orientation < 0 and convention.negative(setting)
    if setting.split(f - expanded(orientation * setting.objective)) != 0 or is_turned:
        mistake = "" if wrong or missing else _in_objective(f, setting)
        return Finding("Without its multipliers, L must be the objective.", mistake, convention)
    if wrong:
        left = [setting.excesses[i] for i in missing]
        is_sign = all(any(but_for_signs(factor, e) for e in left) for _, factor in wrong)
        mistake = "term_sign" if is_sign and len(wrong) == len(left) else ""
        fault = f"What {wrong[0][0]} multiplies is not one of the constraints."
        return Finding(fault, mistake, convention)
    if missing:
        return Finding("Some constraint has no term in L.", "constraint_missing", convention)
    allowed = [
        claim.formula for claim in (*setting.signs, *setting.feasibility) if claim.sign == "≤"
    ]
    for claim in (each.replaced(convention.values(setting)) for each in stated):
        if claim.sign != "≤" or not any((ratio(claim.formula, a) or 0) > 0 for a in allowed):
            return Finding("The signs that you state do not fit L.", "multiplier_sign", convention)
    negative = convention.negative(setting)
    remark = f"With these signs, {', '.join(map(str, negative))} ≤ 0." if negative else ""
    return Finding(convention=convention, remark=remark)


def _may_be_left_out(setting: Setting, missing: set[int], stated: Sequence[StatedRelation]) -> bool:
    """x ≥ 0 needs no multiplier if it is stated beside L, or if all variables have such a sign."""
    signs = setting.sign_rows
    if missing == set(signs) and {*signs.values()} == {*setting.smooth.variables}:
        return len(missing) < len(setting.rows)
    return all(i in signs and setting.feasibility[i] in stated for i in missing)


def but_for_signs(formula: Expr, other: Expr) -> bool:
    """Whether two expanded formulas differ only in the signs of their terms."""
    mine, theirs = terms_of(formula), terms_of(other)
    return mine.keys() == theirs.keys() and all(abs(mine[t]) == abs(theirs[t]) for t in mine)


def _in_objective(given: Expr, setting: Setting) -> str:
    right = setting.objective
    if names := [name for name, wrong in setting.with_wrong_half.items() if given == wrong]:
        return names[0]
    if but_for_signs(given, right):
        return "term_sign"
    return "" if (given - right).free_symbols else "constant_wrong"


def likely_conventions(
    setting: Setting,
    letters: Sequence[Symbol],
    claims: Sequence[StatedRelation],
    optima: Callable[[], Sequence[Mapping[Symbol, Expr]]] = tuple,
) -> Iterator[Convention]:
    """The assignments under which most of the claims are KKT conditions, the most natural first.

    Where several do equally well, those come first under which most claims hold at the `optima`.
    """
    letters = sorted(letters, key=_natural)
    if not letters or len(letters) > len(setting.rows):
        yield from [] if letters else [Convention({})]
        return
    places, signs = _assignments(setting, letters)
    scores, z = np.zeros(len(places)), _stationary_points(setting)
    n, unknowns = len(setting.smooth.variables), setting.unknowns
    ours = [
        *(StatedRelation(each, "=") for each in setting.slackness),
        *setting.signs,
        *setting.feasibility,
    ]
    is_equation = np.array([claim.sign == "=" for claim in ours])
    with np.errstate(all="ignore"):
        known = _directions(np.array([_floats(each.formula, unknowns, [*z]) for each in ours]))
        values = [*z, *(z[n + places[:, j]] * signs[:, [j]] for j in range(len(letters)))]
        for claim in (each for each in claims if each.formula.free_symbols & {*letters}):
            found = _floats(claim.formula, [*unknowns, *letters], values)
            cosines = _directions(found) @ known[is_equation == (claim.sign == "=")].T
            fits = (abs(cosines) if claim.sign == "=" else cosines) > 1 - DEFAULT_TOL**2 * 1e3
            size = DEFAULT_TOL * np.nanmax(abs(found), initial=1)
            scores += fits.any(axis=1) | (abs(found) <= size).all(axis=1)
    best = np.flatnonzero(scores == scores.max(initial=0))
    if len(best) > 1:
        true = _true_at(optima(), setting, letters, claims, places[best], signs[best])
        is_usual = _is_usual(setting, letters, places[best], signs[best])
        is_usual[0] = True
        best = best[np.argsort(-true * is_usual, kind="stable")]
    for at in best[:MAX_CHECKED]:
        picks = zip(places[at].tolist(), map(sympy.Integer, signs[at].tolist()), strict=True)
        yield Convention(dict(zip(letters, picks, strict=True)))
    if len(best) > MAX_CHECKED and scores.max() == len(claims):
        raise Undecided("It is not clear which letter is which multiplier. Give L as well.")


def _true_at(
    points: Sequence[Mapping[Symbol, Expr]],
    setting: Setting,
    letters: Sequence[Symbol],
    claims: Sequence[StatedRelation],
    places: np.ndarray,
    signs: np.ndarray,
) -> np.ndarray:
    """For each assignment, how many of the equations hold at some point, to a student's digits."""
    unknowns, n = setting.unknowns, len(setting.smooth.variables)
    is_whole = [all(point.get(s, s).is_Rational for s in unknowns) for point in points]
    whole = [[point[s] for s in unknowns] for point in compress(points, is_whole)]
    z, true = np.array(whole, dtype=float).reshape(-1, len(unknowns)).T, np.zeros(len(places))
    values = [*z, *(z[n + places[:, j]] * signs[:, [j]] for j in range(len(letters)))]
    for claim in (c for c in claims if c.sign == "=" and c.formula.free_symbols & {*letters}):
        with np.errstate(all="ignore"):
            found = _floats(claim.formula, [*unknowns, *letters], values)
        true += (abs(found) <= TWO_DIGITS).any(axis=1)
    return true


def _is_usual(
    setting: Setting, letters: Sequence[Symbol], places: np.ndarray, signs: np.ndarray
) -> np.ndarray:
    """Which assignments a value alone may choose: those with λ ≥ 0, and with our own names kept.

    Any other would excuse a wrong sign or order, or a 0 that only fits a row such as x ≥ 0.
    """
    has_usual_sign = (signs > 0) | (places >= len(setting.signs))
    is_usual = np.asarray((has_usual_sign & ~np.isin(places, [*setting.sign_rows])).all(axis=1))
    for j, letter in enumerate(letters):
        if letter.name in setting.names:
            is_usual &= places[:, j] == setting.names.index(letter.name)
    return is_usual


def _natural(letter: Symbol) -> tuple[str, int]:
    stem, number = re.fullmatch(r"(.*?)(\d*)", letter.name).groups()  # type: ignore[union-attr]
    return stem, int(number or 0)


def _assignments(setting: Setting, letters: list[Symbol]) -> tuple[np.ndarray, np.ndarray]:
    """The row and the sign of each letter, in a row for each assignment."""
    count, rows = len(letters), range(len(setting.rows))
    if perm(len(rows), count) * 2**count <= MAX_ASSIGNMENTS:
        orders = np.array([*permutations(rows, count)])
        turns = np.array([*product((1, -1), repeat=count)])
        places, signs = np.tile(orders, (len(turns), 1)), np.repeat(turns, len(orders), axis=0)
    else:  # α1, α2, … then belong to rows that follow each other
        stems = [_natural(letter)[0] for letter in letters]
        options = [[*_runs(setting, stems.count(stem))] for stem in dict.fromkeys(stems)]
        if prod(map(len, options)) > MAX_ASSIGNMENTS:
            raise Undecided("It is not clear which letter is which multiplier. Give L as well.")
        picks = np.array([np.hstack(each) for each in product(*options)])
        picks = picks[[len(set(each[0])) == count for each in picks]]
        places, signs = picks[:, 0], picks[:, 1]
    own = np.array(
        [setting.names.index(s.name) if s.name in setting.names else -1 for s in letters]
    )
    order = np.lexsort(((places != own).sum(axis=1), (signs < 0).sum(axis=1)))
    return places[order], signs[order]


def _runs(setting: Setting, size: int) -> Iterator[np.ndarray]:
    patterns = [np.ones(size, int)]
    y = np.asarray(setting.data.get("y", ()))
    if y.shape == (size,) and {*y} == {-1, 1}:  # β = yα
        patterns.append(y.astype(int))
    for start, pattern, sign in product(range(len(setting.rows) - size + 1), patterns, (1, -1)):
        yield np.array([np.arange(start, start + size), sign * pattern])


def _floats(formula: Expr, symbols: Sequence[Symbol], values: Sequence[np.ndarray]) -> np.ndarray:
    """The formula at arrays of values. A polynomial is quicker to add up than to compile."""
    shape = np.broadcast_shapes(*map(np.shape, values))
    if degree(formula) == np.inf:
        return np.broadcast_to(in_floats(formula, symbols)(*values), shape)
    at, total = dict(zip(symbols, values, strict=True)), np.zeros(shape)
    for term in sympy.Add.make_args(formula):
        powers = (factor.as_base_exp() for factor in sympy.Mul.make_args(term))
        total += prod(at[b] ** int(p) if b in at else float(b**p) for b, p in powers)
    return total


def _directions(values: np.ndarray) -> np.ndarray:
    return np.nan_to_num(values / np.linalg.norm(values, axis=-1, keepdims=True))


def _stationary_points(setting: Setting) -> np.ndarray:
    """Seeded points z, one in each column, at which the gradient of L is 0."""
    from scipy.optimize import least_squares  # slow to import

    rng, unknowns = np.random.default_rng(0), setting.unknowns
    if all(degree(each) <= 1 for each in setting.stationarity):
        rows = rows_of(setting.stationarity, unknowns).astype(float)
        start, free = np.linalg.lstsq(rows[:, :-1], -rows[:, -1])[0], null_space(rows[:, :-1])
        return start[:, None] + free @ rng.normal(size=(free.shape[1], _POINTS))
    gradient = [in_floats(each, unknowns) for each in setting.stationarity]

    def residuals(z: np.ndarray) -> np.ndarray:
        return np.nan_to_num([float(each(*z)) for each in gradient], nan=1e6)

    starts = rng.uniform(0.5, 2, (4 * _POINTS, len(unknowns)))
    found = []
    for start in starts:
        end = least_squares(
            residuals, start, xtol=SEARCH_TOL, ftol=SEARCH_TOL, gtol=SEARCH_TOL, max_nfev=60
        )
        found += [end.x] if abs(end.fun).max() < DEFAULT_TOL**2 else []
        if len(found) == _POINTS:
            break
    return np.array(found or starts[:_POINTS]).T
