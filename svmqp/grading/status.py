"""Whether a problem has an optimum, or is infeasible or unbounded."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

from svmqp.errors import InputError
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.grading.key import AnswerKey
from svmqp.grading.keys import key_of

_PHRASES = {
    "infeasible": "infeasible|unfeasible|not feasible|(?:has )?no feasible (?:point|solution)s?"
    "|not (?:linearly )?separable|non ?separable|inseparable",
    "unbounded": "unbounded(?: above| below| from above| from below)?|not bounded",
    "optimal": "optimal|solvable|solved|(?:has )?an optim(?:um|al solution)|feasible and bounded"
    "|(?:linearly )?separable",
}
_OPENING = r"(?:(?:it|the (?:problem|lp|qp|primal|dual|data)) )?(?:is |are )?"
_CHOICES = "one of the words optimal, infeasible and unbounded"


def status_parts(key: AnswerKey) -> Iterator[AnswerPart]:
    """The status of the problem, and that of its dual."""
    yield _part("status", "the problem", lambda: key.status)
    if key.problem.is_convex_qp:
        yield _part("dual_status", "the dual", partial(_dual_status, key))


def _dual_status(key: AnswerKey) -> str:
    """Weak duality settles it, unless the problem is infeasible."""
    if key.status == "infeasible":
        return key_of(key.problem.primal().dual()).status
    return "optimal" if key.status == "optimal" else "infeasible"


def _part(name: str, subject: str, status: Callable[[], str]) -> AnswerPart:
    def judge(value: Any, submitted: Submitted) -> Judgement:
        claimed = _read(value)
        reason = f"{subject.capitalize()} is {status()}.".replace("is optimal", "has an optimum")
        return Judgement(claimed == status(), reason="" if claimed == status() else reason)

    return AnswerPart(
        name=name,
        label=name.replace("_", " "),
        prompt=f"the status of {subject}: {_CHOICES}",
        sort="word",
        judge=judge,
        model=status,
        is_unique=lambda: True,
    )


def _read(value: Any) -> str:
    words = " ".join(re.findall(r"\w+", str(value)[:200].lower()))
    for status, phrases in _PHRASES.items():
        if re.fullmatch(f"{_OPENING}(?:{phrases})", words):
            return status
    raise InputError(f"The status must be {_CHOICES}.")
