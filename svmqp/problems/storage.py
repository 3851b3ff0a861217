"""What a saved model holds: the arguments of its problem and its answer, and no verdict."""

from collections.abc import Mapping
from functools import singledispatch
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_finite, as_floats, as_vector
from svmqp.errors import InputError
from svmqp.kernels.given import KernelLike
from svmqp.kernels.stored import kernel_from_values, kernel_to_values
from svmqp.problems import matrix_storage
from svmqp.problems.catalogue import CATALOGUE
from svmqp.problems.matrix_problem import MatrixProblem
from svmqp.problems.problem import Problem
from svmqp.problems.typed import parse

TYPED = "typed"  # in the place of a name, for a problem that is stored as its text


@singledispatch
def contents_of(problem: Problem, z: np.ndarray) -> tuple[str, dict[str, Any]]:
    """The problem's name, each argument as "given C", and each block of z as "found alpha"."""
    given, points = dict(problem.arguments), problem.points
    if points is not None:
        given["X"] = points.typed
    if "y" in given and problem.target and problem.classes is not None:
        given["y"] = problem.classes[(problem.target.value({}) > 0).astype(int)]
        if "positive" in given:
            given["positive"] = problem.classes.tolist()[1]
    contents = {f"given {name}": _plain(value) for name, value in given.items() if name != "kernel"}
    if points is not None:
        contents |= {"kernel": kernel_to_values(points.kernel), "columns": points.columns}
    found = {f"found {name}": z[problem.places[name]] for name in _kept(problem)}
    if problem.name in CATALOGUE:
        return problem.name, contents | found
    return TYPED, contents | found | {"text": problem.statement.text}


contents_of.register(MatrixProblem, matrix_storage.contents_of)


def read_contents(
    stored: Mapping[str, Any], kernel: KernelLike | None
) -> tuple[Problem, np.ndarray]:
    """The problem and its answer z, from what `contents_of` gave."""
    if stored["problem"] == matrix_storage.NAME:
        return matrix_storage.read(stored)
    problem = _problem_in(stored, kernel)
    return problem, _answer_in(stored, problem)


def _problem_in(stored: Mapping[str, Any], kernel: KernelLike | None) -> Problem:
    """The problem, built again from its arguments. `kernel` is the user's own, if it was one."""
    if stored["problem"] not in (TYPED, *CATALOGUE):
        advice = "Use svmqp.Model.load" if stored["problem"] == "svm" else "Upgrade svmqp"
        raise InputError(f"It holds a model of {stored['problem']!r:.40}. {advice}.")
    given = {key[6:]: value for key, value in stored.items() if key.startswith("given ")}
    entry = CATALOGUE.get(stored["problem"])
    if "kernel" in (entry.parameters if entry else stored):
        given["kernel"] = kernel_from_values(stored["kernel"], kernel)
    problem = entry.function(**given) if entry else parse(stored["text"], **given)
    if problem.points is not None and stored["columns"] is not None:
        vars(problem.points).update(columns=tuple(stored["columns"]))
    return problem


def _answer_in(stored: Mapping[str, Any], problem: Problem) -> np.ndarray:
    """z = (x, λ, ν) of the primal."""
    found, places = {}, problem.places
    for name in _kept(problem):
        size = places[name].stop - places[name].start
        found[name] = as_finite(as_vector(stored[f"found {name}"], name, size, "to match"), name)
    for name in places.keys() - found.keys():
        found[name] = problem.derivation.recovery[name].value(found)
    return np.concatenate([found[name] for name in places])


def _kept(problem: Problem) -> list[str]:
    """Another machine may factor K otherwise, so a w in those coordinates is not stored."""
    hidden = problem.weights if problem.points and not problem.points.explicit else None
    return [name for name in problem.places if not hidden or name != hidden.name]


def _plain(value: Any) -> Any:
    if sp.issparse(value):
        return as_floats(value, "A matrix")
    return np.asarray(value) if np.ndim(value) or hasattr(value, "shape") else value
