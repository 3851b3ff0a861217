"""The time limit of an exact solve."""

import time

from svmqp.errors import SolverError


class Clock:
    """Every long loop calls `check`, so that nothing hangs."""

    def __init__(self, seconds: float) -> None:
        self.seconds, self.end = seconds, time.monotonic() + seconds

    def check(self) -> None:
        """Raise SolverError once the time is up."""
        if time.monotonic() > self.end:
            raise SolverError(
                f"The exact solve reached its time limit of {self.seconds:g} s. Use fewer points, "
                "round the data to fewer digits, or raise time_limit."
            )
