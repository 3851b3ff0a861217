"""The ascent where K is nearly the identity, as it is for the RBF kernel on unscaled data.

Nearly every point is then a support vector, so pair updates and Cholesky factors are both slow. But
almost all of K is too small to matter, and a product with the rest is quick. So all of β moves at
once, in two kinds of step. Steps along the gradient find out which points are free, and conjugate
gradients solve for those. Each step is projected into the box, and must raise W.

Moré and Toraldo (1991), "On the solution of large quadratic programming problems with bound
constraints".
"""

import numpy as np
import scipy.sparse as sp

from svmqp.backends.smo.budget import Budget
from svmqp.backends.smo.dual import Dual
from svmqp.linalg import EPS

# Pair updates take over after this many rounds, or once the violation is still above a quarter of
# its largest value in the last few. It falls that slowly where neighbours are nearly equal.
MAX_ROUNDS, RECENT = 40, 7

# The free set may still change, so conjugate gradients stop early: after so many steps, or once
# the gradient has fallen to this fraction.
MAX_STEPS, PROGRESS = 50, 0.03


def project_gradients(K: sp.csr_array, dual: Dual, tol: float, budget: Budget) -> bool:
    """Raise W, and say whether the violation is now below `tol` or lost in rounding."""
    everything, violations = np.arange(len(dual.beta)), []
    for count in range(MAX_ROUNDS):
        violations.append(dual.violation())
        if violations[-1] <= max(tol, 16 * EPS * (1 + (K @ abs(dual.beta)).max())):
            return True
        if budget.exhausted or (count >= RECENT and 4 * violations[-1] > max(violations[-RECENT:])):
            break
        budget.steps += 1
        for _ in range(2):
            _search(K, dual, everything, dual.t - dual.t.mean())
        if len(free := np.flatnonzero(dual.free())) > 1:
            _search(K, dual, free, _conjugate_gradients(K[free][:, free], dual.part(free)))
        if 2 * np.count_nonzero(dual.beta) < len(everything):
            break  # with few support vectors, pair updates are quicker
    return False


def _conjugate_gradients(K: sp.csr_array, face: Dual) -> np.ndarray:
    """Roughly the d with Σd = 0 that maximises tᵀd − ½dᵀKd. It stops once d is past the box."""
    gradient = face.t - face.t.mean()
    gradient -= gradient.mean()  # near the optimum, the rounding of the first mean is not small
    d, direction, size = np.zeros(len(gradient)), gradient.copy(), gradient @ gradient
    enough, width = PROGRESS**2 * size, (face.high - face.low).max()
    for _ in range(MAX_STEPS):
        pull = K @ direction
        pull -= pull.mean()
        curvature = direction @ pull
        if not (size > enough and curvature > 0 and abs(d).max() < width):
            break
        d += size / curvature * direction
        gradient -= size / curvature * pull
        size, last = gradient @ gradient, size
        direction = gradient + size / last * direction
    return d


def _search(K: sp.csr_array, dual: Dual, points: np.ndarray, direction: np.ndarray) -> None:
    """Move the β of these points, by the longest of the steps 1, ¼, ¹⁄₁₆, … that raises W."""
    part, change = dual.part(points), np.zeros(len(dual.beta))
    for length in 0.25 ** np.arange(12):
        beta = _projected(part, length * direction)
        change[points] = beta - part.beta
        if not change.any():
            return
        # Σchange is 0 only up to rounding, and that must not count as a gain.
        pull, t = K @ change, dual.t - np.median(dual.t[change != 0])
        if 0.9 * (change @ t) > change @ pull / 2:
            dual.beta[points] = beta
            dual.t -= pull
            return


def _projected(dual: Dual, step: np.ndarray) -> np.ndarray:
    """The point nearest to β + step that is in the box and has the same sum.

    It is β + step − shift, clipped to the box. Newton's method finds the shift, with bisection as
    a safeguard.
    """
    down, up = dual.low - dual.beta, dual.high - dual.beta
    least, most, shift = (step - up).min(), (step - down).max(), 0.0
    for _ in range(200):
        moved = (step - shift).clip(down, up)
        excess, inside = moved.sum(), np.count_nonzero((down < moved) & (moved < up))
        if abs(excess) <= 4 * EPS * (abs(moved).sum() + inside * abs(shift)):
            at_bound = [moved == down, moved == up]
            return np.select(at_bound, [dual.low, dual.high], dual.beta + moved)
        least, most = (shift, most) if excess > 0 else (least, shift)
        shift += excess / max(inside, 1)
        if not least < shift < most:
            shift = (least + most) / 2
    return dual.beta
