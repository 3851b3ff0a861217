"""Every exception that svmqp raises. A verdict about a problem carries its certificate."""

import traceback
from typing import Any


class SvmqpError(Exception):
    """The base of every svmqp exception."""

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
    """The arguments or the file cannot be used as given."""


class _Verdict(SvmqpError):
    # The default lets pickle rebuild the error from its message, as joblib's workers need.
    def __init__(self, message: str, certificate: Any = None) -> None:
        super().__init__(message)
        self.certificate = certificate


class NotConvexError(_Verdict):
    """The objective curves downwards along `direction`, a unit vector: vᵀPv = `eigenvalue` < 0."""

    @property
    def eigenvalue(self) -> float:
        """The smallest eigenvalue on the directions that the equalities allow."""
        return self.certificate.eigenvalue

    @property
    def direction(self) -> Any:
        """Its unit eigenvector."""
        return self.certificate.direction


class InfeasibleError(_Verdict):
    """No point meets the constraints. `certificate` holds the Farkas vector, `.lam` and `.nu`."""


class NotSeparableError(InfeasibleError):
    """No hard margin exists. `certificate.weights` mix each class into one shared point."""

    @property
    def point(self) -> Any:
        """The point in both convex hulls, or None where the kernel has no explicit features."""
        return self.certificate.point


class UnboundedError(_Verdict):
    """The objective falls for ever from `certificate.point` along `certificate.direction`."""


class SolverError(SvmqpError):
    """A solver gave no certifiable answer. `result` is the best that it reached, or None."""

    def __init__(self, message: str, result: Any = None) -> None:
        super().__init__(message)
        self.result = result


class CheckFailed(SvmqpError, AssertionError):
    """Raised by `report.assert_passed()`, with the failing report as `report`."""

    def __init__(self, message: str, report: Any = None) -> None:
        super().__init__(message)
        self.report = report
