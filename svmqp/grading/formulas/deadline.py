"""The time that one formula may take, without the threads or signals that a browser lacks.

Our own loops look at the clock. SymPy does not, so a call of it that could take long is `watched`.
That halves its speed, which is why not every call is.
"""

import math
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from svmqp.errors import SolverError
from svmqp.grading.equivalence.arithmetic import Undecided
from svmqp.smooth.time_limit import OutOfTime, time_limit

MAX_SECONDS = 5.0  # for one formula, or one line of working

# The limit is on the processor's time, so that a busy machine marks alike. Not every browser
# measures that, so the clock on the wall is watched too, with this many times the patience.
_PATIENCE = 4

_ENDS = ContextVar("ends", default=(math.inf, math.inf))


@contextmanager
def limited(seconds: float = MAX_SECONDS) -> Iterator[None]:
    """Raise `Undecided` if the block takes too long."""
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


def look_at_clock() -> None:
    """Leave the `limited` block if its time is up."""
    used, wall = _ENDS.get()
    if time.process_time() > used or time.monotonic() > wall:
        raise OutOfTime


def watched() -> AbstractContextManager[None]:
    """A block in which SymPy too is stopped when the time is up."""
    look_at_clock()
    return time_limit(_ENDS.get()[0] - time.process_time())
