"""The answer to a problem, or the reason why it has none, and its matrices."""

import json
from collections.abc import Callable
from functools import partial

import numpy as np

from svmqp.display.table import Table
from svmqp.display.text import number
from svmqp.errors import InfeasibleError, InputError, NotSeparableError, UnboundedError
from svmqp.exact.scaled import shown as shown_exactly
from svmqp.plane.scene import scene_of_points
from svmqp.problems.answer import Answer
from svmqp.problems.problem import Problem
from svmqp.solving.exact import solve_exact
from svmqp.solving.smooth import kkt_points
from svmqp.solving.solve import solve
from svmqp.web.blocks import Block, shown, verdict
from svmqp.web.picture import picture_of, picture_of_scene

# A phone is slow, and the page has a button that stops the computation.
SECONDS = 120.0

_OPTIMUM = {"min": "minimum", "max": "maximum"}
_PRICE = "caption", "A price is the change of the optimal value per unit added to the right side."
_ROUNDED = (
    "These numbers are rounded. Exact fractions need a problem of moderate size, and a linear or "
    "polynomial kernel."
)
_SOFTEN = "For a soft margin, make this the first line: soft margin, C = 1"
_WITHOUT_OPTIMUM = {
    NotSeparableError: "The classes are not separable",
    InfeasibleError: "The problem is infeasible",
    UnboundedError: "The problem is unbounded",
}


def answer_to(problem: Problem) -> list[Block]:
    """A headline, the numbers, and a picture where one can be drawn."""
    if not problem.is_convex_qp:
        return _kkt_points(problem)
    try:
        return _optimum(problem)
    except (InfeasibleError, UnboundedError) as error:
        words = next(words for kind, words in _WITHOUT_OPTIMUM.items() if isinstance(error, kind))
        advice = _SOFTEN if isinstance(error, NotSeparableError) else ""
        picture = _picture(partial(picture_of, problem, None, error))
        return [verdict("failed", words), *shown([str(error), advice]), *picture]


def _optimum(problem: Problem) -> list[Block]:
    answer: Answer
    try:
        answer = solve_exact(problem, time_limit=SECONDS)
        value, parts = shown_exactly(answer.objective), answer.blocks()[1:]
    except InputError:
        answer = solve(problem, time_limit=SECONDS)
        value, parts = (
            f"about {number(answer.objective)}",
            [_ROUNDED, answer.summary(), *answer.tables(), *answer.notes],
        )
    headline = verdict("passed", f"The {_OPTIMUM[problem.sense]} is {value}")
    blocks = shown(part for part in parts if part != f"objective = {value}, gap = 0")
    if any(isinstance(part, Table) and "price" in part.columns for part in parts):
        blocks.insert(max(i for i, (kind, _) in enumerate(blocks) if kind == "table") + 1, _PRICE)
    return [headline, *blocks, *_picture(lambda: picture_of(problem, answer))]


def _kkt_points(problem: Problem) -> list[Block]:
    from svmqp.smooth.wording import shown as shown_symbolically  # this imports SymPy

    points, prices = kkt_points(problem, time_limit=SECONDS), []
    if best := points.optima:
        value = shown_symbolically(best[0].objective)
        headline = verdict("passed", f"The {_OPTIMUM[problem.sense]} is {value}")
        rows = tuple(
            (name, ", ".join(map(shown_symbolically, np.ravel(price))))
            for name, price in best[0].prices.items()
        )
        title = f"At point {[*points, *points.irregular].index(best[0]) + 1}"
        prices = [*shown([Table(("constraint", "price"), rows, title)]), _PRICE] if rows else []
    elif points.status == "infeasible":
        headline = verdict("failed", _WITHOUT_OPTIMUM[InfeasibleError])
    else:
        headline = verdict("open", f"No point is proved to be a global {_OPTIMUM[problem.sense]}")
    return [
        headline,
        *shown(points.blocks()),
        *prices,
        *_picture(lambda: picture_of_scene(scene_of_points(points))),
    ]


def _picture(draw: Callable[[], list[Block]]) -> list[Block]:
    """The picture. Numbers that are too extreme to draw must not cost the answer."""
    try:
        with np.errstate(all="ignore"):
            json.dumps(blocks := draw(), allow_nan=False)
    except (ValueError, ArithmeticError):
        return [("caption", "This problem cannot be drawn.")]
    return blocks


def matrices(problem: Problem) -> list[Block]:
    """P, c, d, G, h, A and k of the primal."""
    negated = " A maximum of f is written as a minimum of −f." if problem.sense == "max" else ""
    words = f"This is the problem in the standard form of a quadratic program.{negated}"
    return [("text", words), ("formula", problem.primal().to_latex())]


def dual(problem: Problem) -> list[Block]:
    """The same matrices for the dual."""
    words = "In the standard form the dual is a minimum, so its objective changes sign."
    return [("text", words), ("formula", problem.dual().to_latex())]
