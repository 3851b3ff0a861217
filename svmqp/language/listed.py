"""An SVM as an exercise lists it: "hard margin, K = (1 + x·z)²: (1,1)+, (1,−1)−"."""

import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np

from svmqp.language.evaluation import evaluate
from svmqp.language.mistakes import TextError, located
from svmqp.language.printing import to_text
from svmqp.language.reading import read_formula
from svmqp.language.statement import literal
from svmqp.language.tree import Node, Sum

_HEAD = re.compile(r"\s*(?:(hard|soft)[- ]margin(?: +SVM)?|SVM)(?![^\W_])", re.I)
_POINT = re.compile(r"(.+?)\s*:?\s*([-+−–])(?:1(?<=[)\s:].1))?", re.S)
_PAIR = re.compile(r"\(\s*([(\[].*[)\]])\s*[,;]\s*([-+−–]?)\s*1\s*\)", re.S)  # ((1, 2), −1)
_SETTING = re.compile(r"(?:with\s+|and\s+)?(C|K|k|kernel)\s*(?:\([^()]*\))?\s*=")


class ListedPoints(NamedTuple):
    """`margin` is "hard", "soft" or None. `C` and the tree of the `kernel` may be None."""

    margin: str | None
    X: np.ndarray
    y: list[int]
    C: Any
    kernel: Node | None

    def as_text(self) -> str:
        """The list as it was read."""
        head = [f"{self.margin or 'soft'} margin"]
        if self.margin != "hard":
            head.append(f"C = {to_text(literal(1 if self.C is None else self.C))}")
        if self.kernel:
            head.append(f"K = {to_text(self.kernel)}")
        points = (to_text(literal(x if len(x) > 1 else x[0])) for x in self.X)
        signed = (x + ("+" if y > 0 else "−") for x, y in zip(points, self.y, strict=True))
        return f"{', '.join(head)}: {', '.join(signed)}"


def is_listed(text: str) -> bool:
    """Whether the text begins as such a list does."""
    return bool(_HEAD.match(text))


def read_points(text: str) -> ListedPoints:
    """The points with their labels, and the settings.

    >>> read_points("SVM: (1, 2)+, (0, 1/2)-, C = 1").y
    [1, -1]
    """
    head = _HEAD.match(text)
    assert head is not None
    points: list[Any] = []
    labels, settings = [], {}
    with located(text):
        for start, item in _items(text, head.end()):
            if setting := _SETTING.match(item):
                formula = _read(item[setting.end() :], start + setting.end())
                settings[setting[1][0].upper()] = formula
            elif point := _PAIR.fullmatch(item) or _POINT.fullmatch(item):
                if isinstance(node := _read(point[1], start), Sum):
                    raise TextError("Put a comma between two points.", start)
                points.append(np.ravel(_value(node, start)))
                labels.append(1 if point[2] in ("+", "") else -1)
                if len(points[-1]) != len(points[0]):
                    reason = f"The first point has {len(points[0])} coordinates, and this has not."
                    raise TextError(reason, start)
            else:
                raise TextError("Write a point with + or - after it, as in (1, 2)+.", start)
        if not points:
            raise TextError("No points are listed. Write them as in (1, 2)+, (0, 0)-.", head.end())
        C = _value(settings["C"], text.find("C", head.end())) if "C" in settings else None
    return ListedPoints(head[1] and head[1].lower(), np.array(points), labels, C, settings.get("K"))


def _items(text: str, start: int) -> Iterator[tuple[int, str]]:
    """The parts between the commas, colons and line ends that are in no bracket."""
    depth = 0
    for at, character in enumerate(text[start:] + "\n", start):
        depth += (character in "([{") - (character in ")]}")
        is_label = character == ":" and re.compile(r":\s*[-+−–]1?\s*(?:[,;\n]|$)").match(text, at)
        if (character in ",;:\n" and depth <= 0 and not is_label) or at == len(text):
            if item := text[start:at].strip().rstrip("."):
                yield text.index(item, start), item
            start = at + 1


def _read(text: str, start: int) -> Node:
    try:
        return read_formula(text)
    except TextError as error:
        raise TextError(error.reason, start + (error.at or 0)) from None


def _value(node: Node, start: int) -> Any:
    try:
        return np.asarray(evaluate(node, {}), dtype=object)[()]
    except TextError as error:
        raise TextError(error.reason, start) from None
