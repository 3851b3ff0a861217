"""One text, judged in each way of writing the problem, and then on other data."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from sympy import Expr, Symbol

from svmqp.display.letters import spelled
from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.equivalence.targets import without_diagnosis
from svmqp.grading.formulas.claims import StatedRelation
from svmqp.grading.formulas.conventions import (
    Convention,
    Finding,
    likely_conventions,
    of_lagrangian,
)
from svmqp.grading.formulas.data import variations
from svmqp.grading.formulas.reader import (
    Reader,
    read_formulas,
    unrounded,
    used_names,
    vocabulary,
)
from svmqp.grading.formulas.setting import Setting, settings_of, with_sign_of_b
from svmqp.language import tree
from svmqp.language.mistakes import TextError, located
from svmqp.problems.problem import Problem

# `check` takes a decimal of this many places for the fraction that it rounds.
_CHECKED_PLACES = 6

_ONLY_HERE = "It is right for these numbers, but a formula in letters must hold for any data."

# A judge gets the setting, the nodes of the text, and the convention of the student's Lagrangian.
Judge = Callable[[Setting, Sequence[tree.Node], Convention | None], Finding]


class Marker(NamedTuple):
    """A `problem`, and the student's `lagrangian` if there is one.

    `sign` is that of b in f(x), and `places` are those to which a fraction may be rounded.
    """

    problem: Problem
    sign: int = 1
    places: int | None = None
    lagrangian: Sequence[tree.Node] = ()

    @property
    def known(self) -> list[str]:
        """The names that a text may use, for the reader to split words by."""
        own = [name.rstrip("0123456789") for name in used_names(self.lagrangian)]
        return [*vocabulary(settings_of(self.problem)[0]), *filter(None, own)]

    def settings(self, problem: Problem | None = None) -> list[Setting]:
        """The ways to write the problem, or one like it."""
        return [with_sign_of_b(each, self.sign) for each in settings_of(problem or self.problem)]

    def with_lagrangian(self, text: object) -> "Marker":
        """The same, in the convention of this Lagrangian, if that can be read."""
        if not isinstance(text, str):
            return self
        try:
            return self._replace(lagrangian=read_formulas(text, self.known))
        except InputError:
            return self

    def convention_in(self, setting: Setting) -> Convention | None:
        """That of the student's Lagrangian, if it is right for this setting."""
        return _convention(setting, tuple(self.lagrangian)) if self.lagrangian else None

    def our_names(self, letter: str) -> list[str]:
        """What we call a multiplier of the student's Lagrangian: "lam2", or "alpha" for a block."""
        setting = self.settings()[0]
        with limited():
            found = (
                lagrangian(setting, self.lagrangian, None).convention if self.lagrangian else None
            )
        pairs = found.rows.items() if found else ()
        rows = [i for s, (i, _) in pairs if letter in (s.name, s.name.rstrip("0123456789"))]
        p, count = len(setting.signs), len(setting.rows)
        wholes = {spelled(name): at for name, at in setting.blocks.items() if self.problem.points}
        wholes |= {"lam": [*range(p)], "nu": [*range(p, count)]}
        whole = [name for name, at in wholes.items() if rows and at == rows]
        return whole[:1] or [f"lam{i + 1}" if i < p else f"nu{i - p + 1}" for i in rows]

    def judge(self, judge: Judge, nodes: Sequence[tree.Node], text: str = "") -> Finding:
        """The verdict. It raises InputError for a text without a value, or else `Undecided`."""
        with located(text), limited():
            found = self._judged(judge, nodes)
            simpler = [unrounded(node, self.places or _CHECKED_PLACES) for node in nodes]
            if found.fault and simpler != list(nodes):
                again = self._judged(judge, simpler)
                return found if again.fault else again
            return found

    def _judged(self, judge: Judge, nodes: Sequence[tree.Node]) -> Finding:
        settings, used = self.settings(), used_names(nodes)
        conventions = [self.convention_in(setting) for setting in settings]
        wrong: list[Finding] = []
        errors: list[Exception] = []
        for k in sorted(range(len(settings)), key=lambda k: conventions[k] is None):
            try:
                found = judge(settings[k], nodes, conventions[k])
            except (TextError, Undecided) as error:
                errors.append(error)
                continue
            if not found.fault:
                return (
                    self._on_other_data(judge, nodes, k, conventions[k] or found.convention)
                    or found
                )
            wrong.append(found)
            if conventions[k] is not None and settings[k].is_smooth:
                break
        in_letters = any(np.ndim(settings[0].data.get("X" if n == "x" else n, 0)) for n in used)
        if (settings[0].stands_in or (self.problem.has_kernel and "w1" in used)) and not in_letters:
            raise Undecided("For this problem, a formula can be checked only in letters.")
        named = [found for found in wrong if found.mistake]
        if not named and (not wrong or any(isinstance(error, Undecided) for error in errors)):
            raise errors[0]
        return (named or wrong)[0]

    def _on_other_data(
        self, judge: Judge, nodes: Sequence[tree.Node], k: int, convention: Convention | None
    ) -> Finding | None:
        data = dict(self.settings()[k].data)
        for other in variations(self.problem, data, used_names(nodes)):
            if len(settings := self.settings(other)) > k:
                # Without a Lagrangian, the signs may change with the data, as those of β = yα do.
                options = [self.convention_in(settings[k]) or convention]
                options += [None] if convention and not self.lagrangian else []
                with without_diagnosis():
                    is_wrong = all(judge(settings[k], nodes, each).fault for each in options)
                if is_wrong:
                    mistake = judge(settings[k], nodes, options[0]).mistake
                    return Finding(_ONLY_HERE, mistake or "only_for_these_numbers")
        return None


