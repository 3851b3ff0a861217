"""Fitting on a general solver, which gets the textbook QP centred, factored and rescaled.

Each change leaves the problem equivalent, and comes with its map back to the user's units.
"""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from functools import cached_property

import numpy as np
import scipy.sparse as sp
from scipy.linalg import solve_triangular

from svmqp.backends.attempts import Attempts
from svmqp.backends.options import FitOptions
from svmqp.kernels.mercer import centred, gram_matrix, noise_of
from svmqp.kernels.spaces import FeatureSpace, KernelSpace, Space
from svmqp.linalg import pivoted_cholesky
from svmqp.matrices import is_near_solution
from svmqp.problems.sizes import require_explicit_size
from svmqp.problems.solution import Form
from svmqp.qp.problem import QP, ConvexQP
from svmqp.svm.candidate import Candidate, evaluate
from svmqp.svm.conditions import judge
from svmqp.svm.formulations import Variables, dual_qp, dual_variables, primal_qp, primal_variables
from svmqp.svm.model import Model
from svmqp.svm.polish import polished
from svmqp.svm.problem import SVM, require_convex, space_of
from svmqp.svm.separability import require_separable

MAX_ATTEMPTS = 6

# A bound this far above the expected α only upsets a solver. Unless an α reaches it, a lower one
# gives the same solution.
MAX_BOUND = 1e5


def fit_explicit(svm: SVM, options: FitOptions, attempts: Attempts[Model]) -> None:
    """Offer models to `attempts` until one passes.

    A solver does best when α is near 1, and the size of α is known only afterwards. So a failed
    attempt is followed by an equivalent QP in other units, on the same back-end.
    """
    form, tol = options.form, options.tol
    conditioner = Conditioner(svm, form, attempts.backend.needs_even_columns)
    unit, factored = conditioner.first_unit, isinstance(conditioner.space, FeatureSpace)
    tried: set[tuple[float, bool]] = set()
    while len(tried) < MAX_ATTEMPTS and (unit, factored or form == "primal") not in tried:
        tried.add((unit, factored or form == "primal"))
        posed = conditioner.pose(unit, factored)
        claim, largest = attempts.ask(posed.qp), 0.0
        if claim.z is not None:
            with np.errstate(all="ignore"):  # NaN fails its checks
                report = judge(posed.recover(claim.z), tol)
            if len(tried) > 1:
                report = report.with_remarks(
                    f"The back-end's first answer failed its check, so it solved the same {form} "
                    "again in other units."
                )
            model = Model(report=report, form=form, **asdict(attempts.stats))
            if is_near_solution(posed.qp.sparse, claim.z):
                largest = model.alpha.max()
                held_back = np.any((posed.C < svm.C / 2) & (model.alpha > posed.C / 2))
                if options.polish and not held_back:
                    model = polished(model, conditioner.space, tol, attempts.deadline)
            attempts.offer(model)
        if svm.is_hard and len(tried) == 1 and not attempts.succeeded:
            require_separable(svm)
        if attempts.finished:
            return
        unit, factored = min(largest if largest > 10 * unit else 1e3 * unit, svm.C.max()), True


@dataclass(frozen=True, eq=False)
class Posed:
    """A QP for a solver, and the map from its solution (x, λ, ν) back to a candidate."""

    qp: QP
    recover: Callable[[np.ndarray], Candidate]
    C: np.ndarray  # the bounds on α that this QP has, in the user's units


