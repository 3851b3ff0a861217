"""The answer key of a problem that is curved or not convex. Its optima come from `kkt_points`.

They are a few separate points, and an answer is right if it is one of those that are proved to be
global. Where a whole curve is optimal, the answer is compared with the nearest point of that curve.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InfeasibleError, SolverError
from svmqp.grading.hints import HINTS
from svmqp.grading.key import SLACK, AnswerKey
from svmqp.grading.qp.key import OBJECTIVE
from svmqp.grading.qp.mistakes import Diagnosis
from svmqp.grading.quantities import Quantities, Values
from svmqp.language.blocks import Block
from svmqp.problems.problem import Problem, WrittenRow
from svmqp.qp.optima import Optima, Varying, varying
from svmqp.qp.report import Report, measure
from svmqp.smooth.check import check_point
from svmqp.smooth.numbers import in_floats
from svmqp.smooth.points import KKTPoint, KKTPoints
from svmqp.solving.smooth import kkt_points, smooth_form
from svmqp.tolerances import NEARLY, NEGLIGIBLE, PULL_WEIGHTS, SEARCH_TOL


class UnprovedReport(Report):
    """The report on a feasible point, where no point is proved to be a global optimum."""

    @property
    def undecided(self) -> bool:
        return True

    def _verdict(self) -> str:
        return "UNDECIDED: it is not known whether this point is a global optimum."


class CurvedKey(AnswerKey):
    """z is the variables, then λ and then ν. An optimum without multipliers has NaN for them."""

    is_small = True

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self.smooth = smooth = smooth_form(problem)
        self.rows = [*smooth.inequalities, *smooth.equalities]
        self.symbols = [*smooth.variables, *(smooth.multipliers[row] for row in self.rows)]
        self.patterns = {SLACK: len(smooth.inequalities)}
        self._compiled: dict[Any, Callable[..., np.ndarray]] = {}
        self.quantities = self._quantities()

    @cached_property
    def points(self) -> KKTPoints:
        """All KKT points."""
        return kkt_points(self.problem)

    @cached_property
    def optima(self) -> Optima:
        return self._listed[0]

    def branches(self, given: Values) -> Iterable[Optima]:
        nearby = (self._projected(point, given) for point in self._loose if given)
        return [*self._listed, *(Optima.one_point(z) for z in nearby if z is not None)]

    def all_branches(self) -> list[Optima]:
        if not self.points.complete or any(p.curve is not None for p in self.points.optima):
            raise SolverError(
                "The optima of this problem are not a known list of points, so a set of all optima "
                "cannot be judged. Ask for one optimum instead."
            )
        return self._listed

    def is_unique(self, name: str) -> bool:
        return (not self._loose or name == "objective") and super().is_unique(name)

    def judge(self, given: Values, tol: float) -> Report:
        line = measure("optimum", "it is a global optimum", self.distance(given), 1.0, tol)
        report = Report(title=self.problem.title, checks=(line,))
        if not report and (own := self._substituted(given, tol)) is not None:
            report = replace(report, checks=(*own.checks, line))
        if any(self.quantities[name].role != "x" for name in given) and self.points.optima[0].cause:
            remark = f"The optimum has no multipliers, since {self.points.optima[0].cause}."
            report = replace(report, remarks=(remark,))
        return report

    def judge_alone(self, given: Values, tol: float) -> Report | None:
        report = self._substituted(given, tol)
        if report is None or not report["primal_feasibility"]:
            return report
        line = measure("optimum", "it is proved to be a global optimum", 1.0, 1.0, tol)
        kind = Report if self.points.status == "infeasible" else UnprovedReport
        return kind(title=report.title, checks=(*report.checks, line), remarks=self.points.notes)

    def mistakes(self, given: Values, report: Report, tol: float) -> dict[str, str]:
        names = Diagnosis(self, given, tol).mistakes()
        point = {name: v for name, v in given.items() if self.quantities[name].role == "x"}
        if not names and self._has_x(point) and self.distance(point) > NEARLY:
            x = self.quantities.overwritten(np.zeros(len(self.symbols)), point)[: self._n]
            others = (self._z(other)[: self._n] for other in self.points)
            is_listed = any(np.allclose(x, other, NEARLY, NEARLY) for other in others)
            names = ["not_global"] if is_listed else []
        return {name: HINTS[name] for name in names}

    def evaluated(self, name: str, optima: Optima) -> Varying:
        if name == SLACK:
            slack = -self._at([row.excess for row in self.smooth.inequalities], optima.z)
            return varying(slack, 1.0, sp.csr_array((len(slack), 0)))
        view = super().evaluated(name, optima)
        return view._replace(scale=np.where(view.scale > NEGLIGIBLE, view.scale, 1.0))

    @cached_property
    def _listed(self) -> list[Optima]:
        points = self.points
        if points.status == "infeasible":
            raise InfeasibleError(
                "The problem is infeasible: no point satisfies all the constraints."
            )
        if not points.optima:
            raise SolverError(
                "No point is proved to be a global optimum of this problem, so an answer cannot "
                f"be compared with one. {' '.join(points.notes)}"
            )
        return [Optima.one_point(self._z(point)) for point in points.optima]

    @property
    def _loose(self) -> list[KKTPoint]:
        """The optima that may stand for others, which are not on the list."""
        return [
            point
            for point in self.points.optima
            if point.curve is not None
            or not (point.multipliers_are_unique and self.points.complete)
        ]

    @property
    def _n(self) -> int:
        return len(self.smooth.variables)

    def _z(self, point: KKTPoint) -> np.ndarray:
        return np.array([float(point.point.get(symbol, np.nan)) for symbol in self.symbols])

    def _has_x(self, given: Values) -> bool:
        return bool(self.quantities.covered(given)[: self._n].all())

    def _at(self, formulas: Iterable[Any], z: np.ndarray) -> np.ndarray:
        for formula in (formulas := list(formulas)):
            if formula not in self._compiled:
                self._compiled[formula] = in_floats(formula, self.symbols)
        return np.array([float(self._compiled[formula](*z)) for formula in formulas])

    def _substituted(self, given: Values, tol: float) -> Report | None:
        """The conditions that the answer has enough numbers for."""
        z = self.quantities.overwritten(np.zeros(len(self.symbols)), given)
        if not self._has_x(given) or not np.all(abs(z) < 1e30):
            return None
        known = np.flatnonzero(self.quantities.covered(given))
        report = check_point(self.smooth, {self.symbols[i]: z[i] for i in known}, tol)
        return replace(report, title=self.problem.title)

    def _projected(self, point: KKTPoint, given: Values) -> np.ndarray | None:
        """The optimum next to the answer, among the infinitely many that `point` stands for."""
        from scipy.optimize import least_squares  # slow to import

        smooth, table = self.smooth, self.quantities
        given = {name: values for name, values in given.items() if table[name].role}
        start, pull = table.overwritten(np.nan_to_num(self._z(point)), given), table.covered(given)
        zero = [smooth.objective - point.objective, *(point.curve or ())]
        zero += [row.excess for row in smooth.equalities]
        below = [row.excess for row in smooth.inequalities]
        if not point.cause:
            lam = [smooth.multipliers[row] for row in smooth.inequalities]
            zero += [*smooth.stationarity, *(m * e for m, e in zip(lam, below, strict=True))]
            below += [-m for m in lam]

        def errors(z: np.ndarray, weight: float) -> np.ndarray:
            conditions = np.append(self._at(zero, z), self._at(below, z).clip(min=0))
            return np.append(np.nan_to_num(conditions, nan=1e10), weight * pull * (z - start))

        if not np.all(abs(start) < 1e30):
            return None
        z, tight = start + NEGLIGIBLE**0.5, dict.fromkeys(("xtol", "ftol", "gtol"), SEARCH_TOL)
        for weight in PULL_WEIGHTS:
            z = least_squares(errors, z, args=(weight,), method="lm", max_nfev=500, **tight).x
        if abs(errors(z, 0)).max() > NEGLIGIBLE * (1 + abs(z).max()):
            return None
        return np.where(np.isnan(self._z(point)), np.nan, z)

    def _quantities(self) -> Quantities:
        smooth, n = self.smooth, self._n
        blocks = [*self._grouped([x.name for x in smooth.variables], 0)]
        rows = []
        for block, at in self._grouped([row.name for row in smooth.constraints], 0):
            own = [smooth.constraints[i] for i in at]
            sign: Any = own[0].sign
            place = np.array([n + self.rows.index(row) for row in own])
            rows.append(WrittenRow(block, sign, place, smooth.price_sign(own[0])))
        is_sign_row = [
            row.excess.is_Symbol or (-row.excess).is_Symbol for row in smooth.inequalities
        ]
        table = Quantities(
            (n, len(smooth.inequalities), len(smooth.equalities)),
            lambda: blocks,
            lambda: rows,
            np.array(is_sign_row, dtype=bool),
        )
        objective = [smooth.objective]
        table.add_result("objective", OBJECTIVE, function=lambda z: self._at(objective, z).item())
        return table

    def _grouped(self, names: list[str], start: int) -> Iterable[tuple[Block, np.ndarray]]:
        """A block for each vector among these names, and for each name that is in none."""
        for name, at in self.smooth.by_name({n: i for i, n in enumerate(names, start)}).items():
            if isinstance(at, tuple):
                yield Block(name, "{}", self.smooth.vectors[name]), np.array(at)
            else:
                yield Block(name, name), np.array([at])
