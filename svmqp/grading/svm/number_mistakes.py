"""The known mistakes in (w, b, ξ, α). One is named only if undoing it makes the answer right."""

from dataclasses import replace
from functools import cached_property
from typing import Protocol

import numpy as np

from svmqp.arrays import frozen
from svmqp.grading.hints import HINTS
from svmqp.grading.rounding import GAIN, is_far
from svmqp.grading.svm.answer import SVMAnswer, feature_listing
from svmqp.grading.svm.multipliers import assess, implied_price, line_of
from svmqp.kernels import Polynomial
from svmqp.svm.candidate import Candidate
from svmqp.svm.conditions import SVMReport
from svmqp.svm.degeneracy import has_boundary
from svmqp.svm.problem import SVM
from svmqp.tolerances import MISPLACED, NARROWER, NEARLY, THREE_DIGITS, UNIT_LENGTH

_SOFT = (
    "This is the optimum of a soft margin. A hard margin lets no point inside it, and puts no "
    "upper bound on α."
)


class KnowsOptimum(Protocol):
    """What a diagnosis needs of the SVM's answer key."""

    @property
    def optimum(self) -> Candidate:
        """One optimum."""

    def distance_of(self, answer: SVMAnswer) -> float:
        """How far the answer is from every optimum."""


def number_mistakes(
    answer: SVMAnswer, report: SVMReport, key: KnowsOptimum, tol: float
) -> dict[str, str]:
    """A hint for each mistake that explains a failing report, by name."""
    return {
        name: _hint(name, report.candidate.svm)
        for name in SVMDiagnosis(answer, report, key, tol).mistakes()
    }


def _hint(name: str, svm: SVM) -> str:
    if name == "feature_order":
        return f"{HINTS[name]} Here their order is {feature_listing(svm)}."
    return _SOFT if svm.is_hard and name == "other_C" else HINTS[name]


