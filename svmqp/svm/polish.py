"""Polishing an SVM: from a solver's guess of the three cases of α to their exact solution.

Given which α are 0, free and at C, the KKT conditions are linear equations. Solve them, move the
points whose case turns out wrong, and solve again.

For active-set methods on the SVM, see Scheinberg (2006), "An efficient implementation of an active
set method for SVMs".
"""

import time
from dataclasses import replace

import numpy as np

from svmqp.arrays import frozen
from svmqp.kernels.spaces import FeatureSpace, Space
from svmqp.linalg import EPS
from svmqp.svm.candidate import Candidate, best_offsets, evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.faces import Face, face_of
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM
from svmqp.tolerances import LAST_BITS, SHORT_SUM, STEP_ROUNDING, TIE

# Moving all wrong points at once usually ends in a few rounds, but it can cycle.
BOLD_ROUNDS = 12


def polished(raw: Model, space: Space, tol: float, deadline: float = np.inf) -> Model:
    """The polished model if it checks better, and otherwise `raw` with a note."""
    # The active-set method can need many rounds, which an answer that passes does not deserve.
    patience = (5 if raw.report.passed else 30) + 10 * raw.seconds
    deadline = min(deadline, time.perf_counter() + patience)
    report = judge(polish(raw.candidate, space, tol, deadline), tol)
    # Between two answers that are exact to rounding, the one with exact zeros is the better.
    rounding = min(16 * report.candidate.rounding.max(), tol)
    if (
        report.worst <= max(raw.report.worst, rounding) < np.inf
        or report.passed > raw.report.passed
    ):
        return raw._improved(report)
    remark = "Polishing did not improve the solver's answer, so it is shown as it came."
    return replace(raw, report=raw.report.with_remarks(remark))


def polish(raw: Candidate, space: Space, tol: float, deadline: float = np.inf) -> Candidate:
    """The best that the active-set method reaches from `raw`. It still has to be checked."""
    svm = raw.svm
    start = np.where(raw.at_bound, svm.C, np.where(raw.support, raw.alpha, 0.0))
    for bold, rounds in ((True, BOLD_ROUNDS), (False, 100 + 4 * len(start))):
        state = ActiveSet(svm, space, start, tol, bold=bold)
        if state.run(rounds, deadline):
            break
    return state.candidate()


def without_stray_slack(candidate: Candidate) -> Candidate:
    """ξ set to exactly 0 wherever α < C. If that was more than rounding, the check will fail."""
    return replace(
        candidate, xi=frozen(np.where(candidate.alpha == candidate.svm.C, candidate.xi, 0))
    )


