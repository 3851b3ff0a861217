"""The ascent: choose a block of points, solve the dual on it, and update the whole gradient.

With β = αy, the gradient of the dual objective W is t = y − Kβ. At an optimum, no point whose β can
rise has a larger t than a point whose β can fall. The violation is the largest such difference.
Each block holds points from both ends, so solving on it raises W.
"""

import numpy as np

from svmqp.backends.smo.budget import Budget
from svmqp.backends.smo.dual import Dual
from svmqp.backends.smo.gram import Gram, SparseGram, WholeGram
from svmqp.backends.smo.newton import newton_step
from svmqp.backends.smo.pairs import update_pairs
from svmqp.backends.smo.sparse import project_gradients
from svmqp.linalg import EPS

# Up to this many points are solved as one block.
SMALL = 512

# Larger problems take an eighth of their points, or twice the free ones, within these limits.
MIN_BLOCK, MAX_BLOCK = 256, 1024

# A point is a bad violator if its t is within this fraction of the violation from the worst.
BAD = 0.45

# A block is left once its violation has fallen to this fraction: the others then matter more.
BLOCK_PROGRESS = 0.15

# The clock is read, and progress shown, at least this often.
MAX_RUN = 20_000

# Close to rounding, this many rounds without progress end a block.
MAX_STALLS = 5

# Pair updates have found the free set once it stands still for this share of a Newton step's time.
# On the way to a rough answer they often get there first, so they have at least MIN_QUIET updates.
QUIET, MIN_QUIET = 0.08, 20


def ascend(gram: Gram, dual: Dual, tol: float, budget: Budget, *, newton: bool) -> None:
    """Raise W until the violation is below `tol` or lost in rounding, or the budget is spent."""
    if isinstance(gram, WholeGram):
        return solve_block(gram.K, dual, tol, budget, eps=gram.eps, newton=newton)
    if newton and isinstance(gram, SparseGram):
        project_gradients(gram.K, dual, tol, budget)
    m, points = len(dual.beta), np.zeros(0, dtype=int)
    while (violation := dual.violation()) > tol and not budget.exhausted:
        budget.show(f"{budget.steps:,} pair updates, KKT violation {violation:.1e}")
        points = _next_block(dual, points, violation) if m > SMALL else np.arange(m)
        K, block = gram.square(points), dual.part(points)
        if violation <= 16 * rounding(K, dual.beta):
            return
        goal = max(tol, BLOCK_PROGRESS * violation) if m > SMALL else tol
        solve_block(K, block, goal, budget, eps=gram.eps, newton=newton)
        change = block.beta - dual.beta[points]
        moved = np.flatnonzero(change)
        if len(moved) == 0:
            return
        dual.beta[points] = block.beta
        dual.t -= gram.combine(points[moved], change[moved], block.below_C()[moved])


def solve_block(
    K: np.ndarray, dual: Dual, tol: float, budget: Budget, *, eps: float, newton: bool
) -> None:
    """Pair updates find the free set, and Newton steps solve on it."""
    best, stalls = np.inf, 0
    while stalls < MAX_STALLS and not budget.exhausted:
        noise = rounding(K, dual.beta)
        run = _newton_cost(dual) if newton else MAX_RUN
        run = min(run, budget.max_steps - budget.steps)
        patience = max(int(QUIET * run), MIN_QUIET if tol else 3) if newton else run
        steps, solved = update_pairs(K, dual, max(tol, noise), run, patience)
        budget.steps += steps
        if solved:
            return
        if newton and run >= _newton_cost(dual) / 2:
            newton_step(K, dual, ridge(K, dual.beta, eps))
        violation = dual.violation()
        if violation <= max(tol, 4 * noise):
            return
        stalls += best / 2 < violation < 1000 * noise
        best = min(best, violation)


def rounding(K: np.ndarray, beta: np.ndarray) -> float:
    """How far float64 may have moved t = y − Kβ."""
    return EPS * float(4 + abs(K.diagonal()).max() * abs(beta).sum())


def ridge(K: np.ndarray, beta: np.ndarray, eps: float) -> float:
    """A curvature above the rounding of K, at which the rounding of t barely moves β."""
    of_K = 16 * eps * np.sqrt(len(K)) * abs(K.diagonal()).max()
    return max(of_K, 100 * rounding(K, beta) / (abs(beta).max() or 1.0))


def _newton_cost(dual: Dual) -> int:
    """The time of a Newton step, in pair updates. The figures are nanoseconds on one core."""
    free, size = int(np.count_nonzero(dual.free())), len(dual.beta)
    return min(MAX_RUN, int((4e5 + 6 * free**2 + free**3 / 150) / (4000 + 3 * size)) + 1)


def _next_block(dual: Dual, previous: np.ndarray, violation: float) -> np.ndarray:
    """The worst violators at both ends, and the free points of the previous block.

    Keeping those stops two blocks from undoing each other's work.
    """
    free = dual.free()
    n_free = int(np.count_nonzero(free))
    size = min(max(len(free) // 8, 2 * n_free, MIN_BLOCK), MAX_BLOCK)
    kept = np.flatnonzero(free) if n_free <= size // 2 else previous[free[previous]]
    kept, chosen = _thinned(kept, size // 2), np.zeros(len(free), dtype=bool)
    chosen[kept] = True
    count = (size - len(kept)) // 2
    # Where the classes overlap, the very worst points are neighbours, and moving a few of them
    # cures the rest. A sample of all the bad ones lets many more move.
    overlap = np.count_nonzero(dual.beta) > 2 * n_free
    for order in (-dual.rising(), dual.falling()):
        order[kept] = np.inf
        worst = np.flatnonzero(order < order.min() + overlap * BAD * violation)
        if len(worst) < count:
            worst = np.argpartition(order, count)[:count]
        chosen[_thinned(worst[order[worst] < np.inf], count)] = True
    return np.flatnonzero(chosen)


def _thinned(points: np.ndarray, most: int) -> np.ndarray:
    return points if len(points) <= most else points[np.arange(most) * len(points) // most]
