"""`working_set=True`: solve the explicit QP on the points near the margin, until the rest agree.

A point far outside the margin has α = 0, and is left out. The points far inside all have α = C, so
those of one class act as a single point: their mean, with the sum of their C. Solve that small
SVM, bring in the points that its answer shows to be misplaced, and repeat.

For such decomposition, see Osuna, Freund and Girosi (1997), "An improved training algorithm for
support vector machines".
"""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np
import scipy.sparse as sp

from svmqp.backends.attempts import Attempts
from svmqp.backends.explicit import fit_explicit
from svmqp.backends.options import FitOptions
from svmqp.errors import NotSeparableError
from svmqp.kernels import Linear, Precomputed
from svmqp.kernels.spaces import FeatureSpace
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.model import Model
from svmqp.svm.polish import without_stray_slack
from svmqp.svm.problem import SVM, require_convex, soft_margin, space_of
from svmqp.svm.separability import require_separable

MAX_ROUNDS = 200

# A point counts as far from the margin where |yf − 1| is above this.
FAR = 0.35


def fit_working_set(
    svm: SVM, options: FitOptions, attempts: Attempts[Model], update: Callable[[str], None]
) -> None:
    """Offer `attempts` a model of the whole problem."""
    require_convex(svm)
    working, merged = _first_guess(svm, options, attempts)
    departures, last = np.zeros(len(svm.y), dtype=int), None
    sizes: list[int] = []
    while len(sizes) < MAX_ROUNDS:
        shares, attempts.best = _shares(svm, working, merged), None
        sizes.append(shares.shape[0])
        update(f"round {len(sizes)}, {sizes[-1]:,} points")
        try:
            fit_explicit(_reduced(svm, shares, svm.C), options, attempts)
        except NotSeparableError:
            require_separable(svm)  # the verdict counts only on the whole problem
        if attempts.best is None:
            break
        whole = _extended(attempts.best, svm, shares)
        last = attempts.best, shares, whole
        slack = whole.yf - 1
        held = whole.alpha >= svm.C * (1 - options.tol)
        error = np.maximum(slack * merged, -slack * ~held)
        misplaced = np.flatnonzero(~working & (error > 8 * whole.rounding))
        if len(misplaced) == 0 or not attempts.succeeded or attempts.out_of_time:
            break
        # A point leaves only a few times, so the rounds cannot cycle.
        leaving = working & (abs(slack) > FAR) & (departures < 3)
        departures += leaving
        working &= ~leaving
        merged |= leaving & (slack < 0)
        # Errors of every size: the worst alone are outliers, which would mislead the next QP.
        entering = _spread(misplaced[np.argsort(-error[misplaced])], _batch(len(slack)))
        working[entering], merged[entering] = True, False

    attempts.best = None
    if last is not None:
        remark = f"Working set: {len(sizes)} rounds, with at most {max(sizes):,} points in a QP."
        attempts.offer(_whole_model(*last, options.tol, remark))


def _first_guess(
    svm: SVM, options: FitOptions, attempts: Attempts[Model]
) -> tuple[np.ndarray, np.ndarray]:
    """Masks of the working and the merged points, from a sample that stands for all the points."""
    m = len(svm.y)
    sample, C = np.zeros(m, dtype=bool), svm.C.copy()
    for sign in (-1, 1):
        members = np.flatnonzero(svm.y == sign)
        chosen = _spread(members, _batch(m) * 3 // 5)
        sample[chosen] = True
        C[chosen] *= len(members) / len(chosen)
    merged = np.zeros(m, dtype=bool)
    if svm.is_hard or sample.all():
        return sample, merged
    shares = _shares(svm, sample, merged)
    fit_explicit(_reduced(svm, shares, C), replace(options, polish=False), attempts)
    if attempts.best is None:
        return sample, merged
    slack = _extended(attempts.best, svm, shares).yf - 1
    working = np.zeros(m, dtype=bool)
    for sign in (-1, 1):
        members = np.flatnonzero(svm.y == sign)
        working[members[np.argsort(abs(slack[members]))[: _batch(m)]]] = True
    return working, ~working & (slack < 0)


def _batch(m: int) -> int:
    return int(np.clip(2 * np.sqrt(m), 50, 1000))


def _spread(items: np.ndarray, most: int) -> np.ndarray:
    return items[np.linspace(0, len(items) - 1, min(most, len(items))).astype(int)]


def _shares(svm: SVM, working: np.ndarray, merged: np.ndarray) -> sp.csr_array:
    """Each row makes one point of the small SVM as a weighted mean of the original points."""
    rows = [sp.eye_array(len(working), format="csr")[np.flatnonzero(working)]]
    for members in (merged & (svm.y < 0), merged & (svm.y > 0)):
        if members.any():
            rows.append(sp.csr_array([members * svm.C / svm.C[members].sum()]))
    return sp.vstack(rows, format="csr")


def _reduced(svm: SVM, shares: sp.csr_array, C: np.ndarray) -> SVM:
    space, y, C = space_of(svm), np.sign(shares @ svm.y), (shares > 0) @ C
    if isinstance(space, FeatureSpace):
        return soft_margin(shares @ space.centred, y, C, kernel=Linear())
    used = np.unique(shares.indices)
    mix = shares[:, used]
    K = np.hstack([mix @ block.T for _, block in svm.kernel.blocks(svm.X[used], svm.X, used)])
    return soft_margin(mix @ K.T, y, C, kernel=Precomputed())


def _extended(part: Model, svm: SVM, shares: sp.csr_array) -> Candidate:
    """The small SVM's answer as a candidate for the whole problem."""
    space, solved = space_of(svm), part.candidate
    at_C = (part.alpha == part.svm.C) @ shares > 0
    alpha = np.where(at_C, svm.C, part.alpha @ shares)
    if isinstance(space, FeatureSpace):
        return evaluate(svm, alpha, solved.w, solved.b - space.centre @ solved.w)
    return evaluate(svm, alpha, solved.w @ shares, solved.b)


def _whole_model(
    part: Model, shares: sp.csr_array, whole: Candidate, tol: float, remark: str
) -> Model:
    if part.raw is None:
        return replace(part, report=judge(whole, tol).with_remarks(remark))
    # b is derived anew, since the other points may narrow its interval.
    whole = without_stray_slack(evaluate(whole.svm, whole.alpha, whole.w))
    report = judge(whole, tol).with_remarks(remark)
    raw = replace(part.raw, report=judge(_extended(part.raw, whole.svm, shares), tol))
    return replace(part, report=report.polished_from(raw.report), _raw=partial(replace, raw))