class ActiveSet:
    """α with its free set. Unless `bold`, one point moves in each round and W never falls."""

    def __init__(self, svm: SVM, space: Space, alpha: np.ndarray, tol: float, bold: bool) -> None:
        self.svm, self.space, self.tol, self.bold = svm, space, tol, bold
        self.y, self.C, self.alpha = svm.y, svm.C, alpha.copy()
        self.free = (alpha > 0) & (alpha < svm.C)
        self.w: np.ndarray | None = None
        self._rounded_once = np.zeros(len(alpha), dtype=bool)

    def run(self, rounds: int, deadline: float) -> bool:
        """Whether every point is in its right case after at most this many rounds."""
        for _ in range(rounds):
            try:
                if self._round():
                    return True
            except _Unbounded:
                return False
            if time.perf_counter() > deadline:
                break
        return False

    def candidate(self) -> Candidate:
        """The present α, evaluated, with exact zeros in w and ξ."""
        w = self.w
        if w is not None and isinstance(self.space, FeatureSpace):
            noise = abs(w) <= LAST_BITS * self.space.combination_terms(self.alpha)
            harmless = noise.copy()
            harmless[noise] = abs(w[noise] * self.space.centred[:, noise]).max(axis=0) <= SHORT_SUM
            one_margin = len(set(self.y[self.free])) < 2
            w = np.where(harmless | (noise.all() and one_margin), 0.0, w)
        return without_stray_slack(evaluate(self.svm, self.alpha, w))

    def _round(self) -> bool:
        self.w = None
        if not self.free.any():
            self._free_one_if_unbalanced()
        face, beta = None, self.alpha * self.y
        if self.free.any():
            points = np.flatnonzero(self.free)
            room = np.minimum(self.alpha, self.C - self.alpha)[points]
            face = face_of(self.space, points[np.argsort(-room)])
            beta, w = face.solve(beta, self.y)
            if not self._advance(beta * self.y - self.alpha, 1.0):
                return False
        else:
            w = self.space.combine(beta)
        self.w = w

        values, terms = self.space.values(w)
        t = self.y - values
        b = t[face.anchor] if face else np.mean(best_offsets(t, self.y, self.C))
        slack = self.y * (b - t)  # yf − 1
        rounding = EPS * (terms + abs(b))
        if face:
            rounding += rounding[face.anchor]
        noise = np.clip(self.tol / 8, rounding / 2, 8 * rounding)
        if face and self._drop_inconsistent(face, slack, noise):
            return False
        violation = np.where(self.free, 0, np.where(self.alpha == 0, -slack, slack) - noise)
        if violation.max() > 0:
            self.free[violation > 0 if self.bold else violation.argmax()] = True
            return False
        return not self._round_to_bounds()

    def _advance(self, change: np.ndarray, length: float) -> bool:
        """Move α by length·change, as far as its box allows. Returns whether it got there."""
        moving = np.flatnonzero(abs(change) > SHORT_SUM * self.alpha.max() / length)
        bounds = np.where(change[moving] > 0, self.C[moving], 0.0)
        limits = (bounds - self.alpha[moving]) / change[moving]
        reach = limits.min(initial=length)
        if np.isinf(reach):
            raise _Unbounded
        all_at_once = self.bold and length == 1
        stopped = limits < length if all_at_once else (limits == reach) & (limits < length)
        self.alpha = np.clip(self.alpha + (length if all_at_once else reach) * change, 0, self.C)
        self.alpha[moving[stopped]] = bounds[stopped]
        self.free[moving[stopped]] = False
        return not stopped.any()

    def _drop_inconsistent(self, face: Face, slack: np.ndarray, noise: np.ndarray) -> bool:
        """A dependent point off its margin gives a line on which W rises. Follow it to a bound."""
        excess = abs(slack[face.dependent]) - noise[face.dependent]
        if excess.max(initial=0) <= 0:
            return False
        worst = excess.argmax(keepdims=True)
        point = face.dependent[worst]
        change = np.zeros(len(slack))
        change[np.append(face.anchor, face.basis)] = face.null_directions(worst)[:, 0]
        change[abs(change) < STEP_ROUNDING] = 0
        change[point] = 1
        self._advance(-np.sign(slack[point]) * self.y[point] * self.y * change, np.inf)
        self.w = None
        return True

    def _free_one_if_unbalanced(self) -> None:
        beta = self.alpha * self.y
        if abs(beta.sum()) > LAST_BITS * self.alpha.sum():
            # Of the points that can restore Σαy = 0, the one that raises W most.
            towards = -np.sign(beta.sum())
            can_move = np.where(self.y == towards, self.alpha < self.C, self.alpha > 0)
            t = self.y - self.space.values(self.space.combine(beta))[0]
            self.free[np.where(can_move, towards * t, -np.inf).argmax()] = True

    def _round_to_bounds(self) -> bool:
        """Put each α that is within rounding of a bound on it. A wrong guess is undone later."""
        gap = np.minimum(self.alpha, self.C - self.alpha)
        near = self.free & ~self._rounded_once & (gap <= TIE * self.alpha.max())
        self.alpha[near] = np.where(self.alpha > self.C / 2, self.C, 0.0)[near]
        self.free &= ~near
        self._rounded_once |= near
        return bool(near.any())


class _Unbounded(Exception):
    """W rises for ever along a line, as it does where a hard margin does not exist."""