class Conditioner:
    """Holds the centred data, from which QPs are posed for any expected size of α.

    `even_columns` rotates the features of a kernel's primal, so that all have about one size.
    That fills their triangular matrix, which is why it is not done for every solver.
    """

    def __init__(self, svm: SVM, form: Form, even_columns: bool = False) -> None:
        self.svm, self.form = svm, form
        space = space_of(svm)
        n = space.Phi.shape[1] if isinstance(space, FeatureSpace) and form == "primal" else None
        require_explicit_size(len(svm.y), n)
        require_convex(svm)
        self.space: Space = space
        self.rotated = even_columns and form == "primal" and isinstance(space, KernelSpace)
        if isinstance(space, FeatureSpace):
            spread = np.einsum("ij,ij->", space.centred, space.centred)
        else:
            self.K = gram_matrix(svm.kernel, svm.X)
            self.space = KernelSpace(svm.kernel, svm.X, self.K)
            self.K_centred = centred(self.K)
            spread = self.K_centred.trace()
        # α is about 1/margin², and the margin is a fraction of the radius of the data.
        self.first_unit = float(min(svm.C.max(), 10 * len(svm.y) / spread if spread > 0 else 1.0))

    def pose(self, unit: float, factored: bool) -> Posed:
        """The problem in α/unit. Unless `factored`, a kernel's dual keeps its matrix whole."""
        svm, y, m = self.svm, self.svm.y, len(self.svm.y)
        C = svm.C if svm.is_hard else np.minimum(svm.C / unit, MAX_BOUND)
        if self.form == "dual" and not factored and isinstance(self.space, KernelSpace):
            qp = dual_qp(unit * self.K_centred, y, C)
            return Posed(
                qp,
                lambda z: self._candidate(dual_variables(*qp.sparse.split(z), m), unit),
                C * unit,
            )

        # In w = scale∘u, no column of the constraints and no entry of P is larger than about 1.
        Phi = self._rotate(self._factor[0])
        scale = (np.mean(Phi**2, axis=0) + 1 / unit) ** -0.5
        weights = scale**2 / unit
        build = primal_qp if self.form == "primal" else _factored_dual
        posed = build(Phi * scale, y, C, weights)

        def recover(z: np.ndarray) -> Candidate:
            x, lam, nu = posed.sparse.split(z)
            if self.form == "primal":
                variables, u = primal_variables(x, lam, m), x[: len(scale)]
            else:
                variables, u = dual_variables(x, lam, nu, m), nu[1:]
            return self._candidate(variables._replace(w=self._rotate(scale * u)), unit)

        return Posed(posed, recover, C * unit)

    @cached_property
    def _factor(self) -> tuple[np.ndarray, np.ndarray]:
        """Centred features with independent columns, and what maps their w back."""
        if isinstance(self.space, KernelSpace):
            return pivoted_cholesky(self.K_centred, noise_of(self.K, self.svm.kernel) / 16)
        axes = self.space.principal_axes()
        return self.space.centred @ axes, axes

    def _rotate(self, rows: np.ndarray) -> np.ndarray:
        """This cosine transform keeps inner products, and is its own inverse."""
        if not self.rotated or rows.size == 0:
            return rows
        from scipy.fft import dct  # slow to import

        return dct(rows, type=4, norm="ortho")

    def _candidate(self, variables: Variables, unit: float) -> Candidate:
        w, b, xi, alpha = variables
        alpha = unit * alpha
        if isinstance(self.space, FeatureSpace):
            w = self._factor[1] @ w
            return evaluate(self.svm, alpha, w, b - self.space.centre @ w, xi)
        beta = alpha * self.svm.y
        if w is not None:
            # Add the coefficients of what the solver's w has beyond Σαyφ(x).
            Phi, pivots = self._factor
            rest = w - beta @ Phi
            beta[pivots] += solve_triangular(Phi[pivots].T, rest, check_finite=False)
        beta -= beta.mean()  # now Σβφ(x) is the same about the mean and about the origin
        return evaluate(self.svm, alpha, beta, b - beta @ self.K.mean(axis=1), xi)


def _factored_dual(Phi: np.ndarray, y: np.ndarray, C: np.ndarray, weights: np.ndarray) -> QP:
    """The dual with v = Σαyx as variables of its own, so that Q is never formed:

    minimise ½‖v‖² − Σα  subject to  0 ≤ α ≤ C, Σαy = 0, Φᵀ(α∘y) = √weights∘v.
    """
    m, n = Phi.shape
    _, c, _, G, h, A, _ = dual_qp(sp.csr_array((m, m)), y, C).sparse
    return ConvexQP(
        P=sp.diags_array(np.concatenate([np.zeros(m), np.ones(n)])),
        c=np.concatenate([c, np.zeros(n)]),
        G=sp.hstack([G, sp.csr_array((len(h), n))]),
        h=h,
        A=sp.block_array([[A, None], [sp.csr_array(Phi.T * y), sp.diags_array(-np.sqrt(weights))]]),
        k=np.zeros(n + 1),
    )
