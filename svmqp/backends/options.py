"""What `fit` asks of every way of training."""

from dataclasses import dataclass

from svmqp.backends.attempts import Settings
from svmqp.problems.solution import Form


@dataclass(frozen=True, kw_only=True)
class FitOptions:
    """`tol` is the checker's tolerance, and `settings` belong to the solver."""

    form: Form
    tol: float
    polish: bool
    settings: Settings
