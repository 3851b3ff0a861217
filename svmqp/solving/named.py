"""Fitting a named problem: either form is solved, and the answer is checked on the primal."""

import time
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from svmqp.backends.attempts import OUT_OF_TIME, Settings, certified
from svmqp.errors import InfeasibleError, SolverError, UnboundedError
from svmqp.language.duality import Derivation, derive_dual
from svmqp.language.expressions import Objective, Square, variable
from svmqp.language.formulation import Formulation, rows
from svmqp.language.symbols import Coefficient
from svmqp.problems.answer import ProblemModel, model_at
from svmqp.problems.offsets import NOT_UNIQUE
from svmqp.problems.problem import Problem
from svmqp.qp.certificates import raise_if_unsolvable
from svmqp.qp.kkt import check_kkt
from svmqp.qp.problem import ReducedDual, dual_of
from svmqp.solving.certify_qp import Certification, in_section
from svmqp.solving.solve import solve

_ADVICE = "Try scaling the data, the other form, or another back-end"


class ProblemCertification(Certification[ProblemModel]):
    """The certification of a named problem."""


def fit_problem(problem: Problem, form: str, options: Mapping[str, Any]) -> ProblemModel:
    """Solve equivalent QPs of one form until an answer passes. `options` are those of `solve`."""
    settings = Settings(options["solver_tol"], options["time_limit"])
    primal, deadline = problem.primal(), time.perf_counter() + settings.time_limit
    found, failure = [], SolverError(_ADVICE)
    for qp in (primal,) if form == "primal" else _duals(problem):
        left = max(deadline - time.perf_counter(), 1e-3)
        try:
            solution = solve(qp, **{**options, "strict": False, "time_limit": left})
        except SolverError as error:
            failure = error
            continue
        except (InfeasibleError, UnboundedError) as error:
            if qp is primal:
                raise
            raise_if_unsolvable(primal, max(left, 1.0))  # a verdict must be about the primal
            failure = SolverError(f"The dual was not solved. {_ADVICE}. ({error})")
            continue
        parts: tuple[np.ndarray, ...] = (solution.x, solution.lam, solution.nu)
        report = solution.report
        if isinstance(qp, ReducedDual):
            with np.errstate(all="ignore"):
                parts = qp.to_primal(*parts)
            report = check_kkt(primal, *parts, tol=options["tol"])
        found.append((np.concatenate(parts), report, solution))
        if report.passed or time.perf_counter() > deadline:
            break
    if not found:
        raise failure
    z, report, solution = min(found, key=lambda each: each[1].worst)
    model = model_at(problem, z, report, solution, form, centre=options["polish"])
    advice = OUT_OF_TIME if time.perf_counter() > deadline else _ADVICE
    return certified(model, model, options["strict"], advice)


def certify_problem(problem: Problem, options: Mapping[str, Any]) -> ProblemCertification:
    """Fit both forms with these options of `solve`, and check one against the other."""
    primal, dual = (fit_problem(problem, form, options) for form in ("primal", "dual"))
    qp = problem.primal()
    (x, _, _), (_, lam, nu) = qp.sparse.split(primal.z), qp.sparse.split(dual.z)
    across = check_kkt(qp, x, lam, nu, tol=options["tol"])
    unique = (
        remark for remark in dual.report.remarks if not (primal.report and NOT_UNIQUE in remark)
    )
    return ProblemCertification(
        title=f"{problem.title}, on {primal.backend}",
        checks=(
            *in_section(primal.report, "primal.", "The primal solve"),
            *in_section(dual.report, "dual.", "The dual solve"),
            *in_section(across, "", "The primal's variables against the dual's multipliers"),
        ),
        remarks=tuple(dict.fromkeys((*primal.report.remarks, *unique))),
        primal_objective=across.primal_objective,
        dual_objective=across.dual_objective,
        primal=primal,
        dual=dual,
    )


def _duals(problem: Problem) -> Iterator[ReducedDual]:
    """The textbook dual where it has K. Then one without Q, which squares the condition number."""
    if problem.points is not None and not problem.points.explicit:
        yield dual_of(problem.primal(), _with_one_K(problem))
    yield dual_of(problem.primal(), derive_dual(problem.formulation, substitute=False))


def _with_one_K(problem: Problem) -> Derivation:
    """The textbook dual. A β of several blocks, as α − α* is, becomes a variable of its own."""
    derivation, points = problem.derivation, problem.points
    if points is None or problem.weights is None or len(problem.coefficients.terms) == 1:
        return derivation
    dual, beta = derivation.dual, variable("beta", len(points))
    w = beta.after(Coefficient.of(points.features.symbol).T, problem.weights.size)
    # Rule 1 gave w = −W⁻¹q and the square ½qᵀW⁻¹q, which is ½wᵀWw.
    squares = tuple(
        Square(w, W.inverse())
        if points.features.symbol in inside.terms[0][0].symbols()
        else Square(inside, W)
        for inside, W in dual.objective.squares
    )
    defined = rows("β{} defined", beta.equals(problem.coefficients), "price of β")
    lifted = Formulation(
        Objective(squares, dual.objective.linear),
        (*dual.variables, beta.block),
        (*dual.constraints, defined),
    )
    return replace(derivation, dual=lifted)
