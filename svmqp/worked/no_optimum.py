"""Why a problem has no optimum: its constraints contradict each other, or it is unbounded."""

from collections.abc import Iterator

import numpy as np

from svmqp.errors import SolverError
from svmqp.exact.scaled import ZERO
from svmqp.language.formulation import Formulation
from svmqp.qp.certificates import Ray
from svmqp.worked.arithmetic import Arithmetic
from svmqp.worked.instance import Instance, at
from svmqp.worked.notation import Math, joined, letter, math, words
from svmqp.worked.page import NOTHING, Display, Item, named, say, show


def infeasible(instance: Instance, write: Arithmetic, weights: np.ndarray) -> Iterator[Item]:
    """The weighted sum of the constraints that reads 0 ≤ a negative number (Farkas's lemma)."""
    y = _classes_to_mix(instance, weights)
    weights = weights / (abs(weights).max() if y is None else weights[y > 0].sum())
    used = [(weight, row) for weight, row in zip(weights, instance.rows, strict=True) if weight]
    total = weights @ np.array([row.slack for row in instance.rows])
    if total[:-1].any() or total[-1] >= 0 or any(w < 0 and r.sign != "=" for w, r in used):
        raise SolverError("The worked solution failed its own check of infeasibility.")
    yield say(
        "No point meets all of the constraints. To see why, write the following with the unknowns "
        "on the left, and multiply each by the weight beside it. No inequality has a negative "
        "weight, so none turns round.",
        title="There is no solution",
    )
    lines = []
    for weight, row in used:
        left, right = write.side(np.append(-row.slack[:-1], 0)), write.number(row.slack[-1])
        formula = joined(" = " if row.sign == "=" else " ≤ ", [left, right])
        lines.append(named(row.name, formula, words("times ") + write.number(weight)))
    yield Display(lines)
    yield say("Add them up. Every unknown cancels, and what remains is false:")
    yield show(math("0 ≤ {}", write.number(total[-1])))
    yield say("So the problem is infeasible.")
    if y is not None:
        yield from _shared_point(instance, write, weights, y)


def unbounded(instance: Instance, write: Arithmetic, ray: Ray) -> Iterator[Item]:
    """A half-line of feasible points, along which the objective falls for ever."""
    n = len(instance.gradient)
    t = next(s for s in "tsrτ" if all(name.text != s for name in write.names))
    along = Arithmetic(write.exact, [letter(t)])
    start, direction = (
        np.append(part, [ZERO] * len(instance.rows)) for part in (ray.point, ray.direction)
    )

    def on_ray(row: np.ndarray) -> Math:
        return along.combination([(at(row, start), NOTHING), (row[:-1] @ direction, letter(t))])

    yield say(
        "The objective has no least value. To see why, follow this ray for {}:",
        math("{} ≥ 0", letter(t)),
        title="There is no optimum",
    )
    units = np.eye(len(start), len(start) + 1, dtype=int)
    yield show(*(math("{} = {}", write.names[j], on_ray(units[j])) for j in range(n)))
    if instance.rows:
        yield say("Each constraint holds all along it:")
        yield Display(
            [
                named(row.name, joined(f" {row.sign} ", map(on_ray, (row.left, row.right))))
                for row in instance.rows
            ]
        )
    arrays = Formulation(instance.objective, instance.blocks, ()).arrays(exact=True)
    slope = (arrays["P"] @ start + arrays["c"]) @ direction
    height = instance.objective.value(instance.values(start), True)
    yield say("The objective has no curvature in this direction, and falls for ever:")
    yield show(along.combination([(height, NOTHING), (slope, letter(t))]))
    yield say("So the problem is unbounded.")


def _classes_to_mix(instance: Instance, weights: np.ndarray) -> np.ndarray | None:
    """The labels, if there is a weight for each point and the two classes weigh the same."""
    problem = instance.subject.problem
    if problem.classes is None or problem.target is None or not problem.offsets:
        return None
    y = problem.target.value({}, exact=True)
    return y if len(y) == len(weights) and y @ weights == 0 else None


def _shared_point(
    instance: Instance, write: Arithmetic, weights: np.ndarray, y: np.ndarray
) -> Iterator[Item]:
    subject, points = instance.subject, instance.subject.problem.points
    assert points is not None
    names = [subject.writer.point(str(instance.first_index + i)) for i in range(len(y))]
    mixes = [write.combination(zip(weights * (y == side), names, strict=True)) for side in (1, -1)]
    if not subject.eliminated:
        mixes.append(write.vector((weights * (y > 0)) @ points.features.symbol.fractions))
    yield say(
        "The weights of each class add up to 1, and they mix both classes into the same point:",
        title="The classes are not separable",
    )
    yield show(joined(" = ", mixes))
    yield say(
        "That point lies in both convex hulls, and no hyperplane can have it on both sides. A soft "
        "margin has a solution."
    )
