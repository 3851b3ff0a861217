"""The answer to a named problem, in floats or in fractions, with an attribute for each block."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, ClassVar

import numpy as np

from svmqp.arrays import ReadOnly, as_positive, frozen
from svmqp.display.table import Displayed, Table
from svmqp.display.text import listing, number, printable, vector
from svmqp.errors import InputError, SolverError
from svmqp.exact.scaled import in_full, shown, shown_vector
from svmqp.exact.solution import ABRIDGED, PROVED, ExactQPSolution
from svmqp.files import PathLike
from svmqp.formats.archive import opened_archive, write_archive
from svmqp.kernels.given import KernelLike
from svmqp.language.expressions import Expression, Objective, Term
from svmqp.problems.offsets import with_intervals
from svmqp.problems.problem import Problem
from svmqp.problems.storage import answer_in, contents_of, problem_in
from svmqp.qp.kkt import check_kkt
from svmqp.qp.report import DEFAULT_TOL, OptimalityReport, to_json
from svmqp.qp.stats import SolverStats, stats_of

# A multiplier or a value of f this far below the size of its kind is 0 but for rounding.
_NOISE = 1e-9


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Answer(Displayed, ReadOnly):
    """`values` holds each block of variables and of multipliers, and the problem's results.

    Each is an attribute too. w is None where a kernel has no explicit features. For an offset such
    as b, `b_interval` has its least and greatest optimal values.
    """

    is_exact: ClassVar[bool]

    problem: Problem
    values: Mapping[str, Any]
    report: OptimalityReport

    def __getattr__(self, name: str) -> Any:
        values = vars(self).get("values", {})
        if name in values:
            return values[name]
        raise AttributeError(f"This answer has no {name!r}. It has {', '.join(values)}.")

    def __dir__(self) -> list[str]:
        return [*super().__dir__(), *self.values]

    @property
    def notes(self) -> tuple[str, ...]:
        """The report's sentences, which explain a degenerate problem."""
        return self.report.notes

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) for each row of X.

        >>> from svmqp import fit, problems
        >>> model = fit(problems.lasso([1, 2], [2, 4], penalty=5), "active-set")
        >>> model.decision_function([3]).round(9)  # w = 1
        array([3.])
        """
        return self._decide(X)[0]

    def predict(self, X: Any) -> np.ndarray:
        """For each row of X, a label by the sign of f(x), or for a regression f(x).

        A region includes its edge.

        >>> from svmqp import fit, problems
        >>> fit(problems.enclosing_ball([0, 4]), "active-set").predict([3, 5]).tolist()
        [1, -1]
        """
        (f, terms), problem = self._decide(X), self.problem
        if problem.classes is None:
            return f
        edge = 0 if self.is_exact else _NOISE * terms
        return problem.classes[(f > 0 if problem.target else f >= -edge).astype(int)]

    def summary(self) -> str:
        """The variables and results that do not have an entry for each point, in a line.

        >>> from svmqp import fit, problems
        >>> model = fit(problems.lasso([1, 2], [2, 4], penalty=5), "active-set")
        >>> model.summary()
        'w = (1)'
        """
        blocks = {block.name: block for block in self.problem.formulation.variables}
        parts = []
        for name in (*blocks, *self.problem.results):
            value, block = self.values[name], blocks.get(name)
            per_point = self.problem.points and block and block.items and not block.first
            if value is not None and not per_point and not name.endswith(("_plus", "_minus")):
                label = block.symbol if block and len(name) < 4 else name.replace("_", " ")
                parts.append(f"{label} = {self._shown(value)}")
        if self.problem.weights:
            parts.append(f"{len(self.support):,} support vectors")
        return ", ".join(parts)

    def _shown(self, value: Any) -> str:
        if isinstance(value, tuple | Fraction) and self.is_exact:
            return shown_vector(value) if isinstance(value, tuple) else shown(value)
        return vector(value) if np.ndim(value) else number(value)

    def _decide(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """f on new points, and the sum of its absolute terms."""
        problem, points, exact = self.problem, self.problem.points, self.is_exact
        if points is None or problem.decision is None:
            raise InputError(
                f"{problem.name} learns from no points, so it predicts nothing. Read its answer: "
                f"{', '.join(self.values)}."
            )
        Z, parts = points.queries(X, exact), []
        for M, v in problem.decision.terms:
            scale = Expression((Term(M.without_factors()),), None).value({}, exact)
            value = self.values[v.name] if v else None
            if M.factors[0].symbol is points.features.symbol:
                w = None if value is None else np.array(value)
                parts.append(scale * points.products(Z, w, self.values.get("beta"), exact))
            elif M.factors[0].symbol is points.norms:
                parts.append(scale * points.norms_of(Z, exact))
            else:
                parts.append(np.full(len(Z), scale * value))
        return np.sum(parts, axis=0), np.abs(parts).sum(axis=0)


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ProblemModel(Answer, SolverStats):
    """What `fit` gives for a named problem. `z` is (x, λ, ν) of `problem.primal()`.

    `form` is the QP that was solved. Whichever it was, `report` checks z against the primal. Each
    block is an attribute, and is in `values`. `status` is the claim of the `backend`, which took
    `iterations` and `seconds`, without polish or check.

    >>> from svmqp import fit, problems
    >>> model = fit(problems.lasso([1, 2], [2, 4], penalty=5), "active-set")
    >>> model.w.round(9), round(model.to_dict()["objective"], 9)
    (array([1.]), 7.5)
    """

    is_exact = False

    z: np.ndarray
    form: str

    @property
    def primal_objective(self) -> float:
        """The objective as the problem states it."""
        return self.report.primal_objective

    @property
    def dual_objective(self) -> float:
        """The value of the Lagrangian dual."""
        return self.report.dual_objective

    @property
    def objective(self) -> float:
        """The objective of the form that was solved."""
        return self.primal_objective if self.form == "primal" else self.dual_objective

    def save(self, path: PathLike) -> None:
        """Write the problem and the answer to the npz file `path`, for `load`."""
        contents = contents_of(self.problem, self.z) | stats_of(self) | {"form": self.form}
        write_archive(path, self.problem.name, contents)

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        kernel: KernelLike | None = None,
        tol: float = DEFAULT_TOL,
        strict: bool = True,
    ) -> "ProblemModel":
        """The model that `save` wrote to `path`, checked again.

        `kernel`, `tol` and `strict` are as in `Model.load`.

        >>> from tempfile import TemporaryDirectory
        >>> from svmqp import fit, problems
        >>> with TemporaryDirectory() as folder:
        ...     fit(problems.lasso([1, 2], [2, 4], 5)).save(f"{folder}/model.npz")
        ...     ProblemModel.load(f"{folder}/model.npz").predict([3]).round(9)
        array([3.])
        """
        tol = as_positive(tol, "tol")
        with opened_archive(path) as stored:
            problem = problem_in(stored, kernel)
            z, form = answer_in(stored, problem), "dual" if stored["form"] == "dual" else "primal"
            stats = SolverStats(
                backend=printable(str(stored["backend"])),
                status=printable(str(stored["status"])),
                iterations=None if stored["iterations"] is None else int(stored["iterations"]),
                seconds=float(stored["seconds"]),
            )
        report = check_kkt(problem.primal(), *problem.primal().sparse.split(z), tol=tol)
        model = model_at(problem, z, report, stats, form, centre=False)
        if strict and not report.passed:
            raise SolverError(
                f"The model in {str(path)!r} fails "
                f"{listing('', [check.label for check in report.failures])} on its own data. "
                "Fit it again, or load it with strict=False to see its report.",
                model,
            )
        return model

    def to_dict(self) -> dict[str, Any]:
        """The values, the objective and the report as JSON values."""
        figures = to_json({**self.values, "objective": self.objective})
        return {"problem": self.problem.name, **figures, "report": self.report.to_dict()}

    def blocks(self) -> Sequence[str | Table]:
        verdict = "passed every check" if self.report else "FAILED its checks: see .report"
        return [
            self.problem.title,
            f"The {self.form} on {self.backend}, objective {number(self.objective, 9)}, {verdict}.",
            self.summary(),
            *self.notes,
        ]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactProblemSolution(Answer):
    """What `solve_exact` gives for a named problem: Fractions, and tuples of them.

    Each block is an attribute, and is in `values`. The `report` proves the `objective` optimal,
    with a `gap` of 0. `solution` is that of the primal, or of the dual if there is a kernel.

    >>> from svmqp import problems, solve_exact
    >>> exact = solve_exact(problems.lasso([1, 2], [2, 4], penalty=5))
    >>> exact.w, exact.to_dict()["objective"]
    ((Fraction(1, 1),), '15/2')
    """

    is_exact = True

    objective: Fraction
    gap: Fraction
    solution: ExactQPSolution

    def to_dict(self) -> dict[str, Any]:
        """The solution as JSON values, with each fraction as a string such as "3/20"."""
        values = {**self.values, "objective": self.objective, "gap": self.gap}
        figures = {name: _written(value) for name, value in values.items()}
        return {"problem": self.problem.name, **figures, "report": self.report.to_dict()}

    def blocks(self) -> Sequence[str | Table]:
        figures = f"{self.summary()}, objective = {shown(self.objective)}, gap = {self.gap}"
        prices = (c.multiplier.block for c in self.problem.formulation.constraints)
        multipliers = ", ".join(f"{b.symbol} = {self._shown(self.values[b.name])}" for b in prices)
        lines = [figures, *[multipliers] * bool(multipliers)]
        abridged = [ABRIDGED] * ("≈" in figures + multipliers)
        return [self.problem.title, *lines, *abridged, *self.notes, PROVED]


def model_at(
    problem: Problem,
    z: np.ndarray,
    report: OptimalityReport,
    stats: SolverStats,
    form: str,
    *,
    centre: bool,
) -> ProblemModel:
    """The model for z = (x, λ, ν). `centre` moves an offset to the middle of its interval."""
    z, report, intervals = with_intervals(problem, z, report, centre)
    with np.errstate(all="ignore"):  # an answer that failed may hold NaN
        values = values_of(problem, problem.unknowns(z), exact=False) | intervals
    report = replace(report, title=problem.title)
    return ProblemModel(
        problem=problem, values=values, report=report, z=frozen(z), form=form, **stats_of(stats)
    )


def values_of(problem: Problem, unknowns: Mapping[str, Any], exact: bool) -> dict[str, Any]:
    """The unknowns with all that follows from them. w may be missing: K then does its work."""
    values, weights, points = dict(unknowns), problem.weights, problem.points
    for name, result in problem.results.items():
        if not isinstance(result, Expression | Objective):
            values[name] = result(values)
            continue
        if weights and weights.name not in unknowns:
            result = result.substitute(weights, problem.derivation.recovery[weights.name])
        values[name] = result.value(values, exact)
    if weights and points:
        beta = values["beta"] = problem.coefficients.value(values, exact)
        values["support"] = np.flatnonzero(abs(beta) > (0 if exact else _NOISE * abs(beta).max()))
        if weights.name not in unknowns or not points.explicit:
            values[weights.name] = None
    for name, value in values.items():
        if isinstance(value, np.ndarray):
            values[name] = tuple(value.tolist()) if exact else frozen(value + 0)
    return values


def _written(value: Any) -> Any:
    if isinstance(value, tuple):
        return [*map(_written, value)]
    return in_full(value) if isinstance(value, Fraction) else to_json(value)
