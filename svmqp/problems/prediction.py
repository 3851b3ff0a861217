"""The decision function f of a problem that learns from points, and the labels that it gives."""

from functools import cached_property
from typing import Any

import numpy as np

from svmqp.errors import InputError
from svmqp.language.expressions import Expression, Term
from svmqp.problems.answer import Answer
from svmqp.tolerances import NEGLIGIBLE


class Predictor(Answer):
    """An answer that can be applied to new points."""

    def decision_function(self, X: Any) -> np.ndarray:
        """f(x) for each row of X.

        >>> from svmqp import fit, problems
        >>> model = fit(problems.lasso([1, 2], [2, 4], penalty=5), "active-set")
        >>> model.decision_function([3]).round(9)  # w = 1
        array([3.])
        """
        return self._terms_of_f(X).sum(axis=0)

    def predict(self, X: Any) -> np.ndarray:
        """For each row of X, a label by the sign of f(x), or for a regression f(x).

        Where f(x) = 0, a classifier gives the negative label. A region includes its edge.

        >>> from svmqp import fit, problems
        >>> fit(problems.enclosing_ball([0, 4]), "active-set").predict([3, 5]).tolist()
        [1, -1]
        """
        problem = self.problem
        terms = self._terms_of_f(X)
        f = terms.sum(axis=0)
        if problem.classes is None:
            return f
        # A sign that is only rounding counts as 0, as it would in fractions.
        edge = 0 if self.is_exact else NEGLIGIBLE * (abs(terms).sum(axis=0) + self._size_of_f)
        return problem.classes[(f > edge if problem.target else f >= -edge).astype(int)]

    @cached_property
    def _size_of_f(self) -> float:
        """The typical size of f on the training points, where w·φ(x) is a sum that can cancel."""
        assert self.problem.points is not None
        if not self.problem.points.explicit:  # far from the points, an RBF's f is tiny but right
            return 0.0
        X = self.problem.points.X
        return float(np.median(abs(self.decision_function(X[:: 1 + len(X) // 50]))))

    @property
    def _w_is_zero(self) -> bool:
        """Whether Σβᵢφ(xᵢ) is known to be 0, so that its rounding can be left out of f."""
        return False

    def _terms_of_f(self, X: Any) -> np.ndarray:
        """A row for each term of f, such as w·φ(x) and b, with an entry for each new point."""
        problem, values, exact = self.problem, self._everything, self.is_exact
        if (points := problem.points) is None or problem.decision is None:
            raise InputError(
                "This problem does not learn from points, so it predicts nothing. "
                "Read its answer in .values."
            )
        Z, terms = points.queries(X, exact), []
        for M, v in problem.decision.terms:
            scale = Expression((Term(M.without_factors()),), None).value({}, exact)
            value, first = values[v.name] if v else 1, M.factors[0].symbol
            if first is points.norms:
                terms.append(scale * points.norms_of(Z, exact))
            elif first is not points.features.symbol:
                terms.append(np.full(len(Z), scale * value))
            elif value is not None:
                terms.append(scale * points.products(Z, np.array(value), None, exact))
            elif self._w_is_zero:
                terms.append(np.zeros(len(Z)))
            else:
                beta = problem.coefficients.value(values, exact)
                terms.append(scale * points.products(Z, None, beta, exact))
        return np.array(terms)
