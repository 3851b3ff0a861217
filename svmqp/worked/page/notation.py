"""A course's own letters. They are put into the finished page, formula by formula."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from svmqp.display.letters import symbol_of
from svmqp.errors import InputError
from svmqp.language import tree
from svmqp.language.tree import Call, Indexed, Name, Node, Range
from svmqp.worked.page.items import Item, with_formulas

_EXAMPLE = 'For example, notation={"alpha": "lambda", "b": "-b"}.'
_NAME = r"[^\W\d_]+(?:[_ ]?[^\W_]+|[*⁺⁻])?"
_CLASSIFIER = re.compile(rf"(?:f(?:\(x\))?=)?({_NAME}?)(?:[·*.'ᵀ]|\^T)x([-+])({_NAME})")


class Notation(NamedTuple):
    """The course's `letters` for ours. Those of ours that it has `negated` change their sign."""

    letters: Mapping[str, str]
    negated: frozenset[str]


def read_notation(given: Mapping[str, str] | str | None) -> Notation:
    """From {"b": "-b"}, or from the classifier as the course writes it: "w·x - b"."""
    given = {"f": given} if isinstance(given, str) else {} if given is None else given
    if not isinstance(given, Mapping):
        raise InputError(f"notation must give your letter for each of ours. {_EXAMPLE}")
    letters, negated = {}, set()
    for ours, theirs in given.items():
        pairs, text = {ours: theirs}, str(theirs).replace("−", "-").replace(" ", "")
        if ours == "f" and (match := _CLASSIFIER.fullmatch(text)):
            pairs = {"w": match[1], "b": match[2].strip("+") + match[3]}
        for name, new in pairs.items():
            match = re.fullmatch(rf"\s*([-−]?)\s*\\?({_NAME})\s*", str(new))
            if not (match and isinstance(name, str) and isinstance(new, str)):
                raise InputError(f"In notation, {new!r} is not a letter or a name. {_EXAMPLE}")
            letters[symbol_of(name)] = symbol_of(match[2])
            if match[1]:
                negated.add(symbol_of(name))
    return Notation(letters, frozenset(negated))


def in_notation(items: Sequence[Item], letters: Mapping[str, str]) -> list[Item]:
    """The page in these letters. One of ours that it does not use is passed over."""
    used: set[str] = set()

    def renamed(node: Node) -> Node:
        match node:
            case Name(text):
                used.add(text)
                return tree.named(letters[text]) if text in letters else node
            case Call(function):
                used.add(function)
                node = replace(node, function=letters.get(function, function))
            case Range(index):
                node = replace(node, index=letters.get(index, index))
        node = tree.with_children(node, renamed)
        if isinstance(node, Indexed) and isinstance(node.base, Indexed):  # w became θ₀
            return Indexed(node.base.base, node.base.indices + node.indices)
        return node

    page = [with_formulas(item, renamed) for item in items]
    if unknown := [name for name in letters if name not in used and len(name.rstrip("*⁺⁻")) > 1]:
        raise InputError(f"notation names {unknown[0]!r}, which is not on this page. {_EXAMPLE}")
    owners: dict[str, str] = {}
    for name in sorted(used):
        if (other := owners.setdefault(new := letters.get(name, name), name)) != name:
            raise InputError(
                f"In this notation, {new} would stand for both {other} and {name}. "
                "Give one of them another letter."
            )
    return page
