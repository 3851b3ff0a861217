"""What one fit may spend: memory, pair updates and time."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from svmqp.arrays import as_positive
from svmqp.backends.attempts import Settings
from svmqp.errors import InputError

DEFAULT_CACHE_SIZE = 1000  # in MiB, as scikit-learn counts it
OPTIONS = ("cache_size", "max_iter")


@dataclass(eq=False)
class Budget:
    """`steps` counts the pair updates so far, and `show` takes a line of progress."""

    cache_bytes: int
    max_steps: int
    deadline: float
    show: Callable[[str], None]
    steps_are_final: bool  # the user set max_iter, so no other method may carry on after it
    steps: int = 0

    @property
    def exhausted(self) -> str:
        """The limit that was reached, or nothing."""
        if time.perf_counter() > self.deadline:
            return "out of time"
        return "iteration limit" if self.steps >= self.max_steps else ""


def budget_for(settings: Settings, m: int, show: Callable[[str], None]) -> Budget:
    """The budget for m points, starting now."""
    options = settings.solver_options
    if unknown := [name for name in options if name not in OPTIONS]:
        raise InputError(
            f"smo has no option {unknown[0]!r}. Its solver_options are 'cache_size', in MiB, and "
            "'max_iter', in pair updates."
        )
    max_steps = as_positive(options.get("max_iter", 200_000 + 200 * m), "max_iter")
    return Budget(
        cache_bytes=cache_bytes(options.get("cache_size", DEFAULT_CACHE_SIZE)),
        max_steps=max(1, int(max_steps)),
        deadline=time.perf_counter() + settings.time_limit,
        show=show,
        steps_are_final="max_iter" in options,
    )


def cache_bytes(cache_size: float) -> int:
    """The option `cache_size` in bytes."""
    return int(as_positive(cache_size, "cache_size") * 2**20)
