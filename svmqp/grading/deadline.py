"""The time that one answer may take, without the threads or signals that a browser lacks.

Our own loops look at the `CLOCK`. SymPy does not, so a call of it that could take long is
`watched`. That halves its speed, which is why not every call is.
"""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from svmqp.errors import SolverError
from svmqp.exact.clock import Clock
from svmqp.smooth.time_limit import OutOfTime, time_limit

FORMULA_SECONDS = 3.0  # for one formula, or one line of working
PROBLEM_SECONDS = 10.0  # for a whole problem, or a whole derivation

# The limit is on the processor's time, so that a busy machine marks alike. Not every browser
# measures that, so the clock on the wall is watched too, with this many times the patience.
_PATIENCE = 6

_ENDS = ContextVar("ends", default=(math.inf, math.inf))


class Undecided(SolverError):
    """The check met a limit, so the work is neither right nor wrong."""


class _Deadline(Clock):
    """The clock of the innermost `limited` block."""

    def check(self) -> None:
        used, wall = _ENDS.get()
        if time.monotonic() > wall or time.process_time() > used:
            raise OutOfTime


CLOCK = _Deadline(PROBLEM_SECONDS)


@contextmanager
def limited(seconds: float = FORMULA_SECONDS) -> Iterator[None]:
    """Raise `Undecided` if the block takes too long. An outer limit still holds."""
    used, wall = _ENDS.get()
    ends = (
        min(used, time.process_time() + seconds),
        min(wall, time.monotonic() + _PATIENCE * seconds),
    )
    before = _ENDS.set(ends)
    try:
        yield
    except Undecided:
        raise
    except (OutOfTime, SolverError, RecursionError, OverflowError):
        raise Undecided("It takes too long to check. Write it in a simpler way.") from None
    finally:
        _ENDS.reset(before)


def watched() -> AbstractContextManager[None]:
    """A block in which SymPy too is stopped when the time is up."""
    CLOCK.check()
    return time_limit(_ENDS.get()[0] - time.process_time(), time.process_time)
