"""A time limit for SymPy, which has none, without the threads or signals that a browser lacks.

Python calls a trace function at the start of every function. Ours looks at the clock there.
"""

import inspect
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from types import FrameType

_CALLS_BETWEEN_LOOKS = 500


class OutOfTime(BaseException):
    """The time is up. It is no Exception, so that SymPy does not catch it on its way out."""


@contextmanager
def time_limit(seconds: float, now: Callable[[], float] = time.monotonic) -> Iterator[None]:
    """Raise OutOfTime inside SymPy after this many seconds. It replaces an outer limit."""
    import mpmath  # slow to import

    end, calls = now() + seconds, 0

    def look(frame: FrameType, event: str, argument: object) -> None:
        nonlocal calls
        calls += 1
        if calls > _CALLS_BETWEEN_LOOKS:
            if now() < end:
                calls = 0
            elif _can_raise(frame):
                raise OutOfTime

    previous, precision = sys.gettrace(), mpmath.mp.prec
    sys.settrace(look)
    try:
        yield
    finally:
        sys.settrace(previous)
        mpmath.mp.prec = precision


def _can_raise(frame: FrameType) -> bool:
    """Python ignores an exception in a generator that it is closing, or in a finaliser."""
    is_generator = frame.f_code.co_flags & inspect.CO_GENERATOR
    return not is_generator and frame.f_globals.get("__name__", "").startswith(("sympy", "mpmath"))
