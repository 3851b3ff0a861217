"""The answer key of an SVM, which brings its own checker and its own known mistakes.

It never forms the QP, which for many points would not fit in memory. z is (w, b, ξ, α, μ), with
μ = C − α, and without w where the kernel has no explicit features. w is unique, b runs over an
interval, and α over a polytope.
"""

from dataclasses import replace
from functools import cached_property, partial
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError
from svmqp.grading.key import COEFFICIENTS, OFF_MARGIN, SLACK, AnswerKey, Held
from svmqp.grading.qp.key import MARGIN, OBJECTIVE, WIDTH
from svmqp.grading.quantities import Quantities, Quantity, Values
from svmqp.grading.rounding import is_far
from svmqp.grading.svm.answer import SVMAnswer, feature_listing
from svmqp.grading.svm.fitted import read_fitted, with_differences
from svmqp.grading.svm.multipliers import assess, line_of
from svmqp.grading.svm.nearest_optimum import nearby_optimum
from svmqp.grading.svm.number_mistakes import number_mistakes
from svmqp.kernels.spaces import FeatureSpace
from svmqp.language.blocks import Block, numbered_block, spans
from svmqp.problems.problem import WrittenRow
from svmqp.qp.optima import Optima, Varying, varying
from svmqp.qp.report import Report, measure
from svmqp.solving.fit import fit
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import SVMReport, judge
from svmqp.svm.degeneracy import MAX_EXPLAINED_POINTS, has_boundary, optimal_alphas
from svmqp.svm.problem import SVM, named_points, require_convex, space_of
from svmqp.svm.separability import require_separable
from svmqp.tolerances import NEGLIGIBLE

# Up to this many points, even an answer that satisfies its conditions is compared with the optimum.
FEW_POINTS = 60
# Up to this many, fractions are as quick as floats, and the model answers need them anyway.
BY_HAND = 10

_FAR = (
    "The residuals are small, but the answer is far from every optimum. This problem is so badly "
    "conditioned that a wrong answer can nearly satisfy its conditions."
)


