"""A student's text as formulas of one setting. Each name that the problem lacks is a new letter."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import replace
from fractions import Fraction
from typing import Any
from unicodedata import normalize

import numpy as np
from sympy import Expr, S, Symbol

from svmqp.grading.deadline import Undecided, watched
from svmqp.grading.formulas.claims import StatedRelation, expanded
from svmqp.grading.formulas.conventions import Convention
from svmqp.grading.formulas.data import usable
from svmqp.grading.formulas.regions import FunctionPiece
from svmqp.grading.formulas.setting import MAX_UNKNOWNS, Setting, symbols
from svmqp.language import tree
from svmqp.language.algebra import described
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import ScalarRelation, evaluate, instances
from svmqp.language.indices import LENGTHS, with_ranges
from svmqp.language.mistakes import TextError
from svmqp.language.reading import read_line
from svmqp.language.shapes import Inference, shapes_of
from svmqp.language.tree import Node, names, walk, with_children

_SHORT = 300  # nodes
_LABEL = r"(?m)^[ \t]*\(?(\d+)[.)][ \t]"


def vocabulary(setting: Setting) -> list[str]:
    """The names that a word such as xy may be split into."""
    data = setting.data if setting.problem.function is not None else "PQGA"
    points = ["x"] if "X" in setting.data else []
    return [*setting.variables, *data, *points, *(n for n in setting.blocks if len(n) == 1)]


def used_names(nodes: Iterable[Node]) -> set[str]:
    """The names in the nodes, with K for K(xᵢ, xⱼ)."""
    nodes = list(nodes)
    calls = (each for node in nodes for each in walk(node) if isinstance(each, tree.Call))
    return {name for node in nodes for name in names(node)} | {call.function for call in calls}


def tidied(text: str) -> str:
    """The text with <w, x> and w.x as inner products, and without the numbers of its lines."""
    labels = re.findall(_LABEL, text)
    if labels[1:] and labels == [str(k + 1) for k in range(len(labels))]:
        text = re.sub(_LABEL, lambda label: " " * len(label[0]), text)
    text = re.sub(r"([Lℒ]\}?\([^()=;]*);(?=[^()=;]*\) *=)", r"\1,", text)  # L(x, y; λ)
    text = re.sub(r"\bw\.(?=x|phi|φ)", "w·", text)
    return re.sub(r"<((?:w|(?:phi|φ)?\(?x[^<>=,;\n]{1,6}) *,[^<>=,;\n]{1,12})>", r"⟨\1⟩", text)


def read_formulas(text: str, known: Iterable[str], context: str = "") -> tuple[Node, ...]:
    """What a text states. If it or its `context` sums over n, then aₙ ≥ 0 is meant for each n."""
    nodes = read_line(tidied(text), known)
    summed = re.findall(r"(?:Σ|∑|sum)_?\{?([mnN])\b", normalize("NFKC", f"{text} {context}"))
    summed += [n.index for node in nodes for n in walk(node) if isinstance(n, tree.Range)]
    if not LENGTHS & {*summed}:
        return nodes
    return tuple(with_ranges(node, LENGTHS - {*summed}) for node in nodes)


def unrounded(node: Node, places: int) -> Node:
    """The node with 1/3 for 0.333: each decimal of so many places as the simplest fraction."""
    if isinstance(node, tree.Number) and (node.places or 0) >= places:
        unit = Fraction(1, 10 ** (node.places or 0))
        for most in (10, 100, 1000):
            simple = node.value.limit_denominator(most)
            if -unit / 2 <= simple - node.value < unit and simple:
                return replace(node, value=simple)
    return with_children(node, lambda child: unrounded(child, places))


class Formulas:
    """Nodes as SymPy's formulas, where the names have these `values`."""

    def __init__(self, values: dict[str, Any]) -> None:
        self.values = values

    def formula(self, node: Node) -> Expr:
        """The value of a formula that is one number."""
        with _care_for(node):
            value = evaluate(node, self.values, symbolic())
        if np.size(value) != 1 or isinstance(value, tuple):
            raise TextError(f"This is {described(np.shape(value))}, and not one number.", node.at)
        return expanded(_real(np.ravel(value)[0], node))

    def instances(self, comparison: tree.Comparison) -> list[ScalarRelation]:
        """The comparisons of single numbers that it stands for."""
        with _care_for(comparison):
            found = instances(comparison, self.values, symbolic())
        if not all(isinstance(side, Expr) for each in found for side in each[::2]):
            raise TextError("This does not compare numbers.", comparison.at)
        for left, _, right in found:
            _real(left - right, comparison)
        return found

    def claims(self, nodes: Iterable[Node]) -> list[StatedRelation]:
        """What the comparisons state. "a = 0 or b = 0" is ab = 0."""
        found: list[StatedRelation] = []
        for node in nodes:
            if isinstance(node, tree.Either):
                options = [self.claims([option]) for option in node.options]
                if len({*map(len, options)}) > 1 or any(c.sign != "=" for o in options for c in o):
                    raise TextError('"or" can join only equations here.', node.at)
                products = np.prod([[claim.formula for claim in each] for each in options], axis=0)
                found += [StatedRelation(expanded(product), "=") for product in products]
            elif isinstance(node, tree.Comparison):
                found += [StatedRelation.of(*each) for each in self.instances(node)]
            elif not isinstance(node, tree.Declaration):
                raise TextError("This is not a condition. Compare it by <=, >= or =.", node.at)
        return found

    def cases(self, node: Node) -> list[FunctionPiece]:
        """The cases of a formula. The first that applies counts."""
        branches = node.branches if isinstance(node, tree.Piecewise) else [tree.Branch(node, ())]
        return [
            FunctionPiece(self.formula(each.value), self.claims(each.conditions))
            for each in branches
        ]


