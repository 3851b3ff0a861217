"""The picture on a sheet: the points of a learning problem, or the feasible region of a program."""

from functools import lru_cache

import numpy as np

from svmqp.display.canvas import Canvas
from svmqp.homework.planting.variant import Variant
from svmqp.plane.scene import count_of, scene_of
from svmqp.plane.sketch import Learnt, sketch_points, sketch_region


@lru_cache(maxsize=64)  # each paper of a student has the same picture
def sketch(variant: Variant, *, solved: bool) -> Canvas | None:
    """The picture, or None past two dimensions. Unless `solved`, no answer is used."""
    if not variant.has_picture:
        return None
    problem, data, is_shown = variant.as_problem, variant.data, solved and variant.has_optimum
    if "X" in data:
        if not is_shown or "kernel" in data:
            return sketch_points(problem)
        w, (b,) = ([*variant.part(name).values()] for name in ("w", "b"))
        return sketch_points(problem, Learnt(w, b, data.get("epsilon", 1)))
    if not problem.is_convex_qp or not count_of(problem) == len(problem.primal().c) == 2:
        return None
    blocks = problem.variables if is_shown else ()
    optimum = [value for block in blocks for value in variant.part(block.name).values()]
    target = np.array(data["point"], float) if variant.kind == "projection" else None
    return sketch_region(scene_of(problem, optimum or None), target)
