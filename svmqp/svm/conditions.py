"""The KKT conditions and the duality gap, in the SVM's own words.

Let S be the larger size of the two objectives. Slackness and the gap are compared with S, Σαy with
Σα, the margins with 1, and α with C or with the largest α if that is less. Stationarity is compared
with its own terms; without explicit features, its effect on f is compared with 1.

The bracket needs no search. Clip α to its bounds and scale down the class with the larger sum: then
the dual objective is a lower bound. Recompute ξ from w and b: then the primal objective is an upper
bound, which for a hard margin is ½‖w‖²/(min yf)².
"""

import math
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

import numpy as np

from svmqp.display.text import Sentence
from svmqp.kernels import Linear
from svmqp.kernels.spaces import FeatureSpace
from svmqp.linalg import EPS
from svmqp.qp.report import Check, OptimalityReport, measure, precision_check, ratio, to_json
from svmqp.svm.candidate import Candidate
from svmqp.svm.degeneracy import explain
from svmqp.svm.problem import named_points, negative_curvature, space_of
from svmqp.tolerances import CANCELLATION, LEAST_SLACKNESS_SCALE, UNDERFLOW


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class SVMReport(OptimalityReport):
    """A report on (w, b, ξ, α). If it passed, its notes explain what is degenerate."""

    candidate: Candidate

    @property
    def bracket(self) -> tuple[float, float]:
        """Bounds on the true optimum, from feasible points made out of α and of (w, b)."""
        return self.candidate.lower_bound, self.candidate.upper_bound

    @cached_property
    def worst(self) -> float:
        return max(super().worst, _bracket_width(self.candidate) / _objective_scale(self.candidate))

    @cached_property
    def notes(self) -> tuple[str, ...]:
        degeneracies = explain(self.candidate) if self.passed else ()
        return tuple(map(Sentence, (*self.candidate.svm.remarks, *self.remarks, *degeneracies)))

    def to_dict(self) -> dict[str, Any]:
        candidate = self.candidate
        explicit = isinstance(space_of(candidate.svm), FeatureSpace)
        figures = {
            "w": candidate.w if explicit else None,
            "b": candidate.b,
            "n_support": candidate.support.sum(),
            "bracket": self.bracket,
        }
        return super().to_dict() | to_json(figures)


def judge(candidate: Candidate, tol: float) -> SVMReport:
    """Check every condition. No scale depends on the units or on the origin of the features."""
    with np.errstate(all="ignore"):  # NaN and infinity fail their checks
        ceiling = _ceiling(candidate)
        w_scale, w_rounding = _stationarity_scale(candidate, ceiling)
        # Rounding in a point that lies far beyond the margin cannot change any verdict.
        near = candidate.yf - candidate.rounding < 2
        rounding = max(candidate.rounding[near].max(initial=0), w_rounding)
        feasibility = _feasibility(candidate, ceiling, tol)
        features = "x" if isinstance(candidate.svm.kernel, Linear) else "φ(x)"
        checks = (
            measure("stationarity", f"w = Σαy{features}", candidate.distance, w_scale, tol),
            *feasibility,
            _complementary_slackness(candidate, ceiling, tol),
            _duality_gap(candidate, all(feasibility), tol),
            *precision_check(rounding, tol),
        )
    if curvature := negative_curvature(candidate.svm):
        checks += (measure("convexity", "centred K semidefinite", curvature.eigenvalue, 0, tol),)
    return SVMReport(
        title=str(candidate.svm),
        checks=checks,
        primal_objective=candidate.primal_objective,
        dual_objective=candidate.dual_objective,
        candidate=candidate,
    )


