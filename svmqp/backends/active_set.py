"""The back-end "active-set": our own method, on NumPy and SciPy alone."""

import time

import numpy as np

from svmqp.active_set.block_pivoting import solve_by_blocks
from svmqp.active_set.box import BoxLayout
from svmqp.active_set.dual_method import solve_definite
from svmqp.active_set.floats import solve_box
from svmqp.arrays import as_positive
from svmqp.backends.attempts import Claim, Settings
from svmqp.errors import InputError
from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, float_matrices

# A problem of 1,000 unknowns fits in any of its forms: a factored dual has twice the variables.
MAX_VARIABLES = 2_500
MAX_ROWS = 20_000


def run_active_set(qp: QP, settings: Settings) -> Claim:
    """Solve to rounding, so `solver_tol` has no effect. The one option is `max_iter`."""
    deadline = time.perf_counter() + settings.time_limit
    options = dict(settings.solver_options)
    most = int(as_positive(options.pop("max_iter"), "max_iter")) if "max_iter" in options else None
    if options:
        raise InputError(f"active-set has no option {next(iter(options))!r}. It takes 'max_iter'.")
    n, rows = len(qp.c), len(qp.h) + len(qp.k)
    if n > MAX_VARIABLES or rows > MAX_ROWS:
        raise InputError(
            f"active-set is limited to {MAX_VARIABLES:,} variables and {MAX_ROWS:,} constraints, "
            f"and this QP has {n:,} and {rows:,}. Use backend='clarabel' or, for an SVM, 'smo'."
        )
    matrices = float_matrices(qp)
    with np.errstate(all="ignore"):  # what overflows fails its check
        if most is None and (found := _quickly(matrices, deadline)):
            return Claim(found[0], "optimal", found[1])
        layout = BoxLayout(matrices)
        z, w, _, status, pivots = solve_box(layout.box, deadline, most)
        return Claim(None if "infeasible" in status else layout.expand(z, w), status, pivots)


def _quickly(matrices: Matrices, deadline: float) -> tuple[np.ndarray, int] | None:
    """The answer of a method that is quicker than the walk on dense matrices, but may give up.

    The walk is the quicker on sparse rows, and above all on bounds, which it never factorises.
    """
    P, c, _, G, h, A, k = matrices
    if isinstance(P, np.ndarray):  # the QP is small
        return solve_by_blocks(matrices) or solve_definite(matrices, deadline)
    if 10 * (G.nnz + A.nnz) < len(c) * (len(h) + len(k)) or not P.diagonal().all():
        return None
    return solve_definite(matrices._replace(P=P.toarray(), G=G.toarray(), A=A.toarray()), deadline)
