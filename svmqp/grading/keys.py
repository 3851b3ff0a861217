"""Which answer key a problem gets."""

from functools import lru_cache, singledispatch
from typing import Any

from svmqp.grading.key import AnswerKey
from svmqp.grading.qp.key import QPKey
from svmqp.grading.svm.key import SVMKey
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP
from svmqp.svm.problem import SVM


def optima_of(problem: ProblemLike) -> AnswerKey:
    """All the optima of a problem, to ask whether some optimum has a part.

    Args:
        problem: Any problem. One without an optimum raises what solving it raises.

    >>> from svmqp import soft_margin
    >>> optima = optima_of(soft_margin([-1, 1, 2], [-1, 1, 1], 1 / 8))  # 1/2 ≤ b ≤ 3/4
    >>> optima.has(b="2/3"), optima.has(b=0.8), optima.has_support("alpha", [0, 1])
    (True, False, True)
    """
    key = key_of(problem)
    key.require_optimum()
    return key


def key_of(problem: ProblemLike | Any) -> AnswerKey:
    """The key of any problem. That of a small one is kept, since a class hands in many answers."""
    if not isinstance(problem, Problem | QP | str):  # a cvxpy program or a file may change
        return _new_key(as_problem(problem))
    kept = _slot(problem)
    key = kept[0] if kept else _new_key(as_problem(problem))
    if key.is_small:
        kept[:] = [key]
    else:
        _slot.cache_clear()  # it would keep a large problem alive
    return key


@lru_cache(maxsize=16)
def _slot(problem: Problem | QP | str) -> list[AnswerKey]:
    return []


@singledispatch
def _new_key(problem: Problem) -> AnswerKey:
    if problem.is_convex_qp:
        return QPKey(problem)
    from svmqp.grading.curved import CurvedKey  # SymPy is slow to import

    return CurvedKey(problem)


_new_key.register(SVM, SVMKey)
