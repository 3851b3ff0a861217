"""The words that differ between a minimum and a maximum."""

from typing import NamedTuple


class Words(NamedTuple):
    """As in "L is convex, and falls to its least value: a lower bound on the minimum"."""

    optimum: str
    best: str
    bound: str
    shape: str
    improves: str
    dual_sense: str


WORDS = {
    "min": Words("minimum", "least", "a lower bound", "convex", "falls", "max"),
    "max": Words("maximum", "greatest", "an upper bound", "concave", "rises", "min"),
}
