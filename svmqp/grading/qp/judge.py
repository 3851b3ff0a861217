"""The verdict on some parts of an answer to a QP. What is left out is filled in."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from svmqp.grading.optima import Values
from svmqp.grading.parts import with_distance
from svmqp.grading.qp.multipliers import fitted_multipliers
from svmqp.grading.qp.optimum import WHOLE, Reference
from svmqp.grading.qp.unknowns import Unknowns
from svmqp.qp.kkt import check_kkt
from svmqp.qp.report import OptimalityReport, measure


def judge(reference: Reference, given: Values, tol: float) -> OptimalityReport:
    """The KKT report, on the first completion that passes or else the best."""
    unknowns = reference.unknowns
    report = best_report(unknowns, _completions(reference, given), tol)
    if reference.is_small and report:
        # In rounded data, such as a factor of K, rounding alone can decide the multipliers.
        firm = {n: v for n, v in given.items() if reference.exact or unknowns.role(n) == "x"}
        report = with_distance(report, reference.optima.distance(firm), tol)
    elif not report and (exact := reference.exact) and reference.optima.distance(given) <= 1e-15:
        # The answer is the optimum to its last digit, and only float64 is to blame.
        report = replace(exact.report, title=unknowns.title, parts={})
    for name in filter(given.__contains__, unknowns.figures):
        centre, scale, _ = reference.optima.parts[name]
        line = measure(name, f"{name} at the optimum", given[name] - centre, scale, tol)
        report = replace(report, checks=(*report.checks, line))
    return report


def best_report(unknowns: Unknowns, points: Iterator[np.ndarray], tol: float) -> OptimalityReport:
    """The report on the first z that passes, or else on the one that comes closest."""
    reports, qp = [], unknowns.qp
    for z in points:
        reports.append(replace(check_kkt(qp, *qp.sparse.split(z), tol=tol), title=unknowns.title))
        if reports[-1]:
            return reports[-1]
    return min(reports, key=lambda report: (report.worst, len(report.failures)))


def own_completions(unknowns: Unknowns, given: Values) -> Iterator[np.ndarray]:
    """Each z that the answer gives without the help of an optimum, with 0 for what it lacks."""
    covered = unknowns.covered(given)
    with np.errstate(all="ignore"):
        z = unknowns.overwritten(np.zeros(len(covered)), given)
    if not covered.all():
        yield from fitted_multipliers(unknowns.qp.sparse, z, covered)
    yield z


def _completions(reference: Reference, given: Values) -> Iterator[np.ndarray]:
    unknowns, n = reference.unknowns, len(reference.qp.c)
    covered = unknowns.covered(given)
    if covered[:n].all():
        yield from own_completions(unknowns, given)
    if not covered.all():
        nearest = reference.optima.nearest(given)[WHOLE]
        nearest = np.where(abs(nearest) > 1e-13 * reference.optima.parts[WHOLE].scale, nearest, 0.0)
        with np.errstate(all="ignore"):
            z = unknowns.overwritten(nearest, given)
        yield z
