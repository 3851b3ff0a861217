"""Every exception that svmqp raises. A verdict about a problem carries its certificate."""

import traceback
from typing import Any


class SvmqpError(Exception):
    """The base of every svmqp exception.

    >>> from svmqp import QP
    >>> try:
    ...     QP(P=[[-1]])
    ... except SvmqpError as error:
    ...     print(type(error).__name__)
    NotConvexError
    """

    def _render_traceback_(self) -> list[str]:
        """What IPython shows: the message, and then only the lines that the user wrote."""
        frames = traceback.walk_tb(self.__traceback__)
        own = (entry for entry in frames if entry[0].f_globals.get("__name__") == "__main__")
        lines = [f"{type(self).__name__}: {self}", *getattr(self, "__notes__", ()), ""]
        for frame in traceback.StackSummary.extract(own):
            place = (
                "the cell" if frame.name == "<module>" else f"the cell that defines {frame.name}"
            )
            lines.append(f"Line {frame.lineno} of {place}: {frame.line}")
        return [*lines, "For the whole traceback, run: import traceback; traceback.print_last()"]


class InputError(SvmqpError, ValueError):
    """The arguments or the file cannot be used as given.

    >>> from svmqp import hard_margin
    >>> try:
    ...     hard_margin([1, 2, 3], ["no", "yes"])
    ... except InputError as error:
    ...     print(error)
    X has 3 rows and y has 2 labels. Give one row of X and one label for each point.
    """


class _Verdict(SvmqpError):
    # The default lets pickle rebuild the error from its message, as joblib's workers need.
    def __init__(self, message: str, certificate: Any = None) -> None:
        super().__init__(message)
        self.certificate = certificate


class NotConvexError(_Verdict):
    """The objective curves downwards along `direction`, a unit vector: vᵀPv = `eigenvalue` < 0.

    >>> from svmqp import QP
    >>> try:
    ...     QP(P=[[1, 0], [0, -2]])
    ... except NotConvexError as error:
    ...     print(error.eigenvalue, abs(error.direction))
    -2.0 [0. 1.]
    """

    @property
    def eigenvalue(self) -> float:
        """The smallest eigenvalue on the directions that the equalities allow."""
        return self.certificate.eigenvalue

    @property
    def direction(self) -> Any:
        """Its unit eigenvector."""
        return self.certificate.direction


class InfeasibleError(_Verdict):
    """No point satisfies the constraints. `certificate` holds the Farkas vector, `.lam` and `.nu`.

    It has λ ≥ 0, Gᵀλ + Aᵀν = 0 and hᵀλ + kᵀν < 0: the constraints add up to 0 ≤ a negative number.

    >>> from svmqp import QP, solve_exact
    >>> try:
    ...     solve_exact(QP(c=[1], G=[[1], [-1]], h=[0, -1]))  # x ≤ 0 and x ≥ 1
    ... except InfeasibleError as error:
    ...     print(*error.certificate.lam)
    1 1
    """


class NotSeparableError(InfeasibleError):
    """No hard margin exists. `certificate.weights` mix each class into one shared point.

    >>> from svmqp import fit, hard_margin
    >>> try:
    ...     fit(hard_margin([0, 1, 2], [1, -1, 1]), "active-set")
    ... except NotSeparableError as error:
    ...     print(error.point.round(9))
    [1.]
    """

    @property
    def point(self) -> Any:
        """The point in both convex hulls, or None where the kernel has no explicit features."""
        return self.certificate.point


class UnboundedError(_Verdict):
    """The objective decreases without limit from `certificate.point` along `certificate.direction`.

    >>> from svmqp import QP, solve_exact
    >>> try:
    ...     solve_exact(QP(c=[-1], lb=0))
    ... except UnboundedError as error:
    ...     print(*error.certificate.direction)
    1
    """


class SolverError(SvmqpError):
    """A solver gave no answer that passes. `result` is the best that it reached, or None.

    >>> from svmqp import fit, hard_margin
    >>> try:
    ...     fit(hard_margin([0.1, 0.7], [-1, 1]), "smo", tol=1e-30)
    ... except SolverError as error:
    ...     print(error.result.w.round(3), error.result.report.passed)
    [3.333] False
    """

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class CheckFailed(SvmqpError, AssertionError):
    """Raised by `report.assert_passed()`, with the failing report as `report`.

    >>> from svmqp import check, hard_margin
    >>> try:
    ...     check(hard_margin([1, 3], [-1, 1]), w=1, b=2).assert_passed()
    ... except CheckFailed as error:
    ...     print(error.report.mistakes)
    ('sign_of_b',)
    """

    def __init__(self, message: str, report: Any = None) -> None:
        super().__init__(message)
        self.report = report
