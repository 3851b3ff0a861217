"""The one way in which numbers are judged, on any problem.

The problem's own checker gives the verdict on the answer as a whole. If it fails, each part is
compared with all the optima, so that a right part is not blamed for a wrong one. Then the known
mistakes are tried: one is named only if undoing it makes the answer right.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import TypeVar

import numpy as np

from svmqp.errors import InfeasibleError, SolverError, UnboundedError
from svmqp.grading.hints import HINTS, diagnosed
from svmqp.grading.key import AnswerKey
from svmqp.grading.quantities import Values
from svmqp.grading.rounding import boxes, is_far, is_long, rounded_hint
from svmqp.qp.report import Check, Report, measure
from svmqp.tolerances import NEARLY, NEGLIGIBLE, STEP_ROUNDING

_Report = TypeVar("_Report", bound=Report)

# The name of a part, the factor that undoes a mistake in it, and the name of that mistake.
_FACTORS = (
    ("margin", 0.5, "margin_doubled"),
    ("width", 2.0, "width_halved"),
    ("objective", -1.0, "objective_negated"),
    ("objective", 0.5, "objective_doubled"),
    ("price", -1.0, "sign_of_price"),
    ("prices", -1.0, "sign_of_price"),
)


def judge_numbers(key: AnswerKey, given: Values, tol: float, diagnose: bool = True) -> Report:
    """The report on these quantities, with the verdict on each in its `parts`."""
    unknowns = {name: values for name, values in given.items() if key.quantities[name].role}
    try:
        report = _report(key, given, tol)
        report = replace(report, parts=_parts(key, given, report, tol))
        if report or not diagnose:
            return report
        with np.errstate(all="ignore"):
            return diagnosed(report, _mistakes(key, given, report, tol))
    except (InfeasibleError, UnboundedError) as verdict:
        report = key.judge_alone(unknowns, tol) or Report(title=key.problem.title, checks=())
        if "existence" not in report:
            report = with_checks(report, yes_or_no("existence", "an optimum exists", False))
            report = replace(report, remarks=(*report.remarks, f"No answer can pass. {verdict}"))
        return replace(report, parts=dict.fromkeys(given, False))
    except SolverError:  # no optimum was found, but the conditions stand by themselves
        alone = key.judge_alone(unknowns, tol) if len(unknowns) == len(given) else None
        if alone is None:
            raise
        return replace(alone, parts=dict.fromkeys(given, True) if alone else {})


def with_checks(report: _Report, *checks: Check) -> _Report:
    """The report with more lines."""
    return replace(report, checks=(*report.checks, *checks))


def yes_or_no(name: str, formula: str, holds: bool) -> Check:
    """A line that has no residual to measure."""
    return measure(name, formula, 0.0 if holds else 1.0, 1.0, 0.0)


def factor_mistakes(key: AnswerKey, name: str, values: np.ndarray) -> Iterator[tuple[str, Values]]:
    """The name of each mistake of a factor that this part may have, and the part without it."""
    for word, factor, mistake in _FACTORS:
        is_own = word in key.quantities.results or word.startswith("price")
        if is_own and name.split(" ")[0] == word and name not in key.quantities.own:
            yield mistake, {name: factor * values}


def _report(key: AnswerKey, given: Values, tol: float) -> Report:
    """The checker's report on the entries of z, with a line for each figure such as the margin."""
    unknowns = {name: values for name, values in given.items() if key.quantities[name].role}
    report = key.judge(unknowns, tol) if unknowns else Report(title=key.problem.title, checks=())
    for name in [name for name in given if name not in unknowns]:
        centre, scale, _ = key.view(name)
        formula = f"{key.quantities[name].label} at the optimum"
        report = with_checks(report, measure(name, formula, given[name] - centre, scale, tol))
        if np.isnan(centre).all() and name in ("margin", "width"):
            report = replace(report, remarks=(*report.remarks, "w = 0, so there is no margin."))
    if _overlap(key, unknowns):  # such as the multiplier and the price of one row
        z = key.quantities.overwritten(key.nearest_point(unknowns), unknowns)
        errors = (
            abs(key.quantities.readout(name) @ z - values) / key.view(name).scale
            for name, values in unknowns.items()
        )
        worst = float(max(error.max() for error in errors))
        report = with_checks(report, measure("agreement", "the parts agree", worst, 1.0, tol))
    return report


def _overlap(key: AnswerKey, given: Values) -> bool:
    entries = [np.unique(key.quantities.readout(name).indices) for name in given]
    return len(given) > 1 and sum(map(len, entries)) > len(np.unique(np.concatenate(entries)))


def _parts(key: AnswerKey, given: Values, report: Report, tol: float) -> dict[str, bool]:
    """For each part, whether it is within `tol` of an optimum or passes the checker by itself."""
    if report:
        return dict.fromkeys(given, True)
    distances = {name: key.distance({name: values}) for name, values in given.items()}
    if len(given) == 1 and not report.undecided:
        return dict.fromkeys(given, False)

    def passes_alone(name: str) -> bool:
        return _report(key, {name: given[name]}, tol).passed

    parts = {
        name: distance <= tol or (not is_far(distance, tol) and passes_alone(name))
        for name, distance in distances.items()
    }
    if all(parts.values()) and not report.undecided and not is_far(key.distance(given), tol):
        # The parts belong to one optimum, and their small errors add up. Blame the largest.
        parts = {name: passes_alone(name) for name in given}
        if all(parts.values()):
            parts[max(distances, key=distances.__getitem__)] = False
    return parts


def _mistakes(key: AnswerKey, given: Values, report: Report, tol: float) -> dict[str, str]:
    if not all(np.all(abs(values) < 1e100) for values in given.values()):
        return {}
    if key.distance(given) <= STEP_ROUNDING:
        return {}
    if _is_rounded(key, given, tol):
        return {"rounded": rounded_hint(report.worst)}
    found = {
        mistake: HINTS[mistake]
        for name, values in given.items()
        for mistake, repaired in factor_mistakes(key, name, values)
        if not report.parts[name]
        and key.distance(repaired) <= NEARLY < key.distance({name: values})
    }
    unknowns = {name: values for name, values in given.items() if key.quantities[name].role}
    if "sign_of_price" in found or not unknowns or (report.undecided and report.worst < NEARLY):
        return found
    own = report if len(unknowns) == len(given) else key.judge(unknowns, tol)
    return found if own else key.mistakes(unknowns, own, tol) | found


def _is_rounded(key: AnswerKey, given: Values, tol: float) -> bool:
    """Whether some numbers that round to the answer pass."""
    if all(map(is_long, given.values())):
        return False
    for name, values in given.items():  # zeros are no answer, however small the right one is
        if len(values) > 1 and not values.any() and key.distance({name: values}) > 0.1:
            return False
    limits = boxes(given)
    nearest = key.nearest(
        {name: (low + high) / 2 for name, (low, high) in limits.items()},
        {
            name: np.maximum((high - low) / 2, NEGLIGIBLE * key.view(name).scale)
            for name, (low, high) in limits.items()
        },
    )
    unrounded = {name: np.clip(nearest(name), *box) for name, box in limits.items()}
    return not is_far(key.distance(unrounded), tol) and _report(key, unrounded, tol).passed
