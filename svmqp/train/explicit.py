"""Fitting through an explicit QP and a general solver."""

from dataclasses import asdict

import numpy as np

from svmqp.backends.attempts import Attempts
from svmqp.qp.matrices import is_near_solution
from svmqp.svm.conditioning import Conditioner
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.polish import polished
from svmqp.svm.problem import SVM
from svmqp.svm.separability import require_separable
from svmqp.svm.spaces import FeatureSpace
from svmqp.train.options import FitOptions

MAX_ATTEMPTS = 6


def fit_explicit(svm: SVM, options: FitOptions, attempts: Attempts[Model]) -> None:
    """Offer models to `attempts` until one passes.

    A solver does best when α is near 1, and the size of α is known only afterwards. So a failed
    attempt is followed by an equivalent QP in other units, on the same back-end.
    """
    form, tol = options.form, options.tol
    conditioner = Conditioner(svm, form, attempts.backend.needs_even_columns)
    unit, factored = conditioner.first_unit, isinstance(conditioner.space, FeatureSpace)
    tried: set[tuple[float, bool]] = set()
    while len(tried) < MAX_ATTEMPTS and (unit, factored or form == "primal") not in tried:
        tried.add((unit, factored or form == "primal"))
        posed = conditioner.pose(unit, factored)
        claim, largest = attempts.ask(posed.qp), 0.0
        if claim.z is not None:
            with np.errstate(all="ignore"):  # NaN fails its checks
                report = judge(posed.recover(claim.z), tol)
            if len(tried) > 1:
                report = report.with_remarks(
                    f"The back-end's first answer failed its check, so it solved the same {form} "
                    "again in other units."
                )
            model = Model(report=report, form=form, **asdict(attempts.stats))
            if is_near_solution(posed.qp.sparse, claim.z):
                largest = model.alpha.max()
                held_back = np.any((posed.C < svm.C / 2) & (model.alpha > posed.C / 2))
                if options.polish and not held_back:
                    model = polished(model, conditioner.space, tol, attempts.deadline)
            attempts.offer(model)
        if svm.is_hard and len(tried) == 1 and not attempts.succeeded:
            require_separable(svm)
        if attempts.finished:
            return
        unit, factored = min(largest if largest > 10 * unit else 1e3 * unit, svm.C.max()), True
