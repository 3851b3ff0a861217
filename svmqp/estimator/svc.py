"""`SVC`: scikit-learn's protocol, names and signs."""

from collections.abc import Hashable, Mapping
from typing import Any, Self

import numpy as np
import scipy.sparse as sp
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from svmqp.arrays import ArrayLike, as_floats, as_positive
from svmqp.backends.registry import find_method
from svmqp.backends.smo.budget import DEFAULT_CACHE_SIZE
from svmqp.errors import InputError
from svmqp.estimator import parameters
from svmqp.estimator.choice import fastest_method
from svmqp.estimator.multiclass import Strategy, TwoClassProblem, two_class_problems, votes
from svmqp.estimator.training import MulticlassProblem, TwoClassModel, solve_all
from svmqp.kernels import Function, Kernel, Linear
from svmqp.kernels.base import multiply
from svmqp.kernels.given import KernelLike, as_kernel
from svmqp.tolerances import DEFAULT_TOL


class SVC(ClassifierMixin, BaseEstimator):
    """A support vector classifier whose every two-class problem is checked to be optimal.

    `degree`, `gamma`, `coef0`, `class_weight`, `cache_size`, `max_iter`, `verbose`,
    `decision_function_shape`, `break_ties` and the attributes are those of `sklearn.svm.SVC`. These
    differ:

    - `C=inf` is a true hard margin, and `kernel` may also be one from `svmqp.kernels`.
    - `tol` is the checker's tolerance. An answer that fails it raises SolverError.
    - `backend` is "auto", "smo", "ipm" or a QP solver, and `backend_` is the one that ran.
    - `multiclass` is "ovo" (one against one) or "ovr" (one against the rest).
    - `reports_` has the report on each two-class problem, in the order of `intercept_`.
    - With "ovr", `dual_coef_` has a row for each class. `kernel_` is the kernel with its γ.
    - A matrix that comes in float32 is tested for convexity at that precision.
    - `time_limit` is in seconds, for each problem. `allow_indefinite` is as in `fit`.
    - `shrinking` and `random_state` change nothing, and `probability=True` is refused.

    >>> classifier = SVC(kernel="linear", C=np.inf).fit([[1], [3]], ["no", "yes"])
    >>> classifier.coef_.round(9), classifier.intercept_.round(9), classifier.reports_[0].passed
    (array([[1.]]), array([-2.]), True)
    >>> classifier.decision_function([[0], [5]]).round(9), classifier.predict([[0], [5]]).tolist()
    (array([-2.,  3.]), ['no', 'yes'])
    """

    def __init__(
        self,
        *,
        C: float = 1.0,
        kernel: str | KernelLike = "rbf",
        degree: int = 3,
        gamma: float | str = "scale",
        coef0: float = 0.0,
        shrinking: bool = True,
        probability: bool = False,
        tol: float = DEFAULT_TOL,
        cache_size: float = DEFAULT_CACHE_SIZE,
        class_weight: Mapping[Hashable, float] | str | None = None,
        verbose: bool = False,
        max_iter: int = -1,
        decision_function_shape: str = "ovr",
        break_ties: bool = False,
        random_state: object = None,
        backend: str = "auto",
        multiclass: Strategy = "ovo",
        time_limit: float | None = None,
        allow_indefinite: bool = False,
    ) -> None:
        self.C = C
        self.kernel = kernel
        self.degree = degree
        self.gamma = gamma
        self.coef0 = coef0
        self.shrinking = shrinking
        self.probability = probability
        self.tol = tol
        self.cache_size = cache_size
        self.class_weight = class_weight
        self.verbose = verbose
        self.max_iter = max_iter
        self.decision_function_shape = decision_function_shape
        self.break_ties = break_ties
        self.random_state = random_state
        self.backend = backend
        self.multiclass = multiclass
        self.time_limit = time_limit
        self.allow_indefinite = allow_indefinite

    def fit(self, X: ArrayLike, y: ArrayLike, sample_weight: ArrayLike | None = None) -> Self:
        """Solve and check each two-class problem on the rows of X, with the labels y.

        A point's C is multiplied by its `sample_weight`, and by its class's weight.
        """
        self._check_options()
        given, (X, y) = X, self._training_data(X, y)
        weights = parameters.sample_weights(sample_weight, len(y))
        classes = np.unique(y[weights > 0])
        if len(classes) < 2:
            raise InputError(
                f"There is only one class with any weight, {classes.tolist()[0]!r}. "
                "An SVM separates two, so add points of another class."
            )
        codes = np.searchsorted(classes, y).clip(max=len(classes) - 1)
        factors = parameters.class_weights(self.class_weight, classes, np.bincount(codes, weights))
        kernel = parameters.make_kernel(
            self.kernel, self.degree, self.gamma, self.coef0, X, weights
        )
        kernel = as_kernel(kernel, given if parameters.is_precomputed(kernel) else X)
        C = parameters.prices(self.C, weights * factors[codes])
        if str(self.backend).lower() == "auto":
            size = 2 * len(X) // len(classes) if self.multiclass == "ovo" else len(X)
            method = fastest_method(kernel, X, C, size)
        else:
            method = find_method(self.backend)
        limit = {} if self.max_iter == -1 else {"max_iter": self.max_iter}
        whole = MulticlassProblem(
            X=kernel.as_points(X),
            codes=codes,
            C=C,
            kernel=kernel,
            labels=classes.tolist(),
            method=method,
            tol=as_positive(self.tol, "tol"),
            time_limit=self.time_limit,
            allow_indefinite=self.allow_indefinite,
            smo_options={"cache_size": self.cache_size, **limit},
        )
        problems, models = list(two_class_problems(len(classes), self.multiclass)), []
        for model in solve_all(whole, problems):
            models.append(model)
            if self.verbose:
                print(f"{model.report.title}: relative gap {model.report.relative_gap:.1e}")
        self.classes_, self.class_weight_ = classes, factors
        self._keep(whole, problems, models)
        return self

    def decision_function(self, X: ArrayLike) -> np.ndarray:
        """f(x) for each row of X, positive for `classes_[1]`.

        With more classes, there is a column for each class or pair.
        """
        f = self._values(X)
        if len(self.classes_) == 2:
            return f[:, 0]
        by_class = self._by_pairs and self.decision_function_shape == "ovr"
        return self._scores(f) if by_class else f

    def predict(self, X: ArrayLike) -> np.ndarray:
        """For each row of X, the class with most votes, or for "ovr" with the largest f."""
        f = self._values(X)
        if len(self.classes_) == 2:
            return self.classes_[(f[:, 0] > 0).astype(int)]
        if self._by_pairs:
            f = self._scores(f) if self.break_ties else votes(f, len(self.classes_))[0]
        return self.classes_[f.argmax(axis=1)]

    @property
    def coef_(self) -> np.ndarray:
        """w, with a row for each two-class problem. Only the linear kernel has it."""
        check_is_fitted(self)
        if not isinstance(self.kernel_, Linear):
            raise AttributeError("coef_ needs kernel='linear'. Use dual_coef_ for other kernels.")
        return self._weights.T

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "reports_")

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.input_tags.pairwise = parameters.is_precomputed(self.kernel)
        tags.input_tags.sparse = True
        return tags

    def _check_options(self) -> None:
        for name in ("multiclass", "decision_function_shape"):
            parameters.require_choice(getattr(self, name), name, ("ovo", "ovr"))
        if self.decision_function_shape == "ovo" and (self.break_ties or self.multiclass == "ovr"):
            raise InputError(
                "decision_function_shape='ovo' goes with neither break_ties nor multiclass='ovr'. "
                "Leave it at 'ovr'."
            )
        if self.probability and self.probability != "deprecated":  # scikit-learn's default
            raise InputError(
                "probability=True is not offered. For Platt's scaling, use "
                "sklearn.calibration.CalibratedClassifierCV(SVC(), ensemble=False)."
            )

    def _takes_any_points(self, kernel: Any) -> bool:
        """Whether the kernel is a Python function, whose points may be strings."""
        return isinstance(kernel, Function) or (callable(kernel) and not isinstance(kernel, Kernel))

    def _training_data(self, X: Any, y: Any) -> tuple[np.ndarray, np.ndarray]:
        if self._takes_any_points(self.kernel) and not sp.issparse(X) and np.ndim(X) == 1:
            X, y = np.asarray(X, dtype=object), column_or_1d(y, warn=True)
            if len(X) != len(y):
                raise InputError(f"X has {len(X)} points and y has {len(y)}. Give a label to each.")
        else:
            X, y = validate_data(self, X, y, accept_sparse="csr", dtype=float)
        check_classification_targets(y)
        return as_floats(X, "X") if sp.issparse(X) else X, y

    def _keep(
        self, whole: MulticlassProblem, problems: list[TwoClassProblem], models: list[TwoClassModel]
    ) -> None:
        """Set the fitted attributes, in LIBSVM's layout."""
        k = len(self.classes_)
        support = np.unique(np.concatenate([model.support for model in models]))
        support = support[np.argsort(whole.codes[support], kind="stable")]
        place = np.zeros(len(whole.codes), dtype=int)
        place[support] = np.arange(len(support))
        self._by_pairs = self.multiclass == "ovo" or k == 2
        self.dual_coef_ = np.zeros((k - 1 if self._by_pairs else k, len(support)))
        for problem, model in zip(problems, models, strict=True):
            row: Any = problem.positive
            if self._by_pairs:  # a support vector has a row for each class but its own
                own = whole.codes[model.support]
                other = sum(problem.classes) - own
                row = other - (other > own)
            self.dual_coef_[row, place[model.support]] = model.beta
        precomputed = parameters.is_precomputed(whole.kernel)
        self.kernel_, self.backend_, self.shape_fit_ = (
            whole.kernel,
            whole.method.name,
            whole.X.shape,
        )
        self.support_ = support.astype(np.int32)
        self.support_vectors_ = np.empty((0, 0)) if precomputed else whole.X[support]
        self.n_support_ = np.bincount(whole.codes[support], minlength=k).astype(np.int32)
        self.intercept_ = np.array([model.b for model in models])
        self.n_iter_ = np.array([model.iterations for model in models])
        self.fit_status_ = 0
        # Explicit features keep digits that Σ βK(x, z) loses, so w is used wherever all have one.
        explicit = [model.w for model in models if model.w is not None]
        self._weights: Any = np.column_stack(explicit) if len(explicit) == len(models) else None
        self.reports_ = tuple(model.report for model in models)

    def _values(self, X: Any) -> np.ndarray:
        """f(x) of every two-class problem. Each kernel value is computed once, for all of them."""
        check_is_fitted(self)
        if self.support_vectors_.dtype == object:
            X = self.kernel_.as_queries(X, self.support_vectors_)
        else:
            X = validate_data(self, X, accept_sparse="csr", dtype=float, reset=False)
        width = max(X.shape[-1], 0 if self._weights is None else len(self._weights))
        height = max(1, 2**23 // width)
        parts = (X[start : start + height] for start in range(0, X.shape[0], height))
        dense = (part.toarray() if sp.issparse(part) else part for part in parts)
        return np.vstack([self._products(Z) for Z in dense]) + self.intercept_

    def _products(self, Z: np.ndarray) -> np.ndarray:
        if self._weights is not None:
            return self.kernel_.features(Z) @ self._weights
        precomputed = parameters.is_precomputed(self.kernel_)
        columns = self.support_ if precomputed else np.arange(len(self.support_))

        def product(part: slice) -> np.ndarray:
            coefficients = self.dual_coef_[:, part].T
            return multiply(self.kernel_, Z, self.support_vectors_, columns[part], coefficients)[0]

        if not self._by_pairs or len(self.classes_) == 2:
            return product(slice(None))
        ends = np.cumsum(self.n_support_)
        sums = np.stack(
            [product(slice(*span)) for span in zip(ends - self.n_support_, ends, strict=True)]
        )
        i, j = np.triu_indices(len(self.classes_), 1)
        return (sums[i, :, j - 1] + sums[j, :, i]).T

    def _scores(self, f: np.ndarray) -> np.ndarray:
        """Votes, plus a confidence within ±1/3 that can only break a tie."""
        wins, confidence = votes(f, len(self.classes_))
        return wins + confidence / (3 * (abs(confidence) + 1))
