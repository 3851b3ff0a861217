"""What came of a problem: a checked model, one of SMO's iterates, or the reason for neither."""

import time
from dataclasses import dataclass

import numpy as np

from svmqp.backends.smo import resume_smo
from svmqp.errors import InputError
from svmqp.playground.controls import WARM_BACKEND, Controls
from svmqp.playground.points import BoardPoints
from svmqp.solving.fit import fit
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.history import PairUpdate
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, soft_margin
from svmqp.tolerances import DEFAULT_TOL
from svmqp.train import smo_steps

# The α of every step is kept, so that Back can return to it.
MAX_STEPS = 10_000


@dataclass(frozen=True, kw_only=True)
class SMOPosition:
    """SMO after `number` updates, of which `update` is the latest."""

    number: int
    update: PairUpdate | None
    is_last: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class SVMResult:
    """Either `model` or `error` is set. `svm` is None where the points pose no problem.

    `keys` name the points that the model's α belong to, and `warm` says that it was found from the
    answer before it.
    """

    svm: SVM | None = None
    model: Model | None = None
    error: Exception | None = None
    step: SMOPosition | None = None
    keys: tuple[str, ...] = ()
    warm: bool = False

    def roles(self) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the model's support vectors, and of those at C."""
        assert self.model is not None
        candidate = self.model.candidate
        if self.step:  # SMO's zeros and bounds are exact, however far it is from the optimum
            return candidate.alpha > 0, candidate.alpha == candidate.svm.C
        return candidate.support, candidate.at_bound


def pose(points: BoardPoints, controls: Controls) -> SVM:
    """The problem on the board."""
    if len(points.y) == 0:
        raise InputError("There are no points yet. Click in the picture to add some of each class.")
    if np.ptp(points.y) == 0:
        raise InputError(
            "There is only one class, and an SVM separates two. Add a point of the other class."
        )
    C, positive = np.inf if controls.hard else controls.C, points.classes.tolist()[1]
    return soft_margin(points.X, points.labels, C, kernel=controls.kernel, positive=positive)


def solved(
    svm: SVM, keys: tuple[str, ...], backend: str, time_limit: float, last: SVMResult
) -> SVMResult:
    """The checked model. SMO starts from its last answer, if that was to much the same problem."""
    deadline, before = time.perf_counter() + time_limit, last.model
    if (
        before is not None
        and backend == before.backend == WARM_BACKEND
        and (type(svm.kernel), svm.is_hard) == (type(before.svm.kernel), before.svm.is_hard)
        and not set(keys).isdisjoint(last.keys)
    ):
        alphas = dict(zip(last.keys, before.alpha.tolist(), strict=True))
        start = np.array([alphas.get(key, 0.0) for key in keys])
        # Only the full fit makes w = 0 exactly, which decides whether a boundary is drawn.
        if (model := resume_smo(svm, start, time_limit / 2)) and np.ptp(model.yf * svm.y) > 1e-6:
            return SVMResult(svm=svm, model=model, keys=keys, warm=True)
        time_limit = max(deadline - time.perf_counter(), time_limit / 2)
    return SVMResult(svm=svm, model=fit(svm, backend, time_limit=time_limit), keys=keys)


class SMOStepper:
    """Walks forwards and back through SMO's updates, and computes each one once."""

    def __init__(self, svm: SVM, time_limit: float) -> None:
        self.svm, self.time_limit, self.number = svm, time_limit, 0
        self._source = smo_steps(svm, max_steps=MAX_STEPS)
        self._updates: list[PairUpdate] = []

    def advance(self, by: int) -> SVMResult:
        """The iterate `by` updates later, or as far on as the time limit allows.

        The walk ends at the first iterate that passes every check.
        """
        deadline, target = time.perf_counter() + self.time_limit, max(self.number + by, 0)
        self.number = min(self.number, target)
        while self.number < target and not self._is_last():
            self.number += 1
            if time.perf_counter() > deadline:
                break
        update = self._updates[self.number - 1] if self.number else None
        step = SMOPosition(number=self.number, update=update, is_last=self._is_last())
        return SVMResult(svm=self.svm, model=self._model(), step=step)

    def _is_last(self) -> bool:
        # One update ahead is enough to know.
        if len(self._updates) == self.number and (ahead := next(self._source, None)):
            self._updates.append(ahead)
        if len(self._updates) == self.number:
            return True
        if self.number == 0:
            return False
        # A wide gap fails the checks, and costs nothing to see.
        update = self._updates[self.number - 1]
        near = update.primal_objective <= (1 + 10 * DEFAULT_TOL) * update.dual_objective
        return near and self._model().report.passed

    def _model(self) -> Model:
        alpha = self._updates[self.number - 1].alpha if self.number else np.zeros(len(self.svm.y))
        assert alpha is not None
        return model_at(self.svm, alpha, self.number)


def model_at(svm: SVM, alpha: np.ndarray, iterations: int = 0) -> Model:
    """The classifier that belongs to α, with its checks."""
    report = judge(evaluate(svm, alpha), DEFAULT_TOL)
    return Model(
        report=report, form="dual", backend="smo", status="stepping", iterations=iterations
    )
