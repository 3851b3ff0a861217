"""`check` on a QP, under whatever names its parts have."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.errors import InfeasibleError, InputError, SolverError, UnboundedError
from svmqp.grading import typed
from svmqp.grading.hints import diagnosed
from svmqp.grading.optima import Values
from svmqp.grading.parts import sort_out, with_missing, with_parts
from svmqp.grading.qp.judge import best_report, judge, own_completions
from svmqp.grading.qp.mistakes import mistakes
from svmqp.grading.qp.optimum import Reference
from svmqp.grading.qp.unknowns import Unknowns
from svmqp.qp.report import OptimalityReport, Report, measure

_MEANINGS = {
    "x": "one for each variable",
    "lam": "one for each inequality, with the zeros",
    "nu": "one for each equality",
}


def check_qp(
    reference: Reference, answer: Any, require: Iterable[str], sign: int, tol: float
) -> Report:
    """The report on a mapping of parts, on an object that has them, or on x itself."""
    unknowns = reference.unknowns
    if sign < 0 and "b" not in unknowns.readouts:
        raise InputError(
            "offset='minus' is the sign of b, and this problem has none. Leave it out."
        )
    is_typed = isinstance(answer, Mapping)
    typed_parts, missing = sort_out(_as_mapping(unknowns, answer), unknowns.names, require)
    given = {
        name: typed.vector(value, name, unknowns.length(name), _meaning(unknowns, name))
        for name, value in typed_parts.items()
    }
    given = {name: values for name, values in given.items() if len(values)}
    missing = [name for name in missing if unknowns.length(name)]
    if "b" in given and is_typed:
        given["b"] = sign * given["b"]
    if not given and not missing:
        raise InputError(f"There is too little to check. Give {unknowns.names[0]}, or more.")
    report = _judged(reference, given, tol) if given else Report(title=unknowns.title, checks=())
    return with_missing(report, missing)


def _judged(reference: Reference, given: Values, tol: float) -> OptimalityReport:
    unknowns, covered = reference.unknowns, reference.unknowns.covered(given)

    def passes_alone(name: str) -> bool:
        return judge(reference, {name: given[name]}, tol).passed

    try:
        report = judge(reference, given, tol)
        report = with_parts(report, given, None if report else reference.optima, passes_alone, tol)
        if not report:
            report = diagnosed(report, mistakes(reference, given, report, tol))
    except (InfeasibleError, UnboundedError) as verdict:
        report = best_report(unknowns, own_completions(unknowns, given), tol)
        line = measure("existence", "an optimum exists", 1.0, 0.0, tol)
        report = replace(report, checks=(*report.checks, line), parts=dict.fromkeys(given, False))
        return report.with_remarks(f"No answer can pass. {verdict}")
    except SolverError:  # the conditions stand by themselves, where the whole of x is there
        if not covered[: len(unknowns.qp.c)].all() or given.keys() & unknowns.figures:
            raise
        report = best_report(unknowns, own_completions(unknowns, given), tol)
        report = replace(report, parts=dict.fromkeys(given, True) if report else {})
    if not covered[: len(unknowns.qp.c)].all():  # advice on an entry of x may be about one of ours
        report = replace(report, remarks=report.remarks * ("distance" in report))
    return report.with_remarks(*_derivations(unknowns, covered))


def _derivations(unknowns: Unknowns, covered: np.ndarray) -> list[str]:
    x, lam, nu = unknowns.qp.sparse.split(covered)
    if not x.all():
        return ["For what was not given, the checks use the values of the nearest optimum."]
    if not (lam.all() and nu.all()):
        return ["For the multipliers that were not given, the checks use those that fit best."]
    return []


def _as_mapping(unknowns: Unknowns, answer: Any) -> Mapping[Any, Any]:
    if isinstance(answer, Mapping):
        return answer
    if isinstance(answer, list | tuple | str | np.ndarray | int | float) and "x" in unknowns.names:
        return {"x": answer}
    found = {name: getattr(answer, name, None) for name in unknowns.readouts}
    if all(value is None for value in found.values()):
        raise InputError(
            f"Cannot check this {type(answer).__name__}. Give a solution or a mapping, or give "
            f"{unknowns.names[0]}= and the other parts by name."
        )
    return found


def _meaning(unknowns: Unknowns, name: str) -> str:
    return (
        _MEANINGS[name]
        if [*unknowns.readouts] == [*_MEANINGS] and name in _MEANINGS
        else "as a list"
    )
