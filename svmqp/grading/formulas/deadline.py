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

_END = ContextVar("end", default=math.inf)


@contextmanager
def limited(seconds: float = MAX_SECONDS) -> Iterator[None]:
    """Raise `Undecided` if the block takes too long."""
    before = _END.set(min(_END.get(), time.monotonic() + seconds))
    try:
        yield
    except Undecided:
        raise
    except (OutOfTime, SolverError, RecursionError, OverflowError):
        raise Undecided("It takes too long to check. Write it in a simpler way.") from None
    finally:
        _END.reset(before)


def look_at_clock() -> None:
    """Leave the `limited` block if its time is up."""
    if time.monotonic() > _END.get():
        raise OutOfTime


def watched() -> AbstractContextManager[None]:
    """A block in which SymPy too is stopped when the time is up."""
    return time_limit(_END.get() - time.monotonic())