def _feasibility(candidate: Candidate, ceiling: float, tol: float) -> tuple[Check, Check, Check]:
    svm, alpha, xi, yf = candidate.svm, candidate.alpha, candidate.xi, candidate.yf
    # Σαy = 0 is stationarity in b, and the dual's one equality.
    total = min(abs(alpha).sum(), ceiling)
    balance = measure("balance", "Σαy = 0", alpha @ svm.y, total, tol, condition="stationarity")
    # The margin is 1 in any units, so it is its own scale.
    primal = measure(
        "primal_feasibility",
        "yf ≥ 1" if svm.is_hard else "yf ≥ 1 − ξ, ξ ≥ 0",
        np.maximum(0, np.maximum(1 - xi - yf, -xi)),
        1.0,
        tol,
        names=partial(named_points, svm),
    )
    dual = measure(
        "dual_feasibility",
        "α ≥ 0" if svm.is_hard else "0 ≤ α ≤ C",
        alpha - np.minimum(np.maximum(alpha, 0), svm.C),
        np.minimum(svm.C, min(abs(alpha).max(), ceiling)),
        tol,
        names=partial(named_points, svm),
    )
    return balance, primal, dual


def _complementary_slackness(candidate: Candidate, ceiling: float, tol: float) -> Check:
    """The three cases: α = 0 ⇒ yf ≥ 1;  0 < α < C ⇒ yf = 1;  α = C ⇒ yf ≤ 1."""
    svm, alpha, xi, yf = candidate.svm, candidate.alpha, candidate.xi, candidate.yf
    products, formula = abs(alpha * (yf - 1 + xi)), "α(yf − 1) = 0"
    if not svm.is_hard:
        products = np.maximum(products, abs((svm.C - alpha) * xi))
        formula = "α(yf − 1 + ξ) = (C − α)ξ = 0"
    scale = np.minimum(min(_objective_scale(candidate), ceiling), CANCELLATION * svm.C)
    return measure(
        "complementary_slackness", formula, products, scale, tol, names=partial(named_points, svm)
    )


def _duality_gap(candidate: Candidate, feasible: bool, tol: float) -> Check:
    # A gap proves something only between feasible points. So once the candidate is feasible to
    # within tol, the gap is widened to those made from it, which bracket the true optimum.
    claimed = candidate.primal_objective - candidate.dual_objective
    gap = _bracket_width(candidate) if feasible else claimed
    return measure("duality_gap", "primal = dual", gap, _objective_scale(candidate), tol)


def _bracket_width(candidate: Candidate) -> float:
    claimed = (candidate.primal_objective, candidate.dual_objective)
    values = (*claimed, candidate.lower_bound, candidate.upper_bound)
    return max(values) - min(values) if all(map(math.isfinite, values)) else np.inf


def _objective_scale(candidate: Candidate) -> float:
    # An SVM's optimum is above 0 even where w = 0, so it can serve as its own scale.
    scale = max(abs(candidate.primal_objective), abs(candidate.dual_objective))
    return scale if 0 < scale < np.inf else UNDERFLOW


def _ceiling(candidate: Candidate) -> float:
    """A limit on every scale that is measured in α.

    Points that are stuck at a large C swell the objective, and must not excuse errors among the
    rest. What moves the boundary is the room that each α has, and the α that a margin this wide
    takes.
    """
    alpha, f = candidate.alpha, candidate.yf * candidate.svm.y
    spread = f.max() - f.min()
    room = np.minimum(alpha, candidate.svm.C - alpha).max()
    unit = np.fmax(room, candidate.squared_norm / np.minimum(1.0, spread) ** 2)
    floor = LEAST_SLACKNESS_SCALE * _objective_scale(candidate)
    return float(max(CANCELLATION * unit, floor)) if unit > 0 else np.inf


def _stationarity_scale(candidate: Candidate, ceiling: float) -> tuple[float, float]:
    """The scale of ‖w − Σαyx‖, and the relative rounding of that sum."""
    space = space_of(candidate.svm)
    if not isinstance(space, FeatureSpace):
        return 1.0, 0.0
    terms = space.lengths @ abs(candidate.alpha)
    # The terms may cancel to w = 0, and √(2·objective) ≥ ‖w‖ keeps large ones from hiding an error.
    objective = min(_objective_scale(candidate), ceiling)
    scale = min(np.sqrt(candidate.squared_norm) + terms, np.sqrt(2 * objective))
    return float(scale), float(ratio(EPS * terms, scale))
