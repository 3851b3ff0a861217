"""The lines of a derivation as trees, with the problem's names for the student's abbreviations."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from string import digits

import numpy as np

from svmqp.grading.formulas.judging import Marker
from svmqp.grading.formulas.reader import read_formulas, used_names
from svmqp.grading.working.notation import (
    DUAL_NAMES,
    OBJECTIVE_NAMES,
    RESERVED,
    USUAL_MULTIPLIERS,
    defined_name,
    head_of,
)
from svmqp.grading.working.prose import lines_of
from svmqp.language import tree
from svmqp.language.mistakes import TextError

Nodes = tuple[tree.Node, ...]


class LineReader:
    """`known` has the names that a word may be split into, and `aliases` our name for theirs."""

    def __init__(self, marker: Marker, text: str) -> None:
        self._setting = marker.settings()[0]
        objective, words = marker.problem.objective_name, self._setting.variables
        self.aliases = {objective: "value"} if objective else {}
        self.known = (*marker.known, *RESERVED, *self.aliases)
        self.text, self.lines = text, lines_of(text, self.known, words)
        self._read: dict[str, Nodes] = {}
        self._meanings: dict[str, tree.Node] = {}  # of f and g, for a line such as L = f + λg
        self._taken = set(marker.known)
        formulas = " ".join(line.formula for line in self.lines)
        letters = re.findall(r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])(?<![fgLWq])", formulas)
        indices = re.findall(r"[_\[{]([i-n])\b", formulas)
        self.known += tuple(each for each in dict.fromkeys(letters) if each not in indices)
        for k, line in enumerate(self.lines):
            if declared := _declared(line.text, words):
                self.aliases |= declared
                self.lines[k] = line._replace(formula="")
        # The initials stand for the variables if the student uses all of them, and no full name.
        used = used_names(node for nodes in self.everything() for node in nodes)
        initials = {word[0]: word for word in words if word.isalpha() and word[1:]}
        if len(initials) == len(words) and used >= initials.keys() and not used & words.keys():
            self.aliases |= initials
        for node in (each for nodes in self.everything() for each in nodes):
            self.aliases |= self._shared_value(node)
        if statement := marker.problem.statement:
            self._meanings["f"] = statement.program.objective
        for node in (each for nodes in self.everything() for each in nodes):
            if name := defined_name(node, words):
                self._meanings[name] = tree.children(node)[1]

    def everything(self) -> list[Nodes]:
        """Each formula and each assumption that can be read, but for whole problems."""
        lines = (line for line in self.lines if not line.starts_program)
        found = (self.readable(part) for line in lines for part in (line.assumption, line.formula))
        return [nodes for nodes in found if nodes]

    def read(self, text: str) -> Nodes:
        """What the text states. It raises TextError."""
        if text not in self._read:
            self._read[text] = read_formulas(text, self.known, self.text)
        renamed = (self._by_entries(self._renamed(each)) for each in self._read[text])
        renamed = (self._with_derivative(each) for each in renamed)
        return tuple(map(self._written_out, renamed))

    def readable(self, text: str) -> Nodes:
        """The same, or nothing if it cannot be read."""
        with suppress(TextError):
            return self.read(text) if text else ()
        return ()

    def _shared_value(self, node: tree.Node) -> dict[str, str]:
        """In α₁ = α₂ = a, the letter a is a short name for α₁."""
        match node:
            case tree.Comparison((*entries, tree.Name(short)), ("=", "=", *_)):
                names = [tree.name_of(each) or "" for each in entries]
                stems = {name.rstrip(digits) for name in names}
                is_new = short in stems or short not in (*self._taken, *OBJECTIVE_NAMES)
                if is_new and len(stems) == 1 and all(name[-1:].isdigit() for name in names):
                    return {short: names[0]}
        return {}

    def _by_entries(self, node: tree.Node) -> tree.Node:
        """The line u = (1, 2) as (u₁, u₂) = (1, 2). If x is one variable, x = (1, 2) is a point."""
        match node:
            case tree.Comparison((tree.Name(text), tree.Vector(entries) as vector), ("=",)):
                name, setting = text.rstrip("*"), self._setting
                if name in setting.variables:
                    is_point = np.ndim(setting.variables[name]) == 0 and name == "x"
                    return replace(node, sides=(tree.Name("point"), vector)) if is_point else node
                is_vector = name in setting.blocks and setting.problem.points is not None
                if name in USUAL_MULTIPLIERS and name not in setting.data and not is_vector:
                    letters = (tree.named(f"{name}{k + 1}") for k in range(len(entries)))
                    return replace(node, sides=(tree.Vector(tuple(letters)), vector))
        return node

    def _with_derivative(self, node: tree.Node) -> tree.Node:
        """In f' = 2x the mark is no transpose, and f = x² is the function that it is about."""
        match node:
            case tree.Comparison((tree.Transpose(tree.Name(name) as f), *others)):
                if name in (*DUAL_NAMES, *OBJECTIVE_NAMES) and name not in self._taken:
                    return replace(node, sides=(tree.Derivative(f, None), *others))
            case tree.Comparison((tree.Name(name), formula), ("=",)) if name in OBJECTIVE_NAMES:
                own = [each for each in tree.names(formula) if each in self._setting.variables]
                is_derived = re.search(rf"\b{name}['′’]|[d∂]{name}\b", self.text)
                if len(own) == 1 and is_derived and name not in self._taken:
                    return replace(node, sides=(tree.Call(name, (tree.named(own[0]),)), formula))
        return node

    def _written_out(self, node: tree.Node) -> tree.Node:
        """A Lagrangian with the formulas of f and g in the place of their names."""

        def meaning(part: tree.Node) -> tree.Node:
            is_call = isinstance(part, tree.Call) and all(map(tree.name_of, part.arguments))
            name = part.function if is_call else tree.name_of(part)  # type: ignore[attr-defined]
            if name == "f" and part not in terms:  # as a factor, f is a multiplier
                return part
            if name in self._meanings and name not in self._taken:
                return self._meanings[name]
            return tree.with_children(part, meaning)

        if head_of(node) != "L":
            return node
        sums = (each for each in tree.walk(node) if isinstance(each, tree.Sum))
        terms = [term for each in sums for term in tree.unsigned_terms(each)]
        return meaning(node)

    def _renamed(self, node: tree.Node) -> tree.Node:
        if (name := tree.name_of(node)) is None:
            if isinstance(node, tree.Indexed | tree.Iterated | tree.Transpose | tree.Norm):
                return node  # a vector keeps its name
            return tree.with_children(node, self._renamed)
        return tree.named(self.aliases[name]) if name in self.aliases else node


def _declared(text: str, variables: Iterable[str]) -> dict[str, str]:
    """The letters of "let t = tables, c = chairs", or of "let x be the number of tables"."""
    if not re.match(r"(?i)\W*(?:let|where|define)\b", text):
        return {}
    meaning = r"(?:=|be\b|is\b) *(?:(?:the )?(?:number|#) of )?(\w+)"
    pairs = re.findall(rf"\b([A-Za-z]\d?) *{meaning} *(?:[,;.]|and\b|$)", text)
    return {letter: word for letter, word in pairs if word in variables and letter not in variables}