def last_side(node: tree.Node) -> tree.Node:
    """The formula of "L(x, λ) = …"."""
    if isinstance(node, tree.Comparison) and set(node.signs) <= {"=", "≈"}:
        return node.sides[-1]
    if isinstance(node, tree.Comparison | tree.Either | tree.Declaration):
        raise TextError("Give a formula here, and not a condition.", node.at)
    return node


def read_lagrangian(
    reader: Reader, nodes: Sequence[tree.Node]
) -> tuple[Expr, list[Symbol], list[StatedRelation]]:
    """L, its letters, and the signs that are stated beside it."""
    formula, stated = last_side(nodes[0]), list(nodes[1:])
    if isinstance(formula, tree.Piecewise):
        branch = formula.branches[0]
        formula, stated = branch.value, [*branch.conditions, *stated]
    letters = reader.learn([formula, *stated])
    return reader.formula(formula), letters, reader.claims(stated)


def lagrangian(setting: Setting, nodes: Sequence[tree.Node], _: Convention | None) -> Finding:
    """The judge of a Lagrangian."""
    return of_lagrangian(setting, *read_lagrangian(Reader(setting, used_names(nodes)), nodes))


@lru_cache(maxsize=64)  # every other part asks for it
def _convention(setting: Setting, nodes: tuple[tree.Node, ...]) -> Convention | None:
    try:
        found = lagrangian(setting, nodes, None)
    except (TextError, Undecided):
        return None
    return None if found.fault else found.convention


def in_some_convention(
    setting: Setting,
    letters: Sequence[Symbol],
    evidence: Sequence[StatedRelation],
    convention: Convention | None,
    judge: Callable[[Convention], Finding],
) -> Finding:
    """The verdict in the student's convention, or else in the one that suits their claims best."""
    used = {symbol for claim in evidence for symbol in claim.formula.free_symbols}
    letters = [each for each in letters if each in used]
    if convention is not None and set(letters) <= convention.rows.keys():
        return judge(convention._replace(rows={s: convention.rows[s] for s in letters}))
    wrong = []
    for each in likely_conventions(setting, letters, evidence):
        if not (found := judge(each)).fault:
            return found._replace(convention=each)
        wrong.append(found)
    too_many = Finding("It has more letters than the problem has multipliers.")
    return next((found for found in wrong if found.mistake), wrong[0] if wrong else too_many)
