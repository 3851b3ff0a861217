"""What came of a problem: a checked model, one of SMO's iterates, or the reason for neither."""

from dataclasses import dataclass

import numpy as np

from svmqp.errors import InputError
from svmqp.playground.controls import Controls
from svmqp.playground.points import Points
from svmqp.qp.report import DEFAULT_TOL
from svmqp.svm.candidate import evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.history import PairUpdate
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, soft_margin
from svmqp.train import smo_steps


@dataclass(frozen=True, kw_only=True)
class Step:
    """SMO after `number` updates, of which `update` is the latest."""

    number: int
    update: PairUpdate | None
    is_last: bool


@dataclass(frozen=True, kw_only=True, eq=False)
class Outcome:
    """Either `model` or `error` is set. `svm` is None where the points pose no problem."""

    svm: SVM | None
    model: Model | None = None
    error: Exception | None = None
    step: Step | None = None

    def roles(self) -> tuple[np.ndarray, np.ndarray]:
        """Masks of the model's support vectors, and of those at C."""
        assert self.model is not None
        candidate = self.model.report.candidate
        if self.step:  # SMO's zeros and bounds are exact, however far it is from the optimum
            return candidate.alpha > 0, candidate.alpha == candidate.svm.C
        return candidate.support, candidate.at_bound


def pose(points: Points, controls: Controls) -> SVM:
    """The problem on the board."""
    if len(points.y) == 0:
        raise InputError("There are no points yet. Click in the picture to add some of each class.")
    if np.ptp(points.y) == 0:
        raise InputError(
            "There is only one class, and an SVM separates two. Add a point of the other class."
        )
    C, positive = np.inf if controls.hard else controls.C, points.classes.tolist()[1]
    return soft_margin(points.X, points.labels, C, kernel=controls.kernel, positive=positive)


class Stepper:
    """Walks forwards and back through SMO's updates, and computes each one once."""

    def __init__(self, svm: SVM) -> None:
        self.svm, self.number = svm, 0
        self._source = smo_steps(svm)
        self._updates: list[PairUpdate] = []

    def advance(self, by: int) -> Outcome:
        """The iterate `by` updates later. The walk ends at the first that passes every check."""
        self.number = max(self.number + min(by, 0), 0)
        outcome = self._present()
        for _ in range(by):
            if outcome.step and outcome.step.is_last:
                break
            self.number += 1
            outcome = self._present()
        return outcome

    def _present(self) -> Outcome:
        # One update ahead is enough to know whether this is the last.
        if len(self._updates) == self.number and (ahead := next(self._source, None)):
            self._updates.append(ahead)
        update = self._updates[self.number - 1] if self.number else None
        alpha = np.zeros(len(self.svm.y)) if update is None else update.alpha
        assert alpha is not None
        report = judge(evaluate(self.svm, alpha), DEFAULT_TOL)
        model = Model(
            report=report, form="dual", backend="smo", status="stepping", iterations=self.number
        )
        is_last = report.passed or len(self._updates) == self.number
        step = Step(number=self.number, update=update, is_last=is_last)
        return Outcome(svm=self.svm, model=model, step=step)