class Reader(Formulas):
    """`values` has the value of each name so far, and `letters` the student's own symbols.

    With `free_variables`, as in a dual, the problem's variables are only letters like any other.
    """

    def __init__(
        self,
        setting: Setting,
        used: set[str],
        convention: Convention | None = None,
        *,
        free_variables: bool = False,
    ) -> None:
        self.setting, self.letters = setting, dict[str, Symbol]()
        self.data = usable(setting.problem, dict(setting.data), used)
        super().__init__(self.data | ({} if free_variables else {**setting.variables}))
        if "X" in self.data and "x" not in setting.variables:
            self.values = {"m": len(self.data["X"]), "φ": self._features} | self.values
        self._sizes = {name: np.shape(value) for name, value in setting.variables.items()}
        self._usual = {name: (len(rows),) for name, rows in setting.blocks.items()}
        # The student's Lagrangian has shown which letters are vectors.
        stems = Counter(
            re.sub(r"\d+$", "", each.name) for each in (convention.rows if convention else ())
        )
        for name in (stem for stem, count in stems.items() if count > 1 and stem in used):
            if name not in self.values:
                self._add(name, (stems[name],))

    def _add(self, name: str, shape: tuple[int, ...]) -> None:
        self.values[name] = symbols(name, shape, finite=True)
        self.letters |= {each.name: each for each in np.ravel(self.values[name])}

    def learn(self, nodes: Sequence[Node], *, has_objective: bool = False) -> list[Symbol]:
        """Make symbols for the new names in these nodes, and return those of all their letters."""
        for each in (n for node in nodes for n in walk(node) if isinstance(n, tree.Range)):
            if each.last and not names(each.last) and evaluate(each.last, {}) > MAX_UNKNOWNS:
                raise Undecided(f"An index may run up to {MAX_UNKNOWNS}.")
        if "y" in self.data and _means_ones(nodes):
            self.values.setdefault("e", np.ones(len(self.data["y"]), int))
        known = {n: np.shape(v) for n, v in self.values.items() if n != "φ"}
        if "x" not in known and "X" in known and any(map(_has_point, nodes)):
            known["x"] = known["X"]
        sized = [_without_functions(node) for node in nodes]
        shapes = shapes_of(sized, known)
        # In λμ + s − ν, the one multiplier ν is added to each entry, and is no vector.
        marked = (
            n for node in nodes for n in walk(node) if isinstance(n, tree.Indexed | tree.Transpose)
        )
        vectors = {tree.name_of(next(iter(tree.children(each)))) for each in marked}
        single = [
            n
            for n, s in shapes.items()
            if s not in ((), (1,)) and n in self.setting.names and n not in vectors
        ]
        if single:
            shapes = dict.fromkeys(single, ()) | shapes_of(sized, known | dict.fromkeys(single, ()))
        if has_objective:
            priced = {*names(nodes[0]), *self.setting.names}
            shapes |= {
                n: s
                for n, s in _slacks(sized[1:], known | shapes)
                if shapes.get(n) == () and n not in priced
            }
        for name, shape in shapes.items():
            if self._has_value(name):
                continue
            has_entries = f"{name}1" in self.letters or f"{name}1" in shapes
            if 0 in shape or (not shape and self.setting.problem.points is not None):
                usual = self._usual.get(name) or self._sizes.get(name) or shape
                shape = usual if usual != (1,) or shape else ()
            if has_entries and (0 in shape or not shape):
                continue  # the evaluator makes α of α1, α2, …
            if 0 in shape:
                raise TextError(f"The length of {name} is not clear. Write out its entries.")
            self._add(name, shape)
        stems = {re.sub(r"\d+$", "", name) for name in used_names(nodes)}
        return [s for name, s in self.letters.items() if re.sub(r"\d+$", "", name) in stems]

    def define(self, definitions: Iterable[tree.Comparison]) -> list[tree.Comparison]:
        """Take in data such as Q = [1 0; 0 1]. Return those whose name has a value."""
        known = []
        for each in definitions:
            name = tree.name_of(each.sides[0])
            if name is None or name in self.values:
                known.append(each)
            else:
                self.values[name] = evaluate(each.sides[-1], self.values, symbolic())
        return known

    def _has_value(self, name: str) -> bool:
        """Whether the evaluator finds a value for it, as for w1, x* and I."""
        stem = re.sub(r"\d+$", "", name)
        whole: Any = self.values.get(stem.rstrip("*"), self.data.get(stem.upper(), 0))
        is_entry = stem != name and np.ndim(whole)
        is_family = f"{name}1" in self.setting.variables and f"{name}1" in self.values
        has_stars = any("*" in each for each in (*self.setting.variables, *self.setting.blocks))
        is_optimal = not has_stars and "*" in name and name.replace("*", "") in self.values
        return bool(name in self.values or is_entry or is_family or is_optimal or name == "I")

    def _features(self, point: np.ndarray) -> np.ndarray:
        """φ of one of the points."""
        number = symbolic().number
        for row, features in zip(self.data["X"], self.data["Φ"], strict=True):
            if [*map(number, row)] == list(np.ravel(point)):
                return np.array([*map(number, features)], dtype=object)
        raise TextError("φ is known only at the points of the problem.")


