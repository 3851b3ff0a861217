"""From a rough answer to an exact one, on the points near the margin, in float64.

At the optimum, a point well outside the margin has α = 0, and a point well inside has α = C. A
rough answer already shows which points those are. We hold them fixed, solve the small dual that is
left, and repeat if that brings another point near the margin.
"""

import numpy as np

from svmqp.backends.smo.ascent import ridge, rounding, solve_block
from svmqp.backends.smo.budget import Budget
from svmqp.backends.smo.dual import Dual
from svmqp.backends.smo.gram import CachedGram, Gram, SparseGram, WholeGram
from svmqp.backends.smo.newton import newton_step
from svmqp.backends.smo.sparse import project_gradients
from svmqp.kernels.spaces import KernelSpace, Space
from svmqp.linalg import EPS

# A point at a bound counts as near while its yf is within this of 1.
BAND = 0.06

MAX_ROUNDS = 20

# Up to this many points, neither float32 nor leaving out the far points saves any time.
TINY = 200

# Up to this many free points, a last Newton step is too cheap to leave out.
FEW_FREE = 500


def refine(space: Space, y: np.ndarray, gram: Gram, dual: Dual, budget: Budget) -> bool:
    """Solve on the near points until no other comes near. False if they are too many to hold."""
    if isinstance(gram, SparseGram) and project_gradients(gram.K, dual, 0.0, budget):
        _round_to_bounds(dual, 1.0)
        return True
    if isinstance(gram, WholeGram) and gram.eps == EPS and len(y) <= TINY:
        _solve_to_rounding(gram.K, dual, y, budget)
        return True
    near = np.zeros(len(y), dtype=bool)
    for _ in range(MAX_ROUNDS):
        if (near.any() and not (_near(dual, BAND / 10) & ~near).any()) or budget.exhausted:
            break
        near |= _near(dual, BAND)
        points = np.flatnonzero(near)
        # K on the near points, and its factor.
        if 16 * len(points) ** 2 > max(budget.cache_bytes, 2**26):
            return False
        budget.show(f"Newton steps on the {len(points):,} points near the margin")
        block = dual.part(points)
        held = dual.beta * ~near
        if isinstance(space, KernelSpace) and (gram.eps > EPS or isinstance(gram, CachedGram)):
            K, others = space.block(points, points), space.values(held, points)[0]
        else:
            used = np.flatnonzero(held)
            K, others = gram.square(points), gram.combine(used, held[used], near[used])[points]
        _solve_to_rounding(K, block, y[points] - others, budget)
        change = block.beta - dual.beta[points]
        moved = np.flatnonzero(change)
        dual.beta[points] = block.beta
        dual.t -= gram.combine(points[moved], change[moved], block.below_C()[moved])
        dual.t[points] = block.t
    return True


def _solve_to_rounding(K: np.ndarray, block: Dual, t_at_zero: np.ndarray, budget: Budget) -> None:
    """Solve on a block whose t is `t_at_zero` − Kβ. That is computed afresh, without old errors."""
    block.t = t_at_zero - K @ block.beta
    solve_block(K, block, 0.0, budget, eps=EPS, newton=True)
    if np.count_nonzero(block.free()) <= FEW_FREE:
        block.t = t_at_zero - K @ block.beta
        if block.violation() > rounding(K, block.beta):
            newton_step(K, block, ridge(K, block.beta, EPS))
    _round_to_bounds(block, abs(K.diagonal()).max())


def _near(dual: Dual, band: float) -> np.ndarray:
    """A mask of the points that violate the KKT conditions, or would if t moved by `band`."""
    rising, falling = dual.rising(), dual.falling()
    least, most = sorted([falling.min(), rising.max()])
    return (rising >= least - band) | (falling <= most + band)


def _round_to_bounds(block: Dual, largest_K: float) -> None:
    """Put each β that is only rounding away from a bound at that bound."""
    small = min(1e-10 * abs(block.beta).max(), 1e-12 / (largest_K or 1.0))
    for bound in (block.low, block.high):
        np.copyto(block.beta, bound, where=abs(block.beta - bound) <= small)
