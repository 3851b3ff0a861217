"""What the names in a derivation mean: its multipliers, and functions such as L, g and f."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from string import digits
from typing import Any

import numpy as np
import sympy
from sympy import Expr

from svmqp.errors import InputError
from svmqp.grading.deadline import Undecided
from svmqp.grading.formulas.claims import StatedRelation, expanded
from svmqp.grading.formulas.conventions import Convention, likely_conventions
from svmqp.grading.formulas.judging import Marker, lagrangian, read_lagrangian
from svmqp.grading.formulas.reader import Formulas, Reader, used_names
from svmqp.grading.working.consequences import Facts
from svmqp.language import tree
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import evaluate
from svmqp.language.tree import Comparison, Node, name_of, walk, with_children

DUAL_NAMES = ("g", "W", "q", "θ", "D", "d")
OBJECTIVE_NAMES = ("f", "z", "Z", "p", "value", "objective", "minimum", "maximum")
RESERVED = ("value", "objective", "minimum", "maximum", "margin", "point")

# Without a Lagrangian, only these letters are taken for multipliers.
USUAL_MULTIPLIERS = {*"λμναβηlmuvy"}


class StudentNotation:
    """All the lines are `read` at the start, to learn which letter is which multiplier.

    `own` holds the student's L and g, and `true` what they should be, both in their letters.
    """

    def __init__(self, marker: Marker, read: Sequence[Sequence[Node]]) -> None:
        used = used_names(node for nodes in read for node in nodes)
        settings = [each for each in marker.settings() if each.is_smooth] or marker.settings()
        stated = [nodes for nodes in read if head_of(nodes[0]) == "L" and len(nodes[0].sides) > 1]  # type: ignore[attr-defined]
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
        self.reader, self.facts = Reader(self.setting, used), Facts(self.setting)
        self.reader.values.setdefault(
            "point", np.array(self.setting.smooth.variables, dtype=object)
        )
        # The variables of each function that the student defines, as in g(x, y) = x + y − 4.
        self.arguments: dict[str, list[Expr]] = {}
        defined = [name for nodes in read for node in nodes if (name := self.defines(node))]
        names = dict.fromkeys(("L", *DUAL_NAMES, *OBJECTIVE_NAMES, "margin", *defined))
        self.functions = [name for name in names if self._is_free(name, read)]
        self.stated = {head_of(nodes[0]) for nodes in read} & {*self.functions}
        self.true: dict[str, Expr] = {}
        self.own: dict[str, Expr] = {}
        self.convention = Convention({})
        self.guessed = set[str]()  # the names whose meaning is in doubt
        self.margin_sides = 1  # it is 2 for a student whose margin is the full width
        self.negated = self._negated(read)
        self.adopt(self._convention(read))
        # Without L, a Latin letter may be the student's own name for a variable.
        letters, stems = self.reader.letters, {name.rstrip("0123456789") for name in used}
        has_variables = stems & {name.rstrip("0123456789") for name in self.setting.variables}
        has_dual = any(head_of(nodes[0]) in DUAL_NAMES for nodes in read) and not defined
        is_unclear = not has_variables or len(letters) > len(self.convention.rows)
        if is_unclear and not (stated or has_dual):
            self.guessed |= {name for name in letters if name.isascii() and name[0] != "l"}
        # Likewise d = 1/2 may be a distance, unless a formula shows that d is the dual function.
        nodes = [node for each in read for node in each]
        self.guessed |= {"d", "D", "q"} & {*self.functions} - _shown_functions(nodes)

    def adopt(self, convention: Convention) -> None:
        """Read the student's letters in this convention from now on."""
        setting, rows = self.setting, convention.rows.items()
        self.convention, self.ours = convention, convention.values(setting)
        self.guessed = {name for name in self.guessed if name in self.functions}
        self._in_letters = {setting.multipliers[i]: s / t for s, (i, t) in rows}
        L = convention.orientation * setting.lagrangian
        self.true["L"] = expanded(L.xreplace(self._in_letters))

    def defines(self, node: Node) -> str:
        """The name of the function of the variables that a node gives a formula for, or ""."""
        x = {each.name for each in self.setting.smooth.variables}
        return defined_name(node, x) if self.marker.problem.classes is None else ""

    def define(self, node: Comparison) -> Expr:
        """The formula of a function that the node `defines`. Its variables are remembered."""
        head, formula, *_ = node.sides
        self.arguments[self.defines(node)] = [*map(self.reader.formula, tree.children(head))]
        return self.reader.formula(formula)

    def is_stationarity(self, node: Node) -> bool:
        """Whether it sets a derivative of f against the multipliers, as ∇f = λ∇g does."""
        derivatives = (each for each in walk(node) if isinstance(each, tree.Derivative))
        has_objective = any(name_in(each.of) in OBJECTIVE_NAMES for each in derivatives)
        return has_objective and bool(used_names([node]) & self.reader.letters.keys())

    def _negated(self, read: Sequence[Sequence[Node]]) -> set[str]:
        """The names that stand for minus the objective, as z does once max is turned into min."""
        found, objective = set(), self.setting.objective
        for node in (each for nodes in read for each in nodes):
            if (name := head_of(node)) in {*OBJECTIVE_NAMES} & {*self.functions} - {*RESERVED}:
                formula = tree.children(node)[1]
                if tree.names(formula) and {*tree.names(formula)} <= self.reader.values.keys():
                    with suppress(InputError, Undecided):
                        is_minus = expanded(self.reader.formula(formula) + objective) == 0
                        found |= {name} if is_minus else set()
        has_own_f = any(tree.Name("f") in tree.children(node) for nodes in read for node in nodes)
        return found if has_own_f or not found else found | {"f"}  # z(4, 0) was read as f(4, 0)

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
                        and np.ndim(x := self.setting.variables.get("x", 0))
                    ):
                        self.reader.values.setdefault("u", x)  # the x that minimises L
                elif nodes and not self.is_classifier(nodes):
                    self.reader.learn(nodes)
        usual = USUAL_MULTIPLIERS | self.setting.blocks.keys()
        if "α" in self.setting.blocks:
            usual.add("a")  # a keyboard has no α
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
        defined = {"L": self.setting.lagrangian}
        for node in (each for nodes in read for each in nodes if isinstance(each, Comparison)):
            with suppress(InputError, Undecided):
                if (name := self.defines(node)) in self.functions:
                    defined |= {} if name in OBJECTIVE_NAMES else {name: self.define(node)}
                    continue
                if self.is_stationarity(node):
                    evidence += self._stated(node, defined)
                    continue
                if isinstance(node.sides[0], tree.Derivative):
                    node = replace(node, sides=(node.sides[1], tree.numeral(0)), signs=("=",))
                self.reader.learn([node])
                evidence += [claim.replaced(functions) for claim in self.reader.claims([node])]
        allowed = {*letters, *self.setting.unknowns}
        evidence = [claim for claim in evidence if claim.formula.free_symbols <= allowed][:60]
        with suppress(Undecided):
            for found in likely_conventions(self.setting, letters, evidence, self.facts.samples):
                if not {i for s, (i, _) in found.rows.items() if s not in given.rows} & {
                    i for i, _ in given.rows.values()
                }:
                    return given._replace(rows=found.rows | given.rows)
        return given

    def is_classifier(self, nodes: Sequence[Node]) -> bool:
        """Whether the line is a formula in the coordinates of a point, as x1 + x2 = 3 is."""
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

    def claims(self, node: Node, functions: dict[str, Expr]) -> list[StatedRelation]:
        """What a comparison states, in our multipliers, with these `functions` for L and g."""
        claims = self._stated(node, functions)
        return [self.translated(claim)._replace(slack=_slack(node)) for claim in claims]

    def _stated(self, node: Node, functions: dict[str, Expr]) -> list[StatedRelation]:
        """The same in the student's own letters."""
        for part in filter(_is_product_or_prime, walk(node)):
            if name_of(first := tree.children(part)[0]) in self.functions:
                raise Undecided(f"It is not clear what {name_of(first)} means here.")
        undefined = used_names([node]) & {*DUAL_NAMES} & {*self.functions} - self.arguments.keys()
        if undefined and self.is_stationarity(node):
            raise Undecided(f"Write first which function {min(undefined)} is.")
        values = self.values(functions)
        match node := self._resolved(node, functions, values):
            case Comparison((left, tree.Vector(), *_), ("=", *_)) if tree.names(left):
                if isinstance(left, tree.Power) or not np.ndim(evaluate(left, values, symbolic())):
                    raise Undecided("It seems to give a name to a point.")
        return Formulas(values).claims([node])

    def values(self, functions: dict[str, Expr]) -> dict[str, Any]:
        """The value of each name."""
        setting, values = self.setting, dict(self.reader.values)
        for name in self.functions:
            values[name] = setting.objective if name in OBJECTIVE_NAMES else functions["L"]
            values[name] *= -1 if name in self.negated else 1
            if name in self.arguments or name in DUAL_NAMES:
                values[name] = functions.get(name if name in self.arguments else "g", values[name])
        values.pop("margin", None)
        if setting.problem.classes is not None and {"w", "b"} <= setting.variables.keys():
            w, b = setting.variables["w"], self.marker.sign * setting.variables["b"]
            values["f"] = lambda point: w @ values["φ"](point) + b
            values["margin"] = self.margin_sides / sympy.sqrt(w @ w)
        return values

    def _resolved(self, node: Node, functions: dict[str, Expr], values: dict[str, Any]) -> Node:
        """The node with a new name in `values` for each of g(4), g′(λ) and ∇L."""
        head = name_in(node.of if isinstance(node, tree.Derivative) else node)
        if (
            not isinstance(node, tree.Call | tree.Derivative)
            or not isinstance(values.get(head), Expr)
            or head not in self.functions
        ):
            return with_children(node, lambda child: self._resolved(child, functions, values))
        formula, x = values[head], list(self.setting.smooth.variables)
        letters = sorted(self.convention.rows, key=lambda each: self.convention.rows[each][0])
        call = node.of if isinstance(node, tree.Derivative) else node
        is_own = head in self.arguments and head in functions
        if (
            is_own
            and isinstance(call, tree.Call)
            and len(call.arguments) > len(self.arguments[head])
        ):
            formula, is_own = self.setting.objective, False
        if head in DUAL_NAMES and not is_own and "g" not in functions:
            formula = self.setting.stationary.reduced(formula.xreplace(self.ours)).xreplace(
                self._in_letters
            )
            if formula.free_symbols & {*x}:
                raise Undecided("Give the formula of the dual function first.")
        if is_own or head in OBJECTIVE_NAMES:
            over = self.arguments[head] if is_own else x
        else:
            over = [*x, *letters] if head == "L" else [s for s in letters if formula.has(s)]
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
        if is_own and is_symbolic and point != over:
            raise Undecided(f"{head} was defined with other variables. Use another letter here.")
        values[name.text] = (
            formula if is_symbolic else formula.xreplace(dict(zip(over, point, strict=True)))
        )
        return name

    def translated(self, claim: StatedRelation) -> StatedRelation:
        """The claim in our multipliers."""
        claim = claim.replaced(self.ours)
        if unknown := claim.formula.free_symbols - {*self.setting.unknowns}:
            raise Undecided(f"It is not clear what {min(map(str, unknown))} stands for.")
        return claim


