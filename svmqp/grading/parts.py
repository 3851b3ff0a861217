"""The parts of an answer: which were given, which are missing, and which are right."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.grading import typed
from svmqp.grading.optima import Optima, Values
from svmqp.qp.report import Report, measure, symbol

_Report = TypeVar("_Report", bound=Report)

_ALIASES = {"α": "alpha", "ξ": "xi", "λ": "lam", "lambda": "lam", "ν": "nu", "ρ": "rho"}


def sort_out(
    answer: Mapping[Any, Any], names: Sequence[str], require: str | Iterable[str]
) -> tuple[dict[str, Any], list[str]]:
    """The parts that were given, and those that are missing: required, or left as `...`."""

    def known(key: Any, where: str) -> str:
        name = key if key in names else _ALIASES.get(key, "")
        if name not in names:
            choices = listing("", names, most=len(names))
            raise InputError(f"{where} has the unknown key {key!r}. Use only {choices}.")
        return name

    given = {}
    for key, value in answer.items():
        if value is not None or key in names:
            if (name := known(key, "The answer")) in given:
                raise InputError(f"The answer gives {name} twice. Keep one.")
            if value is not None:
                given[name] = value
    if not isinstance(require, Iterable):
        raise InputError(f"require={require!r} names no parts. Give names, as ({names[0]!r},).")
    wanted = [known(key, "require") for key in ([require] if isinstance(require, str) else require)]
    filled = {name: given[name] for name in names if not typed.is_blank(given.get(name))}
    return filled, [name for name in names if name in (*wanted, *given) and name not in filled]


def with_parts(
    report: _Report,
    given: Values,
    optima: Optima | None,
    passes_alone: Callable[[str], bool],
    tol: float,
) -> _Report:
    """The report with its `parts`. One is right within `tol` of an optimum, or if it passes alone.

    `optima` is None where the problem has none.
    """
    if report or optima is None:
        return replace(report, parts=dict.fromkeys(given, report.passed))
    if len(given) == 1 and not report.undecided:
        return replace(report, parts=dict.fromkeys(given, False))
    distances = {name: optima.distance({name: values}) for name, values in given.items()}
    parts = {
        name: distance <= tol or (not is_far(distance, tol) and passes_alone(name))
        for name, distance in distances.items()
    }
    return replace(report, parts=parts)


def with_missing(report: _Report, missing: Sequence[str]) -> _Report:
    """The report, failed for each part that is missing."""
    if not missing:
        return report
    formula = f"{listing('', [*map(symbol, missing)], most=len(missing))} given"
    line = replace(measure("answered", formula, len(missing), 0.0, 0.0), tolerance=0.0)
    parts = {**report.parts, **dict.fromkeys(missing, False)}
    return replace(report, checks=(*report.checks, line), parts=parts, missing=tuple(missing))


def with_distance(report: _Report, distance: float, tol: float) -> _Report:
    """The report, failed if its small residuals belong to an answer far from every optimum."""
    if not is_far(distance, tol):
        return report
    line = measure("distance", "(distance to an optimum / 10)²", (distance / 10) ** 2, 1.0, tol)
    remark = (
        "The residuals are small, yet the answer is far from every optimum: this problem is so "
        "badly conditioned that a wrong answer can nearly meet its conditions."
    )
    return replace(report, checks=(*report.checks, line), remarks=(*report.remarks, remark))


def is_far(distance: float, tol: float) -> bool:
    """An error of ε in the objective can move its minimiser by √ε. Ten times that is too far."""
    return not distance <= 10 * tol**0.5
