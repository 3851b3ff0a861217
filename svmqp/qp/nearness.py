"""Whether an answer with small residuals lies near one that is feasible to rounding.

Where constraints are almost dependent, a residual of 1e-10 can take a long step to remove, and the
objective of x is then far from the optimum. A linear program looks for a short step.
"""

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices
from svmqp.qp.certificates import ROUNDING
from svmqp.qp.units import CANCELLATION, multiplier_scale, scales


def is_nearly_feasible(matrices: Matrices, z: np.ndarray, tol: float, time_limit: float) -> bool:
    """Whether a step of about `tol` makes x feasible, and one makes z = (x, λ, ν) stationary."""
    n, p = len(matrices.c), len(matrices.h)
    M, r = matrices.kkt_system()
    residual = M @ z - r
    with np.errstate(all="ignore"):
        scale = scales(matrices, z, -residual[n : n + p])
        row_size = (scale.terms + scale.row_unit).clip(min=1e-300)
        size = multiplier_scale(scale.entries, row_size)
    size[:n], size[np.isinf(size)] = abs(z[:n]) + scale.x_unit, 0
    steps = sp.diags_array(1 / row_size) @ M @ sp.diags_array(size)
    low, high = -residual / row_size - ROUNDING, -residual / row_size + ROUNDING
    low[n : n + p] = -np.inf
    least = np.full(len(z), -np.inf)
    with np.errstate(over="ignore"):  # a multiplier without a size has no floor
        least[n : n + p] = np.minimum(-z / size.clip(min=1e-300), 0)[n : n + p]

    def can_step(rows: slice, unknowns: slice) -> bool:
        error = np.maximum(low[rows], -high[rows]).max(initial=0)
        if error <= ROUNDING:
            return True
        from scipy.optimize import milp  # slow to import

        reach, block = max(tol / error, CANCELLATION), steps[rows][:, unknowns]
        found = milp(
            np.zeros(block.shape[1]),
            constraints=(block, low[rows] / error, high[rows] / error),
            bounds=(np.maximum(least[unknowns] / error, -reach), reach),
            options={"time_limit": time_limit},
        )
        return bool(found.status in (0, 1))  # a step, or no proof in time that there is none

    # The multipliers alone often suffice, which spares the program a dense P.
    return can_step(slice(n, None), slice(n)) and (
        (len(z) > n and can_step(slice(n), slice(n, None))) or can_step(slice(n), slice(None))
    )
