"""Why a problem has no optimum: its constraints contradict each other, or it is unbounded."""

from collections.abc import Iterator

import numpy as np

from svmqp.errors import SolverError
from svmqp.exact.scaled import ZERO
from svmqp.language.tree import Node
from svmqp.qp.certificates import Ray
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.instance import Instance
from svmqp.worked.numbers.linear import at, feasible_point, identity
from svmqp.worked.page import trees
from svmqp.worked.page.items import Display, DisplayLine, Item, aside, say
from svmqp.worked.page.trees import ONE, equal, letter, relation
from svmqp.worked.page.words import WORDS
from svmqp.worked.symbols.stated import has_dual
from svmqp.worked.symbols.terms import Writer


def infeasible(instance: Instance, write: Numerals, weights: np.ndarray) -> Iterator[Item]:
    """The weighted sum of the constraints that reads 0 ≤ a negative number (Farkas's lemma)."""
    y = _classes_to_mix(instance, weights)
    weights = weights / (abs(weights).max() if y is None else weights[y > 0].sum())
    used = [(weight, row) for weight, row in zip(weights, instance.rows, strict=True) if weight]
    total = weights @ np.array([row.slack for row in instance.rows])
    if total[:-1].any() or total[-1] >= 0 or any(w < 0 and r.sign != "=" for w, r in used):
        raise SolverError("The worked solution failed its own check of infeasibility.")
    yield say(
        "No point satisfies all of the constraints. To see why, write the following with the "
        "unknowns on the left, and multiply each by the weight beside it. No inequality has a "
        "negative weight, so each keeps its direction.",
        title="There is no solution",
    )
    lines = []
    for weight, row in used:
        left, right = write.side(np.append(-row.slack[:-1], 0)), write.number(row.slack[-1])
        formula = relation(left, "=" if row.sign == "=" else "≤", right)
        lines.append(DisplayLine([formula], note=["times ", write.number(weight)]))
    yield Display(lines, "aside")
    false = relation(trees.ZERO, "≤", write.number(total[-1]))
    text = "In their sum every unknown cancels. What remains is {}, which is false. "
    yield say(text + "So the problem is infeasible.", false)
    if has_dual(instance.stated):
        units = identity(len(instance.names))
        signs = [units[row.multiplier] for row in instance.inequalities]
        if feasible_point([*instance.gradient, 0 * units[0]], signs) is None:
            yield say("The dual is infeasible too.")
        else:
            yield say(
                "The dual is unbounded: it has a feasible point, and adding any positive multiple "
                "of these weights to the multipliers keeps it feasible and improves $g$."
            )
    if y is not None:
        yield from _shared_point(instance, write, weights, y)


def unbounded(instance: Instance, write: Numerals, ray: Ray) -> Iterator[Item]:
    """A half-line of feasible points, along which the objective improves without limit."""
    n, words = len(instance.gradient), WORDS[instance.problem.sense]
    t = next((name for name in map(letter, "tsr") if name not in write.names), letter("τ"))
    start, direction = (
        np.append(part, [ZERO] * len(instance.rows)) for part in (ray.point, ray.direction)
    )

    def on_ray(row: np.ndarray) -> Node:
        return write.combination([(at(row, start), ONE), (row[:-1] @ direction, t)])

    text, since = "The objective has no {} value. To see why, follow this ray for {}:", trees.ZERO
    yield say(text, words.best, relation(t, "≥", since), title="There is no optimum")
    yield aside([equal(write.names[j], on_ray(identity(len(start))[j])) for j in range(n)])
    if instance.rows:
        yield say("Each constraint holds all along it:")
        yield aside([relation(on_ray(r.left), r.sign, on_ray(r.right)) for r in instance.rows])
    slope = instance.flip * (np.append(start, 1) @ instance.cost)[:-1] @ direction
    value = write.combination([(instance.objective(start), ONE), (slope, t)])
    text = "On the ray the objective is {}, which {} without limit. So the problem is unbounded."
    yield say(text, value, words.improves)


def _classes_to_mix(instance: Instance, weights: np.ndarray) -> np.ndarray | None:
    """The labels, if there is a weight for each point and the two classes weigh the same."""
    problem = instance.stated
    if problem.classes is None or problem.target is None or not problem.offsets:
        return None
    y = problem.target.value({}, exact=True)
    return y if len(y) == len(weights) and y @ weights == 0 and min(weights) >= 0 else None


def _shared_point(
    instance: Instance, write: Numerals, weights: np.ndarray, y: np.ndarray
) -> Iterator[Item]:
    stated, points = instance.stated, instance.stated.points
    assert points is not None
    names = [Writer(stated).point(instance.first_index + i) for i in range(len(y))]
    mixes = [write.combination(zip(weights * (y == side), names, strict=True)) for side in (1, -1)]
    if not stated.has_kernel:
        mixes.append(write.vector((weights * (y > 0)) @ points.features.symbol.fractions))
    yield say(
        "The weights of each class add up to 1, and both classes have the same weighted mean:",
        title="The classes are not separable",
    )
    yield aside(equal(*mixes))
    yield say(
        "That point lies in both convex hulls, and no hyperplane can have it on both sides. A soft "
        "margin has a solution."
    )