class SVMDiagnosis:
    """A failing answer, and a test for each mistake."""

    def __init__(self, answer: SVMAnswer, report: SVMReport, key: KnowsOptimum, tol: float) -> None:
        self.answer, self.report, self.svm = answer, report, report.candidate.svm
        self.key, self.optimum = key, key.optimum
        self.tol, self.line = tol, line_of(self.svm, answer)

    def mistakes(self) -> list[str]:
        """The first explanation that holds. Signed α may come with one other mistake."""
        if (unsigned := self._without_signs()) is not None:
            if self._mended(unsigned):
                return ["signed_alpha"]
            report = assess(self.svm, unsigned, self.tol)
            others = SVMDiagnosis(unsigned, report, self.key, self.tol).mistakes()
            return ["signed_alpha", *others] if others else []
        tests = {
            "sign_of_b": self._sign_of_b,
            "feature_order": self._feature_order,
            "w_and_b_negated": self._negated,
            "w_normalised": lambda: (
                abs(self.line.squared_norm - 1) < UNIT_LENGTH and self._wrong_scale
            ),
            "b_averaged_over_bound": self._b_averaged_over_bound,
            "b_from_free_only": self._b_from_free_only,
            "alpha_halved": lambda: self._alpha_times(2),
            "alpha_doubled": lambda: self._alpha_times(0.5),
            "alpha_normalised": self._alpha_normalised,
            "other_C": lambda: self._other_C,
            "w_scaled": lambda: self._wrong_scale,
            "not_widest": self._not_widest,
        }
        return next(([name] for name, test in tests.items() if test()), [])

    def _mended(self, answer: SVMAnswer, svm: SVM | None = None) -> Candidate | None:
        """The repaired answer, if it is right or nearly so."""
        enough = max(self.tol, min(NEARLY, self.report.worst / GAIN))
        if svm is None and is_far(self.key.distance_of(answer), enough):
            return None
        report = assess(svm or self.svm, answer, self.tol)
        nearly = report.worst <= enough and misplacement(report.candidate) <= MISPLACED
        return report.candidate if report or nearly else None

    def _feature_order(self) -> bool:
        w = self.answer.w
        if w is None or not isinstance(self.svm.kernel, Polynomial):
            return False
        return bool(
            self._mended(replace(self.answer, w=np.sort(w)[self.optimum.w.argsort().argsort()]))
        )

    def _negated(self) -> bool:
        w, b = self.answer.w, self.answer.b
        return w is not None and bool(self._mended(replace(self.answer, w=-w, b=b and -b, xi=None)))

    def _alpha_times(self, factor: float) -> bool:
        """Whether α is right once it is scaled, and the rest is right or follows from it."""
        answer, line = self.answer, self.line
        if answer.alpha is None or not self._mended(SVMAnswer(alpha=factor * answer.alpha)):
            return False
        if not self.svm.is_hard and self._other_C:  # where all α are at C, that scales them too
            return False
        if self._mended(replace(answer, alpha=factor * answer.alpha)):
            return True
        if line.distance > NEARLY * np.sqrt(line.squared_norm):
            return False
        offsets = (line.b + self.svm.y * (1 - line.yf))[answer.alpha > 0]  # y − w·x
        return answer.b is None or offsets.min() - NEARLY <= line.b <= offsets.max() + NEARLY

    def _alpha_normalised(self) -> bool:
        alpha = self.answer.alpha
        if alpha is None or abs(alpha.sum() - 2) > 4 * NEARLY:
            return False
        factor = self.optimum.alpha.sum() / alpha.sum()
        return abs(factor - 1) > 4 * NEARLY and self._alpha_times(factor)

    def _without_signs(self) -> SVMAnswer | None:
        alpha = self.answer.alpha
        if alpha is None or alpha.min() >= -NEARLY * alpha.max():
            return None
        agrees = (alpha * self.svm.y)[abs(alpha) > NEARLY * abs(alpha).max()] > 0
        return replace(self.answer, alpha=abs(alpha)) if agrees.all() or not agrees.any() else None

    def _sign_of_b(self) -> bool:
        b = self.answer.b
        return b is not None and bool(self._mended(replace(self.answer, b=-b, xi=None)))

    @cached_property
    def _wrong_scale(self) -> bool:
        w, b = self.answer.w, self.answer.b
        if w is None or not (0 < self.line.squared_norm < np.inf and has_boundary(self.optimum)):
            return False
        right = self.optimum.w
        scale = float(w @ right) / self.line.squared_norm  # this multiple of w is nearest to it
        if not (abs(scale - 1) > NEARLY and scale > 0):
            return False
        if (error := np.linalg.norm(scale * w - right) / np.linalg.norm(right)) > MISPLACED:
            return False
        # Those who divide w by its length do not always divide b.
        unit_length = abs(self.line.squared_norm - 1) < UNIT_LENGTH
        offsets = [None] if b is None else [scale * b, b] if unit_length else [scale * b]
        repairs, best = [(scale * w, b) for b in offsets], self.optimum.b
        is_near = any(b is None or abs(b - best) <= NEARLY * (1 + abs(best)) for b in offsets)
        if is_near and error <= THREE_DIGITS:  # a large C would magnify what was only rounded
            repairs.append((right, best))
        return any(self._mended(replace(self.answer, w=w, b=b, xi=None)) for w, b in repairs)

    @cached_property
    def _but_for_b(self) -> Candidate | None:
        """The answer with the best b in place of its own, if that is all it takes."""
        if self.answer.b is None or self.svm.is_hard:
            return None
        return self._mended(replace(self.answer, b=None, xi=None))

    def _b_averaged_over_bound(self) -> bool:
        if (right := self._but_for_b) is None or not right.at_bound.any():
            return False
        t = right.b + self.svm.y * (1 - right.yf)
        return any(self._b_is(t[among].mean(), right) for among in (right.support, right.at_bound))

    def _b_from_free_only(self) -> bool:
        if (right := self._but_for_b) is None or not (right.at_bound.any() and right.free.any()):
            return False
        svm, free = self.svm, np.flatnonzero(right.free)
        values = svm.kernel.block(svm.X[free], svm.X, free) @ (right.alpha * svm.y)[free]
        return self._b_is(np.mean(svm.y[free] - values), right)

    def _b_is(self, wrong: float, right: Candidate) -> bool:
        return bool(abs(self.line.b - wrong) <= abs(wrong - right.b) / GAIN)

    @cached_property
    def _other_C(self) -> bool:
        svm, alpha = self.svm, self.answer.alpha
        prices = np.ones(len(svm.y)) if svm.is_hard else svm.C
        if alpha is not None:
            factors = [(alpha / prices).max()]
        elif self.line.yf.min() > 1 - NEARLY:
            factors = [] if svm.is_hard else [np.inf]
        else:
            factors = [implied_price(self.line, prices) or 0.0]
        return any(
            factor > 0
            and (svm.is_hard or abs(factor - 1) > NEARLY)
            and self._mended(self.answer, replace(svm, C=frozen(factor * prices)))
            for factor in factors
        )

    def _not_widest(self) -> bool:
        if self.answer.w is None or not self.line.yf.min() > 0:
            return False
        # With a soft margin, width is the aim only where the optimum uses no slack.
        if self.optimum.xi.any():
            return False
        return bool(_margin(self.line) < (1 - NARROWER) * _margin(self.optimum))


def misplacement(line: Candidate) -> float:
    """The worst violation of α > 0 ⇒ yf ≤ 1 and α < C ⇒ yf ≥ 1."""
    alpha, C = line.alpha, line.svm.C
    noise = NEARLY * np.minimum(C, alpha.max())
    return float(np.max([(line.yf - 1) * (alpha > noise), (1 - line.yf) * (alpha < C - noise)]))


def _margin(line: Candidate) -> float:
    return line.yf.min() / np.sqrt(line.squared_norm)
