"""cvxpy work that has other helper variables than the reference, compared by its values.

A lasso written with norm1 has no w⁺ and w⁻. But both problems give each w a cost, the least over
their other variables, and these two functions must agree.
"""

from collections.abc import Iterator, Mapping
from itertools import islice, permutations

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InfeasibleError, NotConvexError, SolverError, UnboundedError
from svmqp.formats.from_cvxpy import Conversion
from svmqp.qp.problem import QP
from svmqp.solving.solve import solve

# The costs are compared at the optimum, and at these distances on either side, in its own units.
_DISTANCES = (0.03, 0.3, 1, 3, 30, 1000)
POINTS = 1 + 2 * len(_DISTANCES)


def cost_difference(
    reference: QP, shared: Mapping[str, sp.csr_array], work: Conversion, tol: float
) -> tuple[float, float] | None:
    """The largest relative difference in cost, and the multiple of the objective that fits.

    Each of the `shared` parts is Rx for its matrix R. None means that they cannot be compared.
    """
    R = sp.vstack(list(shared.values()), format="csr")
    pairings = list(islice(_pairings(shared, work), 6))
    if not pairings:
        return None
    try:
        theirs, centre = QP(**work.arguments), R @ solve(reference).x
        steps = np.random.default_rng(0).normal(size=(len(_DISTANCES), len(centre)))
        steps *= np.array(_DISTANCES)[:, None] * (abs(centre) + (abs(centre).mean() or 1))
        points = [centre, *(centre + steps), *(centre - steps)]
        right = np.array([_cost(reference, R, point) for point in points])
        if np.isfinite(right).sum() < POINTS / 3:
            return None
        found = []
        for columns in pairings:
            picks = sp.eye_array(len(theirs.c), format="csr")[columns]
            found.append(_difference(np.array([_cost(theirs, picks, u) for u in points]), right))
            if found[-1][0] <= tol:
                break
    except (InfeasibleError, NotConvexError, SolverError, UnboundedError):
        return None
    return min(found)


def _pairings(shared: Mapping[str, sp.csr_array], work: Conversion) -> Iterator[np.ndarray]:
    """The student's columns for the shared parts: by their names, or else by their sizes."""
    named = shared.keys() <= work.variables.keys()
    for names in [tuple(shared)] if named else permutations(list(work.variables)[:8], len(shared)):
        columns = [work.variables[name].entries for name in names]
        if [*map(len, columns)] == [R.shape[0] for R in shared.values()]:
            yield np.concatenate(columns)


def _cost(qp: QP, R: sp.csr_array, point: np.ndarray) -> float:
    M = qp.sparse
    try:
        return solve(
            QP(**M._replace(A=sp.vstack([M.A, R]), k=np.append(M.k, point))._asdict())
        ).objective
    except InfeasibleError:
        return np.inf
    except UnboundedError:
        return -np.inf


def _difference(given: np.ndarray, right: np.ndarray) -> tuple[float, float]:
    finite = np.isfinite(right)
    if not np.array_equal(given[~finite], right[~finite]) or not np.isfinite(given[finite]).all():
        return np.inf, 1.0
    given, right = given[finite], right[finite]
    rises, right_rises = given[1:] - given[0], right[1:] - right[0]
    multiple = float(np.median(rises[right_rises != 0] / right_rises[right_rises != 0]))
    if not multiple > 0:
        return np.inf, 1.0
    errors = abs(rises / multiple - right_rises) / (abs(right[1:]) + abs(right[0]) + 1e-300)
    return float(errors.max()), multiple
