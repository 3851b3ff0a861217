"""A solved SVM."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

import numpy as np

from svmqp.arrays import ReadOnly, as_positive, frozen
from svmqp.display.table import Displayed, Table
from svmqp.display.text import listing, number, vector
from svmqp.errors import SolverError
from svmqp.files import PathLike
from svmqp.kernels.given import KernelLike
from svmqp.kernels.spaces import FeatureSpace
from svmqp.qp.report import DEFAULT_TOL
from svmqp.qp.stats import SolverStats, stats_of
from svmqp.svm.candidate import Candidate
from svmqp.svm.conditions import SVMReport
from svmqp.svm.degeneracy import OptimalAlphas, has_boundary, on_margin
from svmqp.svm.history import Iterate
from svmqp.svm.problem import SVM, as_queries, space_of
from svmqp.svm.storage import load_model, save_model

Form = Literal["primal", "dual"]


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class Model(Displayed, SolverStats, ReadOnly):
    """The classifier f(x) = w·φ(x) + b, with its multipliers and the report on them.

    `form` is the QP that was solved. If the answer was polished, `raw` is the model as the
    back-end gave it. `history` holds the iterates of an algorithm that records them.

    `status` is the claim of the `backend`, which took `iterations` and `seconds`, without polish or
    check.

    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([1, 3], ["no", "yes"]), "smo")
    >>> model.summary()
    'w = (1), b = -2, margin 1, 2 support vectors'
    """

    candidate: Candidate = field(init=False)  # the problem, with (w, b, ξ, α)
    report: SVMReport
    form: Form
    raw: "Model | None" = None
    history: tuple[Iterate, ...] = ()

    def __post_init__(self) -> None:
        # Not an argument, so that no model can pair its numbers with the verdict on others.
        object.__setattr__(self, "candidate", self.report.candidate)

    @property
    def svm(self) -> SVM:
        """The problem that was solved."""
        return self.candidate.svm

    @property
    def w(self) -> np.ndarray | None:
        """w = Σαᵢyᵢφ(xᵢ), or None where the kernel has no explicit features."""
        return self.candidate.w if isinstance(space_of(self.svm), FeatureSpace) else None

    @property
    def b(self) -> float:
        """The offset. After polishing it is the midpoint of `b_interval`."""
        return self.candidate.b

    @property
    def b_interval(self) -> tuple[float, float]:
        """The least and the greatest optimal b. They are equal where b is unique."""
        return self.candidate.b_interval

    @property
    def alpha(self) -> np.ndarray:
        """The multipliers α of the margin constraints."""
        return self.candidate.alpha

    @property
    def xi(self) -> np.ndarray:
        """The slacks, ξᵢ = max(0, 1 − yᵢf(xᵢ))."""
        return self.candidate.xi

    @property
    def yf(self) -> np.ndarray:
        """The functional margins yᵢf(xᵢ) of the training points."""
        return self.candidate.yf

    @property
    def margin(self) -> float:
        """1/‖w‖, the distance from the boundary to either margin. It is inf where w = 0."""
        optimum = self.candidate
        return optimum.squared_norm**-0.5 if has_boundary(optimum) else np.inf

    @property
    def primal_objective(self) -> float:
        """½‖w‖² + Σ Cᵢξᵢ."""
        return self.report.primal_objective

    @property
    def dual_objective(self) -> float:
        """W(α) = Σαᵢ − ½‖Σαᵢyᵢφ(xᵢ)‖²."""
        return self.report.dual_objective

    @property
    def objective(self) -> float:
        """The objective of the form that was solved."""
        return self.primal_objective if self.form == "primal" else self.dual_objective

    @property
    def support(self) -> np.ndarray:
        """The numbers of the support vectors: the points with α > 0 after polishing."""
        return frozen(np.flatnonzero(self.candidate.support))

    @property
    def at_bound(self) -> np.ndarray:
        """The numbers of the support vectors with α = C."""
        return frozen(np.flatnonzero(self.candidate.at_bound))

    @property
    def on_margin(self) -> np.ndarray:
        """The numbers of the points with yf = 1, whatever their α."""
        return frozen(np.flatnonzero(on_margin(self.candidate)))

    @cached_property
    def alpha_is_unique(self) -> bool:
        """Whether no other α is optimal."""
        return self._optimal_alphas.is_one_point()

    @cached_property
    def essential_support(self) -> np.ndarray:
        """The numbers of the points that are support vectors in every optimum."""
        return frozen(self._optimal_alphas.essential())

    @cached_property
    def possible_support(self) -> np.ndarray:
        """The numbers of the points that are support vectors in some optimum."""
        return frozen(self._optimal_alphas.possible())

    @property
    def notes(self) -> tuple[str, ...]:
        """The report's sentences, which explain a degenerate problem."""
        return self.report.notes

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) = Σαᵢyᵢ K(xᵢ, x) + b for each row of X.

        >>> from svmqp import fit, hard_margin
        >>> model = fit(hard_margin([1, 3], ["no", "yes"]), "smo")
        >>> model.decision_function([0, 5]).round(9)
        array([-2.,  3.])
        """
        svm, w = self.svm, self.candidate.w
        Z = as_queries(svm, X)
        if self.w is not None:
            parts = np.array_split(Z, 1 + len(Z) * len(w) // 2**24)
            return np.concatenate([svm.kernel.features(part) @ w for part in parts]) + self.b
        used = np.flatnonzero(w)
        return np.concatenate([K @ w[used] for _, K in svm.kernel.blocks(Z, svm.X, used)]) + self.b

    def predict(self, X: Any) -> np.ndarray:
        """For each row of X, the positive label where f(x) > 0, and the other one elsewhere.

        >>> from svmqp import fit, hard_margin
        >>> model = fit(hard_margin([1, 3], ["no", "yes"]), "smo")
        >>> model.predict([0, 5]).tolist()
        ['no', 'yes']
        """
        return self.svm.classes[(self.decision_function(X) > 0).astype(int)]

    def points(self) -> Table:
        """A table of the training points: label, yf, α, ξ and role.

        >>> from svmqp import fit, hard_margin
        >>> fit(hard_margin([1, 3, 5], [-1, 1, 1]), "smo").points()["role"]
        ['free support vector', 'free support vector', 'outside the margin']
        """
        optimum, y = self.candidate, self.svm.y
        cases = {
            "misclassified": (self.yf * y > 0) != (y > 0),
            "at C": optimum.at_bound,
            "free support vector": optimum.support,
            "on the margin with α = 0": on_margin(optimum),
            "inside the margin with α = 0": self.yf < 1,  # never at an optimum
        }
        roles = np.select(list(cases.values()), list(cases), "outside the margin")
        labels = self.svm.classes[(y > 0).astype(int)]
        columns = (np.arange(len(y)), labels, self.yf, self.alpha, self.xi, roles)
        rows = zip(*(column.tolist() for column in columns), strict=True)
        return Table(("point", "label", "yf", "α", "ξ", "role"), tuple(rows))

    def save(self, path: PathLike) -> None:
        """Write the problem and the answer to the npz file `path`, without `raw` and `history`."""
        save_model(path, self.report, stats_of(self) | {"form": self.form})

    @classmethod
    def load(
        cls,
        path: PathLike,
        *,
        kernel: KernelLike | None = None,
        tol: float = DEFAULT_TOL,
        strict: bool = True,
    ) -> "Model":
        """The model that `save` wrote to `path`, checked again at `tol` against its own data.

        One that fails its check raises SolverError, or is returned if `strict` is False. A file
        holds no code, so a kernel of your own must be given again as `kernel`.

        >>> from tempfile import TemporaryDirectory
        >>> from svmqp import fit, hard_margin
        >>> with TemporaryDirectory() as folder:
        ...     fit(hard_margin([1, 3], ["no", "yes"]), "smo").save(f"{folder}/model.npz")
        ...     model = Model.load(f"{folder}/model.npz")
        >>> model.predict([2.5]).tolist(), model.report.passed
        (['yes'], True)
        """
        model = cls(**load_model(path, kernel, as_positive(tol, "tol")))
        if strict and not model.report.passed:
            failed = listing("", [check.label for check in model.report.failures])
            raise SolverError(
                f"The model in {str(path)!r} fails its checks at tol={tol:g}: {failed}. Either it "
                "did so when it was saved, or the file or the kernel has changed. Fit it again, or "
                "load it with strict=False and read its report.",
                model,
            )
        return model

    def summary(self) -> str:
        """w, b, the margin and the number of support vectors, in a line."""
        w = "" if self.w is None else f"w = {vector(self.w)}, "
        margin = f"margin {number(self.margin)}" if self.margin < np.inf else "no margin"
        at_bound = "" if self.svm.is_hard else f", {len(self.at_bound)} of them at C"
        return f"{w}b = {number(self.b)}, {margin}, {len(self.support)} support vectors{at_bound}"

    def blocks(self) -> Sequence[str | Table]:
        verdict = "passed every check" if self.report else "FAILED its checks: see .report"
        return [
            str(self.svm),
            f"The {self.form} on {self.backend}, objective {number(self.objective, 9)}, {verdict}.",
            self.summary(),
            *self.notes,
        ]

    @cached_property
    def _optimal_alphas(self) -> OptimalAlphas:
        if not self.report.passed:
            raise SolverError(
                "This model failed its checks, so it says nothing about the other optima. "
                "Fit again with polish=True, or with another back-end."
            )
        return OptimalAlphas(self.candidate)