class SVMKey(AnswerKey):
    """The key of `svm`. On many points, the optimum is sought from the first answer judged."""

    def __init__(self, svm: SVM) -> None:
        require_convex(svm)
        super().__init__(svm)
        self.svm, self.space, m = svm, space_of(svm), len(svm.y)
        self.is_explicit = isinstance(self.space, FeatureSpace)
        self.is_small = m <= FEW_POINTS
        self.patterns = {SLACK: m if svm.is_hard else 2 * m, COEFFICIENTS: m, OFF_MARGIN: m}
        self._start: Candidate | None = None
        self.quantities = self._quantities()

    @cached_property
    def optimum(self) -> Candidate:
        """One optimum, checked."""
        start, m = self._start, len(self.svm.y)
        if m <= BY_HAND and self.is_explicit and (exact := self.shown) is not None:
            w = None if exact.w is None else np.array(exact.w, float)
            if judge(start := evaluate(self.svm, np.array(exact.alpha, float), w), NEGLIGIBLE):
                return start
        if start is None or not np.isfinite([start.primal_objective, start.dual_objective]).all():
            start = evaluate(self.svm, np.zeros(m))
        if judge(candidate := nearby_optimum(start), NEGLIGIBLE):
            return candidate
        return fit(self.svm, "ipm" if self.is_explicit and m > 2000 else "smo").candidate

    @cached_property
    def optima(self) -> Optima:
        """The first entry of v moves b, and the others move α."""
        optimum, svm, m = self.optimum, self.svm, len(self.svm.y)
        alphas, (low, high) = optimal_alphas(optimum, MAX_EXPLAINED_POINTS), optimum.b_interval
        shift = sp.csr_array(np.eye(1, 1 + alphas.size) * (low < high))
        moves = sp.hstack([sp.csr_array((m, 1)), alphas.moves], format="csr")
        pieces = [
            ([optimum.b], [1.0], shift),
            (optimum.xi, np.ones(m), sp.csr_array(-(optimum.at_bound * svm.y)[:, None]) @ shift),
            (optimum.alpha, alphas.unit, moves),
        ]
        if not svm.is_hard:
            pieces.append((svm.C - optimum.alpha, alphas.unit, -moves))
        if isinstance(self.space, FeatureSpace):
            spread = abs(self.space.centred).max(axis=0)
            unit = 1 / np.where(spread > 0, spread, np.inf)
            pieces.insert(0, (optimum.w, unit, sp.csr_array((len(unit), shift.shape[1]))))
        z, units, all_moves = zip(*pieces, strict=True)
        return Optima(
            np.concatenate(z),
            np.concatenate(units),
            sp.vstack(all_moves, format="csr"),
            sp.csr_array((0, shift.shape[1])),
            sp.block_diag([np.array([[1.0], [-1.0]]), alphas.F], format="csr"),
            np.concatenate([[high - optimum.b, optimum.b - low], alphas.room]).clip(min=0),
        )

    def judge(self, given: Values, tol: float) -> Report:
        answer = self._answer(given, tol)
        report = assess(self.svm, answer, tol)
        if self.svm.is_hard and report.candidate.upper_bound == np.inf:
            require_separable(self.svm)
        if not self.is_small:
            self._start = report.candidate
        if report and is_far(distance := self.distance_of(answer), tol):
            line = measure("distance", "close to an optimum", (distance / 10) ** 2, 1.0, tol)
            report = replace(report, checks=(*report.checks, line)).with_remarks(_FAR)
        elif (
            not report and answer.alpha is None and self.distance({"w": report.candidate.w}) <= tol
        ):
            # Multipliers that were fitted to a wrong b would put the blame on w.
            blamed = assess(self.svm, replace(answer, alpha=self.optimum.alpha), tol)
            report = report if blamed else blamed
        return self._completed(report, given, answer, tol)

    def judge_alone(self, given: Values, tol: float) -> Report | None:
        if not given.keys() & {"w", "alpha"} or not given.keys() <= {"w", "b", "xi", "alpha"}:
            return None
        answer = self._answer(given, tol)
        return self._completed(assess(self.svm, answer, tol), given, answer, tol)

    def mistakes(self, given: Values, report: Report, tol: float) -> dict[str, str]:
        assert isinstance(report, SVMReport)
        return number_mistakes(self._answer(given, tol), report, self, tol)

    def held_by(self, answer: Any) -> Held:
        fitted = read_fitted(self.svm, answer)
        return Held(fitted.answer.values(), partial(with_differences, fitted), is_by_hand=False)

    def labels(self, quantity: Quantity) -> Any:
        return self.svm._columns if quantity.name == "w" else self.svm._rows

    def items(self, pattern: str) -> tuple[list[str], np.ndarray | None]:
        return super().items(pattern) if pattern == SLACK else ([], self.svm.X)

    def refusal(self, name: str) -> str:
        if name == "w":
            return f"{self.svm.kernel} has no explicit w here. Give alpha and b instead."
        return ""

    def evaluated(self, name: str, optima: Optima) -> Varying:
        if name == COEFFICIENTS:
            return self.view("alpha")
        if name not in (OFF_MARGIN, SLACK):
            return super().evaluated(name, optima)
        lift = sp.csr_array(self.svm.y[:, None]) @ self.view("b").moves
        if name == OFF_MARGIN:
            return varying(self.optimum.yf - 1, 1.0, lift)
        xi = self.view("xi")
        slack, moves = (
            np.append(self.optimum.yf - 1 + xi.centre, xi.centre),
            [lift + xi.moves, xi.moves],
        )
        count = self.patterns[SLACK]
        return varying(slack[:count], 1.0, sp.vstack(moves, format="csr")[:count])

    def distance_of(self, answer: SVMAnswer) -> float:
        """How far an answer on few points is from every optimum, in f and in the parts given.

        α counts only where w is explicit: a nearly singular K leaves α all but undetermined.
        """
        if not self.is_small:
            return 0.0
        given = {n: v for n, v in answer.values().items() if n != "alpha" or self.is_explicit}
        return self.distance(given | {OFF_MARGIN: line_of(self.svm, answer).yf - 1})

    def _answer(self, given: Values, tol: float) -> SVMAnswer:
        """The parts that were given. One that has gaps is completed from the nearest optimum."""
        table, covered = self.quantities, self.quantities.covered(given)
        places = {name: at for name, (_, at) in table.blocks.items() if name != "mu"}
        names = [name for name, at in places.items() if covered[at].any()]
        if not {"w", "alpha"} & set(names):
            names.append("alpha")
        is_whole = all(covered[places[name]].all() for name in names)
        z = np.zeros(table.size) if is_whole else self.nearest_point(given)
        values = {name: table.overwritten(z, given)[places[name]] for name in names}
        if self.svm.is_hard and not np.all(abs(values.pop("xi", 0)) <= tol):
            raise InputError("A hard margin has no slack. Leave xi out, or use soft_margin.")
        return SVMAnswer.of(values)

    def _completed(self, report: SVMReport, given: Values, answer: SVMAnswer, tol: float) -> Report:
        """The report with a line for μ if that was given, and with a note on what was not."""
        table, C = self.quantities, self.svm.C
        at = table.blocks["mu"][1] if "mu" in table.blocks else np.zeros(0, int)
        if (known := table.covered(given)[at]).any():
            errors = table.overwritten(np.zeros(table.size), given)[at] - C + report.candidate.alpha
            names = partial(named_points, self.svm)
            line = measure("stationarity_in_xi", "μ = C − α", errors * known, C, tol, names=names)
            report = replace(report, checks=(*report.checks, line))
        if answer.alpha is None:
            remark = "No α was given, so the checks use the multipliers that fit best."
            report = report.with_remarks(remark)
        if answer.b is None:
            report = report.with_remarks(
                "No b was given, so the checks use the best one for this w."
            )
        return report

    def _quantities(self) -> Quantities:
        svm, m = self.svm, len(self.svm.y)
        blocks = [
            numbered_block("b", None),
            replace(numbered_block("xi", m), is_helper=svm.is_hard),
        ]
        if isinstance(self.space, FeatureSpace):
            blocks.insert(
                0, replace(numbered_block("w", self.space.Phi.shape[1]), per_feature=True)
            )
        rows = [
            Block("margin", "margin of point {}", range(m), multiplier=numbered_block("alpha", m))
        ]
        if not svm.is_hard:
            rows.append(Block("ξ ≥ 0", "ξ{} ≥ 0", range(m), multiplier=numbered_block("mu", m)))
        layout = list(spans([*blocks, *(row.multiplier or row for row in rows)]))
        places = [place for _, place in layout[len(blocks) :]]
        table = Quantities(
            (sum(block.size for block in blocks), m * len(rows), 0),
            lambda: layout,
            lambda: [WrittenRow(row, "≥", at, 1) for row, at in zip(rows, places, strict=True)],
            np.arange(m * len(rows)) >= m,
        )
        table.add_result("objective", OBJECTIVE, function=lambda _: self.optimum.primal_objective)
        table.add_result("margin", MARGIN, function=lambda _: self._margin())
        table.add_result("width", WIDTH, function=lambda _: 2 * self._margin())
        if self.is_explicit and (features := feature_listing(svm)):
            w = replace(table["w"], meaning=f"one for each feature ({features})")
            # The constant feature has the weight Σαy = 0, so many leave it out.
            rest = [table.blocks["w"][1][1:]] if getattr(svm.kernel, "coef0", 0) > 0 else []
            table.add(table.with_variants(w, *rest))
        return table

    def _margin(self) -> float:
        return self.optimum.squared_norm**-0.5 if has_boundary(self.optimum) else np.nan