def _real(value: Any, node: Node) -> Expr:
    if not isinstance(value, Expr) or value.has(S.NaN, S.ComplexInfinity, S.ImaginaryUnit):
        raise TextError("This has no real value. Check its denominators and logarithms.", node.at)
    return value


def _slacks(constraints: Sequence[Node], shapes: dict[str, Any]) -> Iterator[tuple[str, Any]]:
    """Each name that is added to a vector, as s is in Aᵀy + s = c, with that vector's shape."""
    for node in (
        each for each in constraints if isinstance(each, tree.Comparison) and not each.ranges
    ):
        terms = [term for side in node.sides for term in tree.unsigned_terms(side)]
        inference = Inference([node], shapes)
        shape = max(inference.shape(term).sizes for term in terms)
        yield from ((term.text, shape) for term in terms if isinstance(term, tree.Name) and shape)


def _care_for(node: Node) -> AbstractContextManager[None]:
    """A short polynomial with two sums at most is quick to evaluate. Anything else is watched."""
    nodes = list(walk(node))
    ranges = [each for each in nodes if isinstance(each, tree.Range)]
    is_plain = not any(
        (isinstance(each, tree.Call) and len(each.function) > 1)
        or (isinstance(each, tree.Power) and not isinstance(each.exponent, tree.Number))
        or (isinstance(each, tree.Iterated) and each.operator != "Σ")
        or (isinstance(each, tree.Norm) and each.order != "2")
        for each in nodes
    )
    is_short = len(nodes) < _SHORT and len({each.index for each in ranges}) <= 2
    is_quick = is_plain and is_short and not any(each.last for each in ranges)
    return nullcontext() if is_quick else watched()


def _means_ones(nodes: Sequence[Node]) -> bool:
    """Whether e is the vector of ones, as in eᵀα. It is then never squared or compared."""
    parts, e = [each for node in nodes for each in walk(node)], tree.Name("e")
    products = [
        each.right
        for each in parts
        if isinstance(each, tree.Times) and each.left == tree.Transpose(e)
    ]
    is_alone = any(
        e in tree.children(each) for each in parts if isinstance(each, tree.Comparison | tree.Norm)
    )
    return bool(products) and e not in products and not is_alone


def _has_point(node: Node) -> bool:
    return any(isinstance(n, tree.Indexed) and n.base == tree.Name("x") for n in walk(node))


def _without_functions(node: Node) -> Node:
    """The node with what has no say in the sizes taken out: φ(xᵢ) is as long as a row of Φ."""
    if isinstance(node, tree.Call) and node.function in "φΦ":
        inside = node.arguments[0]
        return replace(inside, base=tree.Name("Φ")) if isinstance(inside, tree.Indexed) else inside
    if isinstance(node, tree.Derivative):
        return node.by or tree.numeral(0)
    return with_children(node, _without_functions)
