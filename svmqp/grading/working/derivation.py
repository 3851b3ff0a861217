"""The verdict on the next line of a derivation, by the kind of line that it is."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

import sympy
from sympy import Expr

from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided, limited
from svmqp.grading.formulas import conditions
from svmqp.grading.formulas.claims import StatedRelation, degree, expanded
from svmqp.grading.formulas.classifier import judge_classifier
from svmqp.grading.formulas.conventions import Convention, Finding
from svmqp.grading.formulas.dual_function import dual_function
from svmqp.grading.formulas.judging import Marker, lagrangian, read_lagrangian
from svmqp.grading.formulas.reader import Reader, unrounded, used_names
from svmqp.grading.formulas.regions import is_zero
from svmqp.grading.formulas.setting import Setting
from svmqp.grading.judgement import Submitted
from svmqp.grading.working import solutions
from svmqp.grading.working.consequences import LineVerdict
from svmqp.grading.working.notation import DUAL_NAMES, OBJECTIVE_NAMES, StudentNotation, head_of
from svmqp.grading.working.solutions import Solutions
from svmqp.grading.working.trials import Trials
from svmqp.language import tree
from svmqp.language.tree import Comparison, Node

_FOLLOWS = LineVerdict("follows", "It follows from an earlier wrong line.")
_ORDER = ("wrong", "follows", "unchecked", "right")


class StudentDerivation(Trials):
    """`wrong` has the wrong equations so far, from which a later line may follow."""

    def __init__(self, marker: Marker, read: Sequence[Sequence[Node]]) -> None:
        super().__init__(StudentNotation(marker, read))
        self.marker, self._has_margin = self.notation.marker, False
        self.wrong: list[Expr] = []

    def judge(self, nodes: Sequence[Node], text: str) -> LineVerdict:
        """The verdict on what one line states."""
        if self.notation.is_classifier(nodes):
            found = judge_classifier(self.marker.problem, False, text, Submitted(decimals=3))
            return (
                LineVerdict("right", "It is the classifier.")
                if found.is_right
                else self._wrong_classifier(found.mistakes)
            )
        self.notation.reader.learn(nodes)
        head = head_of(nodes[0])
        if head == "L" and "L" not in self.notation.own and self._has_variables(nodes[0]):
            return self._lagrangian(nodes)
        if head == "margin" and not self._has_margin:
            self._learn_margin(nodes[0])
        verdicts, claims = [], []
        for node in nodes:
            if self.notation.defines(node) in self.notation.functions:
                with limited():
                    verdicts.append(self._definition(node))  # type: ignore[arg-type]
                continue
            if self._is_function(node):
                verdicts.append(self._function(node))  # type: ignore[arg-type]
                continue
            with limited():
                if isinstance(node, Comparison) and self._is_derivative(node):
                    verdicts.append(self._derivative(node))
                    node = replace(node, sides=node.sides[1:], signs=node.signs[1:])
                claims.append(node)
        with limited():
            if rest := [n for n in claims if not isinstance(n, Comparison) or n.signs]:
                verdicts.append(self._statements(rest))
        return min(verdicts, key=lambda each: _ORDER.index(each.verdict))

    def _learn_margin(self, node: Node) -> None:
        """Many books call 2/‖w‖ the margin. The first line that uses the word shows which it is."""
        self._has_margin, self.notation.margin_sides = True, 2
        assert isinstance(node, Comparison)
        first = replace(node, sides=node.sides[:2], signs=node.signs[:1])
        with suppress(InputError, Undecided), limited():
            if self.facts.holds(self.notation.claims(first, self.notation.true)).verdict == "right":
                return
        self.notation.margin_sides = 1

    def _definition(self, node: Comparison) -> LineVerdict:
        """f must be the objective, perhaps with constraints put in. Any other name is free."""
        notation = self.notation
        name, is_objective = notation.defines(node), notation.defines(node) in OBJECTIVE_NAMES
        found = self._statements([node]) if is_objective else None
        notation.own[name] = notation.define(node)
        if found is None or found.verdict == "right":
            notation.true[name] = notation.own[name]
        if found is None and node.sides[2:]:
            return self._statements([replace(node, sides=node.sides[1:], signs=node.signs[1:])])
        return found or LineVerdict("unchecked", f"It defines {name}.")

    def _wrong_classifier(self, mistakes: Sequence[str]) -> LineVerdict:
        if self.wrong:
            return LineVerdict(
                "unchecked", "It is not the classifier, but it may follow from above."
            )
        return LineVerdict("wrong", "It is not the classifier.", next(iter(mistakes), ""))

    def _has_variables(self, node: Any) -> bool:
        value = node.sides[-1]
        value = value.branches[0].value if isinstance(value, tree.Piecewise) else value
        with limited():
            return bool(
                self.notation.reader.formula(value).free_symbols & {*self.setting.smooth.variables}
            )

    def _lagrangian(self, nodes: Sequence[Any]) -> LineVerdict:
        first = nodes[0]
        sides = [
            replace(first, sides=(first.sides[0], side), signs=("=",)) for side in first.sides[1:]
        ]
        with limited():
            self.notation.own["L"] = L = read_lagrangian(self.notation.reader, nodes)[0]
        for side in (each for each in sides if not self._mentions_function(each.sides[1])):
            if (found := self.marker.judge(lagrangian, [side, *nodes[1:]])).fault:
                if found.mistake != "multiplier_sign":
                    gradient = (
                        StatedRelation(expanded(L.diff(x)), "=")
                        for x in self.setting.smooth.variables
                    )
                    self.wrong += [
                        c.formula
                        for c in map(self.notation.translated, gradient)
                        if not self.facts.stationary.always(c)
                    ]
                return LineVerdict("wrong", found.fault, found.mistake)
        self.notation.true["L"] = L
        return LineVerdict("right", "It is a Lagrangian of the problem.")

    def _mentions_function(self, node: Node) -> bool:
        return bool(used_names([node]) & set(self.notation.functions))

    def _is_function(self, node: Node) -> bool:
        """Whether it gives a formula for L or g, and not only a value of one."""
        head, notation = head_of(node), self.notation
        if (
            head not in ("L", *DUAL_NAMES)
            or head not in notation.functions - notation.arguments.keys()
        ):
            return False
        assert isinstance(node, Comparison)
        is_at_numbers = isinstance(node.sides[0], tree.Call) and not tree.names(node.sides[0])
        has_letters = any(tree.names(side) for side in node.sides[1:])
        return (
            has_letters
            and not is_at_numbers
            and not any("*" in n for n in tree.names(node.sides[0]))
        )

    def _function(self, node: Comparison) -> LineVerdict:
        """L, or g, is the true L wherever the gradient is 0."""
        name = "L" if head_of(node) == "L" else "g"
        sides = [
            side
            for side in node.sides[1:]
            if tree.names(side) and not self._mentions_function(side)
        ]
        if not sides:
            raise Undecided("It only says what the letter means.")
        with limited():
            formula = self.notation.reader.cases(sides[-1])[0].value
            self.notation.translated(StatedRelation(formula, "="))
        faults = (self.marker.judge(self._is_lagrangian_there, [side]) for side in sides)
        found = next((each for each in faults if each.fault), Finding())
        if found.fault and self.facts.case != []:
            with limited():
                gap = self.notation.translated(
                    StatedRelation(expanded(formula - self.notation.true["L"]), "=")
                )
                solved = solutions.equations_of(self.setting, self.facts.case or ())
                if self.facts.case is None or solved is None:
                    return LineVerdict("unchecked", "It could not be decided in this case.")
                if Solutions(solved).always(gap):
                    self.notation.own["g"] = self.notation.true["g"] = formula
                    self._has_g_of_case = True
                    return LineVerdict("right", "It follows in this case.")
        if found.fault and self._is_g_by_symmetry(formula):
            self.notation.own["g"] = self.notation.true["g"] = formula
            return LineVerdict("right", "It is the dual function, with the lines above put in.")
        earlier = dict(self.notation.own)
        if name == "g":
            self.notation.own["g"] = formula
        if not found.fault:
            self.notation.true |= {"g": formula} if name == "g" else {}
            return LineVerdict(
                "right", "It is the dual function." if name == "g" else "It equals L."
            )
        with limited():
            gaps = [
                self.notation.translated(StatedRelation(expanded(formula - each), "="))
                for each in earlier.values()
            ]
            has_erred = self.wrong or any(
                self.notation.true.get(n) != each for n, each in earlier.items()
            )
            gradient = [
                expanded(
                    self.notation.own.get("L", self.notation.true["L"])
                    .diff(x)
                    .xreplace(self.notation.ours)
                )
                for x in self.setting.smooth.variables
            ]
            gaps.append(
                self.notation.translated(
                    StatedRelation(expanded(formula - self.notation.true["L"]), "=")
                )
            )
            if has_erred and any(solutions.follows([gap], self.wrong, gradient) for gap in gaps):
                return _FOLLOWS
        return LineVerdict("wrong", found.fault, found.mistake)

    def _is_g_by_symmetry(self, formula: Expr) -> bool:
        """Whether it is g once right lines such as α₁ = α₂ and α₃ = 0 are put in.

        A line such as α₁ = 1/2 does not count, or any formula with the optimal value would pass.
        """
        origin = dict.fromkeys(self.setting.multipliers, sympy.S.Zero)
        with limited():
            lines = [e for e in self.right if degree(e) == 1 and e.xreplace(origin) == 0]
            gap = StatedRelation(expanded(formula - self.notation.true["L"]), "=")
            solved = self.setting.stationary.given(lines)
            return bool(
                lines and solved and Solutions(solved).always(self.notation.translated(gap))
            )

    def _is_lagrangian_there(
        self, setting: Setting, nodes: Sequence[Node], given: Convention | None
    ) -> Finding:
        """A judge: whether the formula equals L where L is stationary."""
        if len(setting.unknowns) != len(self.setting.unknowns) and not setting.given.has_kernel:  # type: ignore[union-attr]
            return Finding("It is not what L becomes where its gradient is 0.")
        reader = Reader(setting, used_names(nodes))
        reader.values = {
            n: v for n, v in self.notation.reader.values.items() if n not in self.notation.functions
        } | reader.values
        cases, convention = reader.cases(nodes[0]), self.notation.convention
        used = set().union(
            *(f.free_symbols for c in cases for f in (c.value, *(e.formula for e in c.conditions)))
        )
        gap = (cases[0].value - convention.orientation * setting.lagrangian).xreplace(
            convention.values(setting)
        )
        is_equal = is_zero(gap) or is_zero(setting.stationary.reduced(gap))
        if is_equal and len(cases) == 1 and not cases[0].conditions:
            return Finding()
        if used & {*setting.smooth.variables}:
            if is_equal:
                return Finding()
            if setting.stationary.left:
                raise Undecided("It cannot be compared with L.")
            return Finding("It is not what L becomes where its gradient is 0.")
        rows = {
            s: row
            for s, row in convention.rows.items()
            if s in used or row[0] not in setting.sign_rows
        }
        found = dual_function(setting, cases, convention._replace(rows=rows))
        if (
            found.mistake == "domain_missing" and not cases[0].conditions
        ):  # another line may give it
            return Finding()
        return found._replace(fault="It is not the dual function.") if found.fault else found

    def _is_derivative(self, node: Comparison) -> bool:
        """Whether it gives a derivative as a formula, and does not only set it to 0."""
        if not isinstance(node.sides[0], tree.Derivative) or node.signs[0] != "=":
            return False
        if self.notation.is_stationarity(node):
            return False
        return bool(tree.names(node.sides[1])) or (
            len(node.sides) > 2
            and isinstance(node.sides[1], tree.Number | tree.Negative)
            and node.sides[1] != node.sides[2]
        )

    def _derivative(self, node: Comparison) -> LineVerdict:
        is_of_g = bool(used_names(node.sides[:1]) & self.notation.stated & {*DUAL_NAMES})
        if is_of_g and not self.notation.own.keys() - {"L"}:
            raise Undecided("The formula of this function could not be read.")
        link = replace(node, sides=node.sides[:2], signs=("=",))
        equation = replace(link, sides=(node.sides[1], tree.numeral(0)))
        found = [claim.formula for claim in self.notation.claims(equation, self.notation.true)]
        true = self.notation.true
        options = [true, {name: each for name, each in true.items() if name not in OBJECTIVE_NAMES}]
        options += [] if "L" in self.notation.own else [self._without_signs]
        if any(
            all(self._vanishes(c.formula) for c in self.notation.claims(link, each))
            for each in options
        ):
            self.right += [
                each for each in found if self.facts.stationary.always(StatedRelation(each, "="))
            ]
            return LineVerdict("right", "It is the derivative.")
        self.wrong += found
        if all(
            is_zero(claim.formula)
            for claim in self.notation.claims(link, self.notation.true | self.notation.own)
        ):
            return _FOLLOWS
        return LineVerdict(
            "wrong",
            "It is not the derivative.",
            self._mistake([StatedRelation(each, "=") for each in found]),
        )

    def _vanishes(self, formula: Expr) -> bool:
        """Whether it is 0 for the signs that the problem allows, as √(y/x) − y/√(xy) may be."""
        return self.setting.split(formula) == 0 or is_zero(formula)

    @property
    def _without_signs(self) -> dict[str, Expr]:
        """Without a Lagrangian of their own, a student may give x ≥ 0 no multiplier."""
        return self.notation.true | {
            "L": self.notation.true["L"].xreplace(
                dict.fromkeys(self.setting.multipliers, sympy.S.Zero)
            )
        }

    def _statements(self, nodes: Sequence[Node]) -> LineVerdict:
        """Comparisons, of which each may have alternatives."""
        choices: list[list[Node]] = [[]]
        for node in nodes:
            options = node.options if isinstance(node, tree.Either) else (node,)
            choices = [[*chosen, option] for chosen in choices for option in options][:16]
        verdicts = []
        for chosen in choices:
            for version in dict.fromkeys((tuple(chosen), tuple(unrounded(n, 3) for n in chosen))):
                claims = [
                    claim
                    for node in version
                    for claim in self.notation.claims(node, self.notation.true)
                ]
                verdicts.append((self.facts.holds(claims), claims, version))
                if verdicts[-1][0].verdict == "right":
                    self.right += [c.formula for c in claims if c.sign == "=" and not c.slack]
                    return verdicts[-1][0]
        found, claims, _ = verdicts[0]
        if undecided := [each for each, _, _ in verdicts if each.verdict == "unchecked"]:
            return undecided[0]
        known = [
            *self.right[::-1][:16],
            *(
                c.formula
                for c in (*(self.facts.case or ()), *self.setting.feasibility)
                if c.sign == "="
            ),
        ]
        for _, _, version in (
            verdicts if self.wrong or self.notation.own.items() - self.notation.true.items() else ()
        ):
            own = [
                claim
                for node in version
                for claim in self.notation.claims(node, self.notation.true | self.notation.own)
            ]
            open_ = [claim for claim in own if self.facts.holds([claim]).verdict != "right"]
            if solutions.follows(open_, self.wrong, [*known, *self.facts.active]):
                found = _FOLLOWS
        self.wrong += [
            c.formula
            for c in claims
            if c.sign == "=" and c.formula.free_symbols and self.facts.holds([c]).verdict != "right"
        ]
        return found._replace(mistake=self._mistake(claims)) if found.verdict == "wrong" else found

    def _mistake(self, claims: Sequence[StatedRelation]) -> str:
        return conditions.mistake_in(self.setting, claims) if self.setting.is_smooth else ""

    def is_about_multipliers(self, program: tree.Program) -> bool:
        """Whether a problem is meant as the dual: its objective has none of the variables."""
        stems = {name.rstrip("0123456789") for name in tree.names(program.objective)}
        return not stems & {name.rstrip("0123456789") for name in self.setting.variables}

    def learn_from_dual(self, convention: Convention | None) -> None:
        """Without a Lagrangian, a right dual says which letter is which multiplier."""
        if convention and not self.marker.lagrangian and len(self.marker.settings()) == 1:
            self.notation.adopt(convention)

    def wrong_program(self, program: tree.Program, found: Finding, is_dual: bool) -> LineVerdict:
        """A wrong dual follows if its only fault is the student's own wrong g."""
        if (
            is_dual
            and self.notation.own.get("g") != self.notation.true.get("g")
            and "g" in self.notation.own
        ):
            with suppress(InputError, Undecided), limited():
                if is_zero(
                    self.notation.reader.formula(program.objective) - self.notation.own["g"]
                ):
                    return _FOLLOWS
        if not program.constraints and (
            not is_dual or not tree.names(program.objective)
        ):  # such as the inner problem, min of L over x
            return LineVerdict("unchecked", "It is neither the primal nor the dual.")
        return LineVerdict("wrong", found.fault, found.mistake)
