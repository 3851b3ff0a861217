"""The answer key of a problem that is a convex QP. Its checker is `check_kkt`."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.backends.solve import solve_qp
from svmqp.errors import NotConvexError, SolverError
from svmqp.exact import ExactQPSolution
from svmqp.exact import solve_qp as solve_in_fractions
from svmqp.grading.hints import HINTS
from svmqp.grading.key import (
    COEFFICIENTS,
    MAX_EXACT_UNKNOWNS,
    OFF_MARGIN,
    SLACK,
    AnswerKey,
)
from svmqp.grading.qp.completion import fitted_multipliers, with_helpers
from svmqp.grading.qp.mistakes import KKTDiagnosis
from svmqp.grading.quantities import Quantities, Values
from svmqp.language.expressions import Expression, as_expression
from svmqp.matrices import numbered
from svmqp.problems.problem import Problem
from svmqp.problems.values import values_of
from svmqp.qp.exact_data import is_typed
from svmqp.qp.kkt import check_kkt
from svmqp.qp.optima import Optima, Varying, optima_at, varying
from svmqp.qp.problem import QP, exact_matrices, has_fractions
from svmqp.qp.report import OptimalityReport, Report
from svmqp.solving.exact import EXERCISE_SECONDS, shown_optimum
from svmqp.solving.fit import fit
from svmqp.tolerances import NEGLIGIBLE, REORDERED_SUM, SOLVE_ROUNDING

_MOST_COMPARISONS = 10**7

MARGIN = r"the margin $1/\Vert w\Vert$"
WIDTH = r"the full width of the margin, $2/\Vert w\Vert$"
OBJECTIVE = "the optimal value of the objective"


class QPKey(AnswerKey):
    """z is (x, λ, ν) of `qp`, which is the problem's primal unless another is given."""

    def __init__(self, problem: Problem, qp: QP | None = None) -> None:
        super().__init__(problem)
        self.qp = qp or problem.primal()
        self.quantities = self._quantities()
        self.is_small = self.quantities.size <= MAX_EXACT_UNKNOWNS

    @cached_property
    def patterns(self) -> dict[str, int]:  # type: ignore[override]
        """The length of each pattern."""
        problem = self.problem
        lengths = {SLACK: len(self._inequalities)}
        if problem.points is not None and (problem.weights or "alpha" in problem.places):
            lengths[COEFFICIENTS] = len(problem.points)
        if problem.points is not None and self._is_classifier:
            lengths[OFF_MARGIN] = len(problem.points)
        return lengths

    @cached_property
    def exact(self) -> ExactQPSolution | None:
        """The solution in fractions, if the QP is small and its numbers are meant exactly."""
        # A float with all its digits, such as 1/3, was rounded. Read exactly, it could break a tie
        # or make a row infeasible, and a right answer to the problem that was meant would fail.
        if not self.is_small or self.problem.is_rounded:
            return None
        if not (has_fractions(self.qp) or _has_typed_numbers(self.qp)):
            return None
        try:
            if self.qp is self.problem.primal() and not self.problem.has_kernel:
                return shown_optimum(self.problem).solution
            return solve_in_fractions(self.qp, time_limit=EXERCISE_SECONDS)
        except (NotConvexError, SolverError):
            return None

    @cached_property
    def z(self) -> np.ndarray:
        """One optimum."""
        if not self.exact and self.problem.points and self.qp is self.problem.primal():
            return np.concatenate(fit(self.problem).point)  # this may choose the dual
        found = self.exact or solve_qp(self.qp)
        return np.array([*found.x, *found.lam, *found.nu], dtype=float)

    @cached_property
    def slack(self) -> np.ndarray | None:
        """h − Gx at `z`, if that is known exactly."""
        if not self.exact:
            return None
        M = exact_matrices(self.qp)
        return (M.h - M.G @ np.array(self.exact.x, dtype=object)).astype(float)

    @cached_property
    def optima(self) -> Optima:
        exact = self.exact
        is_unique = exact and exact.x_is_unique and exact.lam_is_unique and exact.nu_is_unique
        return optima_at(self.qp, self.z, self.slack, bool(is_unique))

    def judge(self, given: Values, tol: float) -> Report:
        report = self._best_report(self._completions(given), given, tol)
        if report.undecided and self.exact and self.distance(given) <= REORDERED_SUM:
            # The answer is the optimum to its last digit, and only float64 is to blame.
            return self._as_written(replace(self.exact.report, parts={}))
        return report

    def judge_alone(self, given: Values, tol: float) -> Report | None:
        if not self._has_x(given):
            return None
        return self._best_report(self._own_completions(given), given, tol)

    def mistakes(self, given: Values, report: Report, tol: float) -> dict[str, str]:
        return {
            name: HINTS[name]
            for name in KKTDiagnosis(self, given, tol, self._with_P_times).mistakes()
        }

    def refusal(self, name: str) -> str:
        if self._hidden_weights and name == self._hidden_weights:
            return f"This kernel has no explicit {name}. Give the multipliers instead."
        return ""

    def evaluated(self, name: str, optima: Optima) -> Varying:
        M, problem, n = self.qp.sparse, self.problem, len(self.qp.c)
        if name == SLACK:
            x, rows = (
                optima.linear(sp.eye_array(n, len(optima.z), format="csr")),
                self._inequalities,
            )
            slack = M.h - M.G @ self.completed(optima.z)[:n] if self._has_helpers else self.slack
            slack = M.h - M.G @ x.centre if slack is None else slack
            return varying(slack[rows], abs(M.G[rows]) @ x.scale, -M.G[rows] @ self._steady(x))
        if name == COEFFICIENTS:
            if problem.weights is None:
                return super().evaluated("alpha", optima)
            beta = partial(self._value_of, problem.coefficients)
            return optima.affine(beta, abs(beta(optima.z)).max())
        if name == OFF_MARGIN:
            return optima.affine(self._off_margin, abs(self._value_of(self._band, optima.z)))
        if name == "objective" and self.quantities[name].function:
            sizes, value = abs(optima.z[:n]), self._objective(optima.z)
            terms = sizes @ (abs(M.P) @ sizes + abs(M.c))
            unit = terms if abs(value) <= NEGLIGIBLE * terms else abs(value)
            return varying(value, unit, optima.size)
        return super().evaluated(name, optima)

    def zeros_are_optimal(self, pattern: str, zeros: np.ndarray) -> bool:
        if pattern != SLACK or not self._has_helpers:
            return super().zeros_are_optimal(pattern, zeros)
        # A helper t ≥ |x| may be larger than |x|, and make t ≤ 1 active where |x| ≤ 1 is not.
        M, optima, rows = self.qp.sparse, self.optima, self._inequalities
        x = optima.linear(sp.eye_array(len(M.c), len(optima.z), format="csr"))
        G, h = M.G[rows], M.h[rows]
        lifted = varying(h - G @ x.centre, abs(G) @ x.scale, -G @ x.moves)
        found = optima.with_zeros(lifted, zeros)
        for v in [np.zeros(optima.size), *([] if found is None else [found])]:
            z = self.completed(optima.z + optima.moves @ v)
            if np.array_equal(abs(h - G @ z[: len(M.c)]) <= NEGLIGIBLE * lifted.scale, zeros):
                return True
        return False

    def completed(self, z: np.ndarray) -> np.ndarray:
        return with_helpers(self.qp, z, self.quantities.written) if self._has_helpers else z

    def _with_P_times(self, times: int, over: int) -> "QPKey | None":
        """The key of the QP that a student solves with a wrong factor in the gradient."""
        if not (self.is_small and self.qp.sparse.P.nnz):
            return None
        M = exact_matrices(self.qp) if self.exact else self.qp.sparse
        other = QPKey(self.problem, QP(**M._replace(P=M.P * times / over)._asdict()))
        other.quantities = self.quantities
        return other

    # --- The checker ---

    def _completions(self, given: Values) -> Iterator[np.ndarray]:
        if self._has_x(given):
            yield from self._own_completions(given)
        if not self.quantities.covered(given).all():
            z = self.nearest_point(given)
            scale = varying(self.optima.z, self.optima.unit, 0).scale
            with np.errstate(all="ignore"):
                z = self.quantities.overwritten(z * (abs(z) > SOLVE_ROUNDING * scale), given)
            # The optimum's helpers beside the student's x would violate rows that nobody wrote.
            if not (self._has_helpers and self._has_x(given)):
                yield z
            if self._has_helpers:
                yield self.completed(z)

    def _own_completions(self, given: Values) -> Iterator[np.ndarray]:
        covered, n = self.quantities.covered(given), len(self.qp.c)
        with np.errstate(all="ignore"):
            z = self.quantities.overwritten(np.zeros(len(covered)), given)
        if not covered[:n].all():
            z = self.completed(z)
        if not covered[n:].all():
            yield from fitted_multipliers(self.qp.sparse, z, covered)
        yield z

    def _best_report(self, points: Iterator[np.ndarray], given: Values, tol: float) -> Report:
        """The report on the first z that passes, or else on the one that comes closest."""
        reports = []
        for z in points:
            reports.append(check_kkt(self.qp, *self.qp.sparse.split(z), tol=tol))
            if reports[-1] or "existence" in reports[-1]:
                reports = reports[-1:]
                break
        report = min(reports, key=lambda report: (report.worst, len(report.failures)))
        left_out = self.quantities.written & ~self.quantities.covered(given)
        if not self._has_x(given):  # advice on an entry of x could be about one of ours
            remark = "For what was not given, the checks use the values of the nearest optimum."
            report = replace(
                report, remarks=(*(report.remarks if report.undecided else ()), remark)
            )
        elif left_out.any():
            remark = "For the multipliers that were not given, the checks use those that fit best."
            report = report.with_remarks(remark)
        return self._as_written(report)

    def _as_written(self, report: OptimalityReport) -> Report:
        title = f"KKT conditions: {self.problem.title}"
        return replace(report.in_sense(self.problem.sense), title=title)

    def _has_x(self, given: Values) -> bool:
        known = self.quantities.covered(given) | ~self.quantities.written
        return bool(known[: len(self.qp.c)].all()) and not self._hidden_weights

    # --- The quantities ---

    def _quantities(self) -> Quantities:
        problem, (_, c, _, G, h, _, k) = self.problem, self.qp.sparse
        table = Quantities(
            (len(c), len(h), len(k)),
            lambda: [pair for pair in problem.layout if pair[0].name != self._hidden_weights],
            lambda: problem.rows,
            ((G != 0).sum(axis=1) == 1) & (h == 0),
            problem.came_as_qp,
        )
        readouts = problem.readouts() if problem.results else {}
        for name, result in problem.results.items():
            if (R := readouts.get(name)) is not None:
                role = table.picking(R.indices)["role"]
                entries = partial(numbered, name + "{}", R.shape[0])
                table.add_result(name, readout=R, role=role, entries=entries)
            elif getattr(result, "size", None) is None:  # a vector such as a normal follows from x
                table.add_result(name, function=partial(self._result, name))
        table.add_result("objective", OBJECTIVE, function=self._objective)
        if self._is_classifier and problem.weights:
            table.add_result("margin", MARGIN, function=self._margin)
            table.add_result("width", WIDTH, function=lambda z: 2 * self._margin(z))
        return table

    @cached_property
    def _hidden_weights(self) -> str:
        """The name of w, where its coordinates are only those of our own factor of K."""
        points, weights = self.problem.points, self.problem.weights
        return weights.name if weights and points and not points.explicit else ""

    @property
    def _is_classifier(self) -> bool:
        return self._band is not None

    @cached_property
    def _band(self) -> Expression | None:
        """The value of yf on the margin. A typed problem has 1 if its rows say yf ≥ 1 − ξ."""
        problem, (_, _, _, G, h, A, k) = self.problem, self.qp.sparse
        if problem.classes is None or problem.target is None or problem.decision is None:
            return None
        if problem.band is not None:
            return problem.band
        f = sp.csr_array(problem.formulation.coefficients(problem.decision))
        columns, y = np.unique(f.indices), problem.target.value({})
        if len(y) * (len(h) + 2 * len(k)) * len(columns) > _MOST_COMPARISONS:
            return None
        left = sp.vstack([-G, A, -A], format="csr")[np.concatenate([-h, k, -k]) == 1]
        yf = y[:, None] * f[:, columns].toarray()
        is_stated = np.isclose(yf[:, None], left[:, columns].toarray()).all(axis=2).any(axis=1)
        return as_expression(1) if is_stated.all() else None

    @cached_property
    def _has_helpers(self) -> bool:
        is_written = self.quantities.written[: len(self.qp.c)]
        return not is_written.all() and not self._hidden_weights

    @cached_property
    def _inequalities(self) -> np.ndarray:
        """The rows of G that were written."""
        n, p, _ = self.quantities.sizes
        return np.flatnonzero(self.quantities.written[n : n + p])

    def _steady(self, x: Varying) -> sp.csr_array:
        """The moves of x, without those of its helper variables."""
        if not self._has_helpers:
            return x.moves
        return sp.diags_array(self.quantities.written[: len(x.centre)] * 1.0) @ x.moves

    def _objective(self, z: np.ndarray) -> float:
        value = self.qp.objective(z[: len(self.qp.c)])
        return value if self.problem.sense == "min" else 0.0 - value

    def _result(self, name: str, z: np.ndarray) -> float:
        return float(values_of(self.problem, self.problem.unknowns(z), exact=False)[name])

    def _value_of(self, expression: Any, z: np.ndarray) -> Any:
        return expression.value(self.problem.unknowns(z))

    def _margin(self, z: np.ndarray) -> float:
        assert self.problem.weights is not None
        length = np.linalg.norm(z[self.problem.places[self.problem.weights.name]])
        return float(self._value_of(self._band, z) / length) if length else np.nan

    def _off_margin(self, z: np.ndarray) -> np.ndarray:
        problem = self.problem
        y, f, band = (self._value_of(e, z) for e in (problem.target, problem.decision, self._band))
        return y * f - band


def _has_typed_numbers(qp: QP) -> bool:
    entries = np.concatenate([np.ravel(a.data if sp.issparse(a) else a) for a in qp.sparse])
    return all(map(is_typed, np.unique(entries)))