def defined_name(node: Node, variables: Collection[str]) -> str:
    """The g of g(x, y) = x + y − 4, if those are `variables`, or else ""."""
    match node:
        case Comparison((tree.Call(name, arguments), formula, *_), ("=", *_)) if name != "L":
            used = {part for each in tree.names(formula) for part in (each, each.rstrip(digits))}
            is_of_variables = {*map(name_of, arguments)} <= {*variables}
            return name if is_of_variables and used & {*variables} else ""
    return ""


def _shown_functions(nodes: Sequence[Node]) -> set[str]:
    """The names that have a star, an argument or a formula, as in d*, d(4) and d = 3λ − λ²."""
    parts = (each for node in nodes for each in walk(node))
    marked = {name_in(n) for n in parts if isinstance(n, tree.Call) or "*" in name_in(n)}
    with_formula = (head_of(n) for n in nodes if head_of(n) and tree.names(n.sides[-1]))  # type: ignore[attr-defined]
    return {name.rstrip("*") for name in (*marked, *with_formula)}


def _is_product_or_prime(node: Node) -> bool:
    return isinstance(node, tree.Transpose) or (isinstance(node, tree.Times) and not node.sign)


def name_in(node: Node) -> str:
    """The f of f or of f(x), or else ""."""
    return node.function if isinstance(node, tree.Call) else name_of(node) or ""


def head_of(node: Node) -> str:
    """The name in front of "L(x, λ) = …", or ""."""
    is_equation = isinstance(node, Comparison) and set(node.signs) == {"="}
    return name_in(node.sides[0]) if is_equation else ""  # type: ignore[attr-defined]


def _slack(node: Node) -> float:
    """How far rounding may have moved a comparison. A decimal such as 0.5 counts as exact."""
    places = [each.places for each in walk(node) if isinstance(each, tree.Number) and each.places]
    is_rough = isinstance(node, Comparison) and "≈" in node.signs
    rounded = [each for each in places if each > 1 or is_rough]
    if not rounded:
        return 0.5 if is_rough else 0.0
    return 10.0 ** -min(rounded) * (1 if min(rounded) > 2 else 0.5)
