"""The time limit of an exact solve."""

import math
import time

from svmqp.arrays import as_positive
from svmqp.errors import SolverError


class Clock:
    """Every long loop calls `check`, so that nothing hangs."""

    def __init__(self, seconds: float) -> None:
        self.seconds = math.inf if seconds == math.inf else as_positive(seconds, "time_limit")
        self.end = time.monotonic() + self.seconds

    def check(self) -> None:
        """Raise SolverError once the time is up."""
        if time.monotonic() > self.end:
            raise SolverError(
                f"The exact solve reached its time limit of {self.seconds:g} s. Use a smaller "
                "problem, round the data to fewer digits, or raise time_limit."
            )
