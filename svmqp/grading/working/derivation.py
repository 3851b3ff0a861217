"""What a derivation has established so far, and the verdict on its next line."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal, NamedTuple

import numpy as np
import sympy
from sympy import Expr

from svmqp.errors import InputError
from svmqp.grading.equivalence.arithmetic import Undecided
from svmqp.grading.formulas import conditions
from svmqp.grading.formulas.claims import NOTHING, Claim, System, degree, expanded, is_zero, ratio
from svmqp.grading.formulas.classifier import judge_classifier
from svmqp.grading.formulas.conventions import Convention, Finding, likely_conventions
from svmqp.grading.formulas.deadline import limited
from svmqp.grading.formulas.dual_function import cases_of, dual_function
from svmqp.grading.formulas.judging import Marker, lagrangian, read_lagrangian
from svmqp.grading.formulas.reader import Reader, unrounded, used_names
from svmqp.grading.formulas.setting import Setting
from svmqp.grading.judgement import Submitted
from svmqp.grading.working import solutions
from svmqp.grading.working.solutions import Solutions
from svmqp.language import tree
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import Evaluator, evaluate
from svmqp.language.tree import Comparison, Node, name_of, walk, with_children

_DUAL_NAMES = ("g", "W", "q", "θ", "D", "d")
_OBJECTIVE_NAMES = ("f", "z", "Z", "p", "value", "objective", "minimum", "maximum")
RESERVED = ("value", "objective", "minimum", "maximum", "margin")

# Without a Lagrangian, only these letters are taken for multipliers.
_USUAL_MULTIPLIERS = {*"λμναβηlmuvy"}


class Verdict(NamedTuple):
    """The verdict on one line."""

    verdict: Literal["right", "wrong", "follows", "unchecked"]
    reason: str = ""
    mistake: str = ""


ARITHMETIC = Verdict("right", "It is true.")
_FOLLOWS = Verdict("follows", "It follows from an earlier wrong line.")
_ORDER = ("wrong", "follows", "unchecked", "right")


class Derivation:
    """The lines are all `read` at the start, to learn which letter is which multiplier.

    `own` holds the student's L and g, and `true` what they should be. `right` and `wrong` are the
    equations of the lines so far, in our multipliers.
    """

    def __init__(self, marker: Marker, read: Sequence[Sequence[Node]]) -> None:
        used = used_names(node for nodes in read for node in nodes)
        settings = [each for each in marker.settings() if each.is_smooth] or marker.settings()
        stated = [nodes for nodes in read if _head(nodes[0]) == "L" and len(nodes[0].sides) > 1]  # type: ignore[attr-defined]
        self.marker = marker._replace(lagrangian=stated[0]) if stated else marker
        self.setting = max(
            settings,
            key=lambda each: (
                sum(
                    name in each.variables or name.rstrip("0123456789") in each.variables
                    for name in used
                ),
                self.marker.convention_in(each) is not None,
            ),
        )
        self.reader = Reader(self.setting, used)
        self.functions = [
            n for n in ("L", *_DUAL_NAMES, *_OBJECTIVE_NAMES, "margin") if self._is_free(n, read)
        ]
        self.convention = self._convention(read)
        self.ours = self.convention.values(self.setting)
        in_letters = {
            self.setting.multipliers[i]: s / t for s, (i, t) in self.convention.rows.items()
        }
        L = expanded(self.convention.orientation * self.setting.lagrangian.xreplace(in_letters))
        self._in_letters = in_letters
        self.true: dict[str, Expr] = {"L": L}
        self.own: dict[str, Expr] = {}
        self.case: list[Claim] | None = []
        self._outer: list[Claim] | None = []
        self._of_case: list[Solutions] | None = None
        self.right: list[Expr] = []
        self.wrong: list[Expr] = []

    def _is_free(self, name: str, read: Sequence[Sequence[Node]]) -> bool:
        """Whether a name such as g or f is no variable or multiplier here."""
        nodes = (each for line in read for node in line for each in walk(node))
        has_entries = any(isinstance(n, tree.Indexed) and n.base == tree.Name(name) for n in nodes)
        in_L = any(
            name in tree.names(node.sides[-1])
            for node in self.marker.lagrangian
            if isinstance(node, Comparison)
        )
        return name not in self.reader.values and not has_entries and not in_L

    def _convention(self, read: Sequence[Sequence[Node]]) -> Convention:
        """That of the Lagrangian. Letters that it leaves open get the one that suits the lines."""
        self.reader.values |= {name: sympy.Dummy(name) for name in self.functions}
        given, evidence, in_L = Convention({}), [], set()
        for nodes in (self.marker.lagrangian, *read):
            with suppress(InputError, Undecided):
                if nodes is self.marker.lagrangian and nodes:
                    in_L = set(read_lagrangian(self.reader, nodes)[1])
                    given = lagrangian(self.setting, nodes, None).convention or given
                    if (
                        any("u" in used_names(each) for each in read)
                        and "u" not in used_names(nodes)
                        and np.ndim(x := self.setting.variables.get("x"))
                    ):
                        self.reader.values.setdefault("u", x)  # the x that minimises L
                elif nodes and not self._is_classifier(nodes):
                    self.reader.learn(nodes)
        usual = _USUAL_MULTIPLIERS | self.setting.blocks.keys()
        letters = [
            s
            for n, s in self.reader.letters.items()
            if s in in_L or n.rstrip("0123456789") in usual
        ]
        if set(letters) <= given.rows.keys() or len(letters) > len(self.setting.rows):
            own = {
                s: (self.setting.names.index(s.name), sympy.S.One)
                for s in letters
                if s.name in self.setting.names
            }
            return given if given.rows else Convention(own)
        functions = {self.reader.values[name]: self.setting.lagrangian for name in self.functions}
        for node in (each for nodes in read for each in nodes if isinstance(each, Comparison)):
            with suppress(InputError, Undecided):
                if isinstance(node.sides[0], tree.Derivative):
                    node = replace(node, sides=(node.sides[1], tree.numeral(0)), signs=("=",))
                self.reader.learn([node])
                evidence += [claim.replaced(functions) for claim in self.reader.claims([node])]
        allowed = {*letters, *self.setting.unknowns}
        evidence = [claim for claim in evidence if claim.formula.free_symbols <= allowed][:60]
        with suppress(Undecided):
            for found in likely_conventions(self.setting, letters, evidence):
                if not {i for s, (i, _) in found.rows.items() if s not in given.rows} & {
                    i for i, _ in given.rows.values()
                }:
                    return given._replace(rows=found.rows | given.rows)
        return given

    # --- Assumptions ---

    def assume(self, nodes: Sequence[Node], opens: str) -> None:
        """Begin a case. What one "supposes" is added to the case, if it fits with that."""
        self._of_case, claims = None, None
        with suppress(InputError, Undecided), limited():
            claims = [c for node in nodes for c in self._claims(node, self.true)] if nodes else None
        if opens == "case":
            self._outer = self.case = claims
        elif claims is None or self._outer is None:
            self.case = claims
        else:
            fits = solutions.equations_of(self.setting, [*self._outer, *claims]) is not None
            self.case = [*self._outer, *claims] if fits else claims
        if opens == "case":  # what was found in another case says nothing here
            self.right = [each for each in self.right if self._always.always(Claim(each, "="))]

    def is_premise(self, nodes: Sequence[Node]) -> bool:
        """Whether "A ⇒ B" only says that B holds if A does: A is like λ = 0, λ > 0 or x < 1."""
        for node in nodes:
            if not isinstance(node, Comparison):
                return False
            letters = {name.rstrip("0123456789") for name in self.reader.letters}
            is_multiplier = any(
                (tree.names(side) or [""])[0].rstrip("0123456789") in letters
                and isinstance(side, tree.Name | tree.Indexed)
                for side in node.sides
            )
            is_plain = tree.numeral(0) in node.sides or bool(node.ranges)
            if not ({*node.signs} & {*"<>≠"} or (is_multiplier and is_plain)):
                return False
        return True

    def judge_rule(self, premises: Sequence[Node], conclusions: Sequence[Node]) -> Verdict:
        """A rule such as αᵢ > 0 ⇒ yᵢf(xᵢ) = 1 must hold for each i at an optimum."""
        first = premises[0]
        sample = next((each.sample for each in self._optima[0]), None)
        if not sample or not all(isinstance(n, Comparison) for n in (*premises, *conclusions)):
            raise Undecided("This rule cannot be checked.")
        assert isinstance(first, Comparison)
        evaluator = Evaluator(self._values(self.true), symbolic())
        for _ in evaluator.each(first.ranges, first):
            if_, then = (
                all(
                    self._translated(Claim.of(*each)).replaced(sample).holds()
                    for node in nodes
                    for each in evaluator.instances(replace(node, ranges=()))  # type: ignore[arg-type,call-arg]
                )
                for nodes in (premises, conclusions)
            )
            if if_ and not then:
                return Verdict("wrong", "This rule does not hold at the optimum.")
        return Verdict("right", "It holds at an optimum.")

    # --- Lines ---

    def judge(self, nodes: Sequence[Node], text: str) -> Verdict:
        """The verdict on what one line states."""
        if self._is_classifier(nodes):
            found = judge_classifier(self.marker.problem, False, text, Submitted(decimals=3))
            return (
                Verdict("right", "It is the classifier.")
                if found.is_right
                else self._wrong_classifier(found.mistakes)
            )
        self.reader.learn(nodes)
        head = _head(nodes[0])
        if head == "L" and "L" not in self.own and self._has_variables(nodes[0]):
            return self._lagrangian(nodes)
        verdicts, claims = [], []
        for node in nodes:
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

    def _is_classifier(self, nodes: Sequence[Node]) -> bool:
        used = used_names(nodes) - {"f", "sign"}
        has_data = any(
            isinstance(n, tree.Vector | tree.Range) for node in nodes for n in walk(node)
        )
        is_point = bool(used) and all(re.fullmatch(r"[xz]\d*", name) for name in used)
        return (
            self.marker.problem.classes is not None
            and is_point
            and not has_data
            and len(nodes) == 1
        )

    def _wrong_classifier(self, mistakes: Sequence[str]) -> Verdict:
        if self.wrong:
            return Verdict("unchecked", "It is not the classifier, but it may follow from above.")
        return Verdict("wrong", "It is not the classifier.", next(iter(mistakes), ""))

    def _has_variables(self, node: Any) -> bool:
        value = node.sides[-1]
        value = value.branches[0].value if isinstance(value, tree.Piecewise) else value
        with limited():
            return bool(self.reader.formula(value).free_symbols & {*self.setting.smooth.variables})

    def _lagrangian(self, nodes: Sequence[Any]) -> Verdict:
        first = nodes[0]
        sides = [
            replace(first, sides=(first.sides[0], side), signs=("=",)) for side in first.sides[1:]
        ]
        with limited():
            self.own["L"] = L = read_lagrangian(self.reader, nodes)[0]
        for side in (each for each in sides if not self._mentions_function(each.sides[1])):
            if (found := self.marker.judge(lagrangian, [side, *nodes[1:]])).fault:
                if found.mistake != "multiplier_sign":
                    gradient = (
                        Claim(expanded(L.diff(x)), "=") for x in self.setting.smooth.variables
                    )
                    self.wrong += [
                        c.formula
                        for c in map(self._translated, gradient)
                        if not self._always.always(c)
                    ]
                return Verdict("wrong", found.fault, found.mistake)
        self.true["L"] = L
        return Verdict("right", "It is a Lagrangian of the problem.")

    def _mentions_function(self, node: Node) -> bool:
        return bool(used_names([node]) & set(self.functions))

    def _is_function(self, node: Node) -> bool:
        """Whether it gives a formula for L or g, and not only a value of one."""
        if (head := _head(node)) not in ("L", *_DUAL_NAMES) or head not in self.functions:
            return False
        assert isinstance(node, Comparison)
        is_at_numbers = isinstance(node.sides[0], tree.Call) and not tree.names(node.sides[0])
        has_letters = any(tree.names(side) for side in node.sides[1:])
        return (
            has_letters
            and not is_at_numbers
            and not any("*" in n for n in tree.names(node.sides[0]))
        )

    def _function(self, node: Comparison) -> Verdict:
        """L, or g, is the true L wherever the gradient is 0."""
        name = "L" if _head(node) == "L" else "g"
        sides = [
            side
            for side in node.sides[1:]
            if tree.names(side) and not self._mentions_function(side)
        ]
        if not sides:
            raise Undecided("It only says what the letter means.")
        with limited():
            formula = cases_of(self.reader, sides[-1])[0].value
            self._translated(Claim(formula, "="))
        faults = (self.marker.judge(self._is_lagrangian_there, [side]) for side in sides)
        found = next((each for each in faults if each.fault), Finding())
        earlier = dict(self.own)
        if name == "g":
            self.own["g"] = formula
        if not found.fault:
            self.true |= {"g": formula} if name == "g" else {}
            return Verdict("right", "It is the dual function." if name == "g" else "It equals L.")
        with limited():
            gaps = [
                self._translated(Claim(expanded(formula - each), "=")) for each in earlier.values()
            ]
            has_erred = self.wrong or any(self.true.get(n) != each for n, each in earlier.items())
            gradient = [
                expanded(self.own.get("L", self.true["L"]).diff(x).xreplace(self.ours))
                for x in self.setting.smooth.variables
            ]
            gaps.append(self._translated(Claim(expanded(formula - self.true["L"]), "=")))
            if has_erred and any(solutions.follows([gap], self.wrong, gradient) for gap in gaps):
                return _FOLLOWS
        return Verdict("wrong", found.fault, found.mistake)

    def _is_lagrangian_there(
        self, setting: Setting, nodes: Sequence[Node], given: Convention | None
    ) -> Finding:
        """A judge: whether the formula equals L where L is stationary."""
        if len(setting.unknowns) != len(self.setting.unknowns) and not setting.given.has_kernel:  # type: ignore[union-attr]
            return Finding("It is not what L becomes where its gradient is 0.")
        reader = Reader(setting, used_names(nodes))
        reader.values = {
            n: v for n, v in self.reader.values.items() if n not in self.functions
        } | reader.values
        cases, convention = cases_of(reader, nodes[0]), self.convention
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
        return bool(tree.names(node.sides[1])) or (
            len(node.sides) > 2
            and isinstance(node.sides[1], tree.Number | tree.Negative)
            and node.sides[1] != node.sides[2]
        )

    def _derivative(self, node: Comparison) -> Verdict:
        link = replace(node, sides=node.sides[:2], signs=("=",))
        equation = replace(link, sides=(node.sides[1], tree.numeral(0)))
        found = [claim.formula for claim in self._claims(equation, self.true)]
        options = [self.true] if "L" in self.own else [self.true, self._without_signs]
        if any(all(is_zero(c.formula) for c in self._claims(link, each)) for each in options):
            self.right += [each for each in found if self._always.always(Claim(each, "="))]
            return Verdict("right", "It is the derivative.")
        self.wrong += found
        if all(is_zero(claim.formula) for claim in self._claims(link, self.true | self.own)):
            return _FOLLOWS
        return Verdict(
            "wrong",
            "It is not the derivative.",
            self._mistake([Claim(each, "=") for each in found]),
        )

    @property
    def _without_signs(self) -> dict[str, Expr]:
        """Without a Lagrangian of their own, a student may give x ≥ 0 no multiplier."""
        return self.true | {
            "L": self.true["L"].xreplace(dict.fromkeys(self.setting.multipliers, sympy.S.Zero))
        }

    def _statements(self, nodes: Sequence[Node]) -> Verdict:
        """Comparisons, of which each may have alternatives."""
        choices: list[list[Node]] = [[]]
        for node in nodes:
            options = node.options if isinstance(node, tree.Either) else (node,)
            choices = [[*chosen, option] for chosen in choices for option in options][:16]
        verdicts = []
        for chosen in choices:
            for version in dict.fromkeys((tuple(chosen), tuple(unrounded(n, 3) for n in chosen))):
                claims = [claim for node in version for claim in self._claims(node, self.true)]
                verdicts.append((self._holds(claims), claims, version))
                if verdicts[-1][0].verdict == "right":
                    self.right += [c.formula for c in claims if c.sign == "=" and not c.slack]
                    return verdicts[-1][0]
        found, claims, _ = verdicts[0]
        if undecided := [each for each, _, _ in verdicts if each.verdict == "unchecked"]:
            return undecided[0]
        known = [
            *self.right[::-1][:16],
            *(c.formula for c in (*(self.case or ()), *self.setting.feasibility) if c.sign == "="),
        ]
        for _, _, version in verdicts if self.wrong or self.own.items() - self.true.items() else ():
            own = [claim for node in version for claim in self._claims(node, self.true | self.own)]
            open_ = [claim for claim in own if self._holds([claim]).verdict != "right"]
            if solutions.follows(open_, self.wrong, [*known, *self._active]):
                found = _FOLLOWS
        self.wrong += [
            c.formula
            for c in claims
            if c.sign == "=" and c.formula.free_symbols and self._holds([c]).verdict != "right"
        ]
        return found._replace(mistake=self._mistake(claims)) if found.verdict == "wrong" else found

    def _holds(self, claims: Sequence[Claim]) -> Verdict:
        if self.case and all(map(self._restates, claims)):
            return Verdict("right", "It follows in this case.")
        if all(not claim.formula.free_symbols for claim in claims):
            is_true = all(claim.holds() for claim in claims)
            return ARITHMETIC if is_true else Verdict("wrong", "Worked out, it is not true.")
        claims = [c for c in claims if not (self._always.always(c) or self._is_condition(c))]
        if not claims:
            return Verdict("right", "It follows from the KKT conditions.")
        if self.setting.stands_in:
            return Verdict("unchecked", "For this problem, only lines in letters are checked.")
        found, is_complete = self._optima
        answers = [each.somewhere(claims) for each in found]
        if any(answers):
            return Verdict(
                "right",
                "It holds at an optimum." if self.setting.is_qp else "It holds at a KKT point.",
            )
        if self.case is None:
            return Verdict("unchecked", "The case that it belongs to could not be read.")
        if self.case:
            if self._of_case is None:
                self._of_case = solutions.of_case(self.setting, self.case)
            case = System(self.case)
            claims = [
                claim for claim in claims if claim not in self.case and not case.implies(claim)
            ]
            if not claims or any(all(map(each.always, claims)) for each in self._of_case):
                return Verdict("right", "It follows in this case.")
            if not self._of_case or any(each.solved.left for each in self._of_case):
                return Verdict("unchecked", "The equations of this case have no single solution.")
        if None in answers or not is_complete or not found:
            return Verdict(
                "unchecked",
                "It could not be decided." if found else "The problem has no optimum to try it on.",
            )
        if self.case:
            return Verdict("wrong", "It does not follow in this case, and it holds at no optimum.")
        return Verdict(
            "wrong", "It does not follow from the KKT conditions, and it holds at no optimum."
        )

    def _restates(self, claim: Claim) -> bool:
        """Whether it is one KKT equation with the case put in, which may be as false as 0 = 3."""
        if claim.sign != "=":
            return False
        equations = [c.formula for c in self.case or () if c.sign == "="]
        case = solutions.consistent(NOTHING, sorted(equations, key=lambda e: len(e.args)))
        rows = (c.formula for c in (*self.setting.feasibility, *(self.case or ())) if c.sign == "=")
        own = case.reduced(claim.formula)
        for each in (*self.setting.stationarity, *rows):
            if claim.formula == each or (own.free_symbols and ratio(own, case.reduced(each))):
                return True
            if own != 0 and case.reduced(each) in (own, -own):
                return True
        return own == 0 and bool(claim.formula.free_symbols)

    def _is_condition(self, claim: Claim) -> bool:
        if claim in self.setting.feasibility or self._conditions.implies(claim):
            return True
        return degree(claim.formula) > 1 and not conditions.slack_rows(self.setting, [claim])[1]

    def _mistake(self, claims: Sequence[Claim]) -> str:
        return conditions.mistake_in(self.setting, claims) if self.setting.is_smooth else ""

    # --- Programs ---

    def is_about_multipliers(self, program: tree.Program) -> bool:
        """Whether a problem is meant as the dual: its objective has none of the variables."""
        stems = {name.rstrip("0123456789") for name in tree.names(program.objective)}
        return not stems & {name.rstrip("0123456789") for name in self.setting.variables}

    def wrong_program(self, program: tree.Program, found: Finding, is_dual: bool) -> Verdict:
        """A wrong dual follows if its only fault is the student's own wrong g."""
        if is_dual and self.own.get("g") != self.true.get("g") and "g" in self.own:
            with suppress(InputError, Undecided), limited():
                if is_zero(self.reader.formula(program.objective) - self.own["g"]):
                    return _FOLLOWS
        if not is_dual and not program.constraints:  # such as the inner problem, min of L over x
            return Verdict("unchecked", "It is neither the primal nor the dual.")
        return Verdict("wrong", found.fault, found.mistake)

    # --- From a tree to claims in our multipliers ---

    def _claims(self, node: Node, functions: dict[str, Expr]) -> list[Claim]:
        values = self._values(functions)
        reader = Reader(self.setting, set())
        node = self._resolved(node, functions, values)
        reader.values = values
        slack = _slack(node)
        return [self._translated(claim)._replace(slack=slack) for claim in reader.claims([node])]

    def _values(self, functions: dict[str, Expr]) -> dict[str, Any]:
        setting, values = self.setting, dict(self.reader.values)
        for name in self.functions:
            values[name] = setting.objective if name in _OBJECTIVE_NAMES else functions["L"]
            if name in _DUAL_NAMES and "g" in functions:
                values[name] = functions["g"]
        values.pop("margin", None)
        if setting.problem.classes is not None and {"w", "b"} <= setting.variables.keys():
            w, b = setting.variables["w"], self.marker.sign * setting.variables["b"]
            values["f"] = lambda point: w @ values["φ"](point) + b
            values["margin"] = 1 / sympy.sqrt(w @ w)
        return values

    def _resolved(self, node: Node, functions: dict[str, Expr], values: dict[str, Any]) -> Node:
        """The node with a new name in `values` for each of g(4), g′(λ) and ∇L."""
        head = _head_of(node.of if isinstance(node, tree.Derivative) else node)
        if (
            not isinstance(node, tree.Call | tree.Derivative)
            or not isinstance(values.get(head), Expr)
            or head not in self.functions
        ):
            return with_children(node, lambda child: self._resolved(child, functions, values))
        formula, x = values[head], list(self.setting.smooth.variables)
        letters = sorted(self.convention.rows, key=lambda each: self.convention.rows[each][0])
        if head in _DUAL_NAMES and "g" not in functions:
            formula = self.setting.stationary.reduced(formula.xreplace(self.ours)).xreplace(
                self._in_letters
            )
            if formula.free_symbols & {*x}:
                raise Undecided("Give the formula of the dual function first.")
        over = (
            x
            if head in _OBJECTIVE_NAMES
            else [s for s in letters if formula.has(s)]
            if head != "L"
            else [*x, *letters]
        )
        name = tree.Name(f"#{len(values)}#")
        if isinstance(node, tree.Derivative):
            values[name.text] = formula
            if node.by is not None:
                return replace(node, of=name)
            gradient = [formula.diff(each) for each in (x if head == "L" else over)]
            values[name.text] = (
                np.array(gradient, dtype=object) if gradient[1:] else sum(gradient, sympy.S.Zero)
            )
            return name
        point = [v for each in node.arguments for v in np.ravel(evaluate(each, values, symbolic()))]
        if len(point) != len(over) and not all(each.is_Symbol for each in point):
            raise Undecided(f"It is not clear at which point {head} is taken.")
        is_symbolic = all(each.is_Symbol for each in point)
        values[name.text] = (
            formula if is_symbolic else formula.xreplace(dict(zip(over, point, strict=True)))
        )
        return name

    def _translated(self, claim: Claim) -> Claim:
        claim = claim.replaced(self.ours)
        if unknown := claim.formula.free_symbols - {*self.setting.unknowns}:
            raise Undecided(f"It is not clear what {min(map(str, unknown))} stands for.")
        return claim

    @cached_property
    def _optima(self) -> tuple[list[Solutions], bool]:
        return solutions.optima(self.setting)

    @cached_property
    def _always(self) -> Solutions:
        return Solutions(solutions.equations_of(self.setting, ()) or NOTHING)

    @cached_property
    def _conditions(self) -> System:
        gradient = (Claim(each, "=") for each in self.setting.stationarity)
        return System([*gradient, *self.setting.signs, *self.setting.feasibility])

    @cached_property
    def _active(self) -> list[Expr]:
        """The rows that are active at an optimum, which a student may use without saying so."""
        found = self._optima[0][:1]
        return [
            e for e in self.setting.excesses if any(each.always(Claim(e, "=")) for each in found)
        ]


def _head_of(node: Node) -> str:
    return node.function if isinstance(node, tree.Call) else name_of(node) or ""


def _head(node: Node) -> str:
    """The name in front of "L(x, λ) = …", or ""."""
    is_equation = isinstance(node, Comparison) and set(node.signs) == {"="}
    return _head_of(node.sides[0]) if is_equation else ""  # type: ignore[attr-defined]


def _slack(node: Node) -> float:
    """How far rounding may have moved a comparison. A decimal such as 0.5 counts as exact."""
    places = [each.places for each in walk(node) if isinstance(each, tree.Number) and each.places]
    is_rough = isinstance(node, Comparison) and "≈" in node.signs
    rounded = [each for each in places if each > 1 or is_rough]
    if not rounded:
        return 0.5 if is_rough else 0.0
    return 10.0 ** -min(rounded) * (1 if min(rounded) > 2 else 0.5)
