"""Solving the two-class problems of an estimator, and keeping only what it needs of each."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import count
from threading import Event

import numpy as np

from svmqp.arrays import frozen
from svmqp.backends.attempts import Method, Settings, certified
from svmqp.backends.options import FitOptions
from svmqp.backends.registry import SMO
from svmqp.backends.smo import fit_smo
from svmqp.backends.smo.budget import cache_bytes
from svmqp.backends.smo.gram import Gram
from svmqp.display.progress import progress
from svmqp.display.text import number
from svmqp.errors import InfeasibleError, NotConvexError, SolverError
from svmqp.estimator.multiclass import SharedKernel, TwoClassProblem
from svmqp.kernels import Kernel, Precomputed
from svmqp.kernels.given import Tabulated
from svmqp.kernels.mercer import gram_matrix, precision_remarks
from svmqp.kernels.threads import serial_blas, spread
from svmqp.qp.report import OptimalityReport
from svmqp.solving.fit import fit
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM

# Up to this many points, a kernel that needs a test of convexity is computed whole, for all pairs.
MAX_WHOLE_POINTS = 5000

# A larger problem keeps all cores busy by itself. Smaller ones are solved side by side.
MAX_SIDE_BY_SIDE = 3000


@dataclass(frozen=True, kw_only=True, eq=False)
class MulticlassProblem:
    """The points, the class number and the C of each, and how to solve. C = 0 leaves one out."""

    X: np.ndarray
    codes: np.ndarray
    C: np.ndarray
    kernel: Kernel
    labels: list[object]
    method: Method
    tol: float
    time_limit: float | None
    allow_indefinite: bool
    smo_options: dict[str, float]


@dataclass(frozen=True, kw_only=True, eq=False)
class TwoClassModel:
    """One solved problem, without its copy of the data. `beta` is αy on the rows `support`."""

    support: np.ndarray
    beta: np.ndarray
    w: np.ndarray | None
    b: float
    iterations: int
    report: OptimalityReport


def solve_all(whole: MulticlassProblem, problems: list[TwoClassProblem]) -> Iterator[TwoClassModel]:
    """The model of each two-class problem."""
    if len(problems) == 1:
        yield _solve(whole, problems[0], np.flatnonzero(whole.C), None)
        return
    kernel, is_small = whole.kernel, len(whole.X) <= MAX_WHOLE_POINTS
    if is_small and not kernel.is_mercer and not isinstance(kernel, Precomputed):
        tabulated = Tabulated(kernel, _is_float32=kernel._is_float32)
        whole = replace(whole, X=gram_matrix(kernel, whole.X), kernel=tabulated)
    size = cache_bytes(whole.smo_options["cache_size"])
    shared = SharedKernel(whole.kernel, whole.X, whole.codes, whole.C, size)
    with progress("SVC") as show, serial_blas():
        grams = {each: shared.gram(each) if whole.method is SMO else None for each in problems}
        numbers = count(1)

        def solve(problem: TwoClassProblem) -> TwoClassModel:
            show(f"problem {next(numbers)} of {len(problems)}")
            return _solve(whole, problem, shared.rows(problem), grams[problem])

        are_small = all(p.is_pair and len(shared.rows(p)) <= MAX_SIDE_BY_SIDE for p in problems)
        if are_small and len(problems) > 3 and kernel._threaded and all(grams.values()):
            yield from _side_by_side(solve, problems, len(whole.labels))
        else:
            yield from map(solve, problems)


def _side_by_side(
    solve: Callable[[TwoClassProblem], TwoClassModel], pairs: list[TwoClassProblem], classes: int
) -> list[TwoClassModel]:
    """Solve on all cores. Two pairs with no class in common share no cache, and may run at once.

    Each pair waits for the earlier ones of its classes. So every cache is used in the same order,
    and the answer has the same digits, whatever the number of threads.
    """
    # The pairs with the same i + j, modulo the number of classes, have no class in common.
    order = sorted(pairs, key=lambda pair: sum(pair.classes) % classes)
    done, before, models = {pair: Event() for pair in order}, {}, {}
    latest: dict[int, TwoClassProblem] = {}
    for pair in order:
        before[pair] = [done[latest[c]] for c in pair.classes if c in latest]
        latest |= dict.fromkeys(pair.classes, pair)

    def take_turn(pair: TwoClassProblem) -> None:
        try:
            for earlier in before[pair]:
                earlier.wait()
            models[pair] = solve(pair)
        finally:
            done[pair].set()

    spread(take_turn, order)
    return [models[pair] for pair in pairs]


def _solve(
    whole: MulticlassProblem, problem: TwoClassProblem, rows: np.ndarray, gram: Gram | None
) -> TwoClassModel:
    X, renumbered = whole.X, not np.array_equal(rows, np.arange(len(whole.X)))
    if renumbered:
        X = X[np.ix_(rows, rows) if isinstance(whole.kernel, Precomputed) else rows]
    ours = whole.labels[problem.positive]
    theirs = whole.labels[problem.negative[0]] if problem.is_pair else "the rest"
    name = f"{ours!r} against {repr(theirs) if problem.is_pair else theirs}"
    svm = SVM(  # the points are already checked
        X=frozen(X),
        y=frozen(np.where(whole.codes[rows] == problem.positive, 1.0, -1.0)),
        C=frozen(whole.C[rows]),
        kernel=whole.kernel,
        classes=np.array([theirs, ours], dtype=object),
        remarks=precision_remarks(whole.kernel),
    )
    try:
        model = _fit(whole, svm, gram)
    except (InfeasibleError, NotConvexError, SolverError) as error:
        if isinstance(error, NotConvexError):
            error.args = (_not_convex(whole, error),)
        if renumbered:
            error.args = (f"{name}: {error} Here point i is the row X[error.rows[i - 1]].",)
        error.__dict__["rows"] = rows
        raise
    report = model.report
    return TwoClassModel(
        support=rows[model.support],
        beta=(model.alpha * svm.y)[model.support],
        w=model.w,
        b=model.b,
        iterations=model.iterations or 0,
        report=OptimalityReport(
            title=f"{name}. {report.title}",
            checks=report.checks,
            remarks=(*svm.remarks, *report.remarks),
            primal_objective=report.primal_objective,
            dual_objective=report.dual_objective,
        ),
    )


def _not_convex(whole: MulticlassProblem, error: NotConvexError) -> str:
    """The verdict, with the remedies that an estimator has."""
    consent = "allow_indefinite=True" + ("" if whole.method is SMO else " and backend='smo'")
    return (
        f"The problem is not convex: the kernel {whole.kernel} is not positive semidefinite on "
        f"these points. Its centred Gram matrix has the eigenvalue {number(error.eigenvalue)}. "
        f"Choose another kernel, or accept a stationary point, not proven optimal, with {consent}."
    )


def _fit(whole: MulticlassProblem, svm: SVM, gram: Gram | None) -> Model:
    if gram is None:
        return fit(
            svm,
            whole.method.name,
            tol=whole.tol,
            time_limit=whole.time_limit,
            allow_indefinite=whole.allow_indefinite and whole.method is SMO,
            solver_options=whole.smo_options if whole.method is SMO else None,
        )
    settings = Settings(
        None, np.inf if whole.time_limit is None else whole.time_limit, whole.smo_options
    )
    options = FitOptions(form="dual", tol=whole.tol, polish=True, settings=settings)
    model = fit_smo(svm, options, shared=gram)
    return certified(model, model, True, "Try scaling the features, or a smaller C")
