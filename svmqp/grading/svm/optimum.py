"""All the optima of an SVM: w is unique, b runs over an interval, and α over a polytope."""

from dataclasses import replace
from functools import cached_property, lru_cache

import numpy as np
import scipy.sparse as sp

from svmqp.grading.optima import Optima, part
from svmqp.grading.svm.answer import Answer
from svmqp.grading.svm.nearby import nearby_optimum
from svmqp.kernels.spaces import FeatureSpace
from svmqp.solving.fit import fit
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.degeneracy import MAX_EXPLAINED_POINTS, OptimalAlphas, has_boundary, on_margin
from svmqp.svm.problem import SVM, space_of

# Up to this many points, even an answer that meets its conditions is compared with the optimum.
_FEW_POINTS = 60


class Reference:
    """The optimum, sought from `start` on first use. That may raise what `fit` raises."""

    def __init__(self, start: Candidate) -> None:
        self.start, self.svm = start, start.svm

    @cached_property
    def optimum(self) -> Candidate:
        """One optimum, checked."""
        start = self.start
        if not np.isfinite([start.primal_objective, start.dual_objective]).all():
            start = replace(start, alpha=np.zeros(len(start.yf)), yf=np.zeros(len(start.yf)))
        candidate = nearby_optimum(start)
        if judge(candidate, 1e-9):
            return candidate
        return fit(self.svm, "ipm" if self._explicit and len(start.yf) > 2000 else "smo").candidate

    def distance(self, answer: Answer, candidate: Candidate) -> float:
        """How far an answer on few points is from every optimum, in f and in the parts given.

        α counts only where w is explicit: a nearly singular K leaves α all but undetermined.
        """
        if len(self.svm.y) > _FEW_POINTS:
            return 0.0
        given = {
            name: v for name, v in answer.values().items() if name != "alpha" or self._explicit
        }
        return self.optima.distance(given | {"yf": candidate.yf})

    @cached_property
    def optima(self) -> Optima:
        """The first entry of v moves b, and the others move α."""
        optimum, svm, m = self.optimum, self.svm, len(self.svm.y)
        low, high = optimum.b_interval
        alpha, unit = optimum.alpha, np.minimum(svm.C, optimum.alpha.max())
        moves = sp.csr_array((m, 0))
        if on_margin(optimum).sum() <= MAX_EXPLAINED_POINTS:
            polytope = OptimalAlphas(optimum)
            size = alpha[polytope.points].max(initial=0) or unit.min()
            moves = size * sp.eye_array(m, format="csr")[polytope.points].T @ polytope.moves
        count = 1 + moves.shape[1]
        shift = sp.csr_array(np.eye(1, count) * (low < high))
        moves = sp.hstack([sp.csr_array((m, 1)), moves], format="csr")
        lift = sp.csr_array(svm.y[:, None]) @ shift
        parts = {
            "b": part(optimum.b, 1.0, shift),
            "alpha": part(alpha, unit, moves),
            "xi": part(optimum.xi, 1.0, -sp.diags_array(optimum.at_bound * 1.0) @ lift),
            "yf": part(optimum.yf, 1.0, lift),
            "objective": part(optimum.primal_objective, 0.0, count),
        }
        if has_boundary(optimum):
            parts["margin"] = part(optimum.squared_norm**-0.5, 0.0, count)
        if isinstance(space := space_of(svm), FeatureSpace):
            spread = abs(space.centred).max(axis=0)
            parts["w"] = part(optimum.w, 1 / np.where(spread > 0, spread, np.inf), count)
        free = np.flatnonzero(np.diff(moves.indptr))
        capped = free[np.isfinite(svm.C[free])]
        shares = sp.diags_array(1 / unit) @ moves
        room = [
            [high - optimum.b, optimum.b - low],
            (alpha / unit)[free],
            ((svm.C - alpha) / unit)[capped],
        ]
        F = sp.vstack([shift, -shift, -shares[free], shares[capped]], format="csr")
        return Optima(parts, sp.csr_array((0, count)), F, np.concatenate(room).clip(min=0))

    @property
    def _explicit(self) -> bool:
        return isinstance(space_of(self.svm), FeatureSpace)


def reference_for(svm: SVM, near: Candidate | None = None) -> Reference:
    """The reference, which on many points is sought from a candidate that is `near` it."""
    if len(svm.y) <= _FEW_POINTS:
        return _kept(svm)
    return Reference(near or evaluate(svm, np.zeros(len(svm.y))))


@lru_cache(maxsize=16)  # a class hands in many answers to one problem
def _kept(svm: SVM) -> Reference:
    return Reference(evaluate(svm, np.zeros(len(svm.y))))
