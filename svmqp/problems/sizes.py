"""The largest problems on points that are written out as explicit matrices."""

from svmqp.errors import InputError
from svmqp.kernels.spaces import MAX_ENTRIES

MAX_KERNEL_POINTS = 5_000
MAX_PRIMAL_POINTS = 200_000

_OTHER_METHODS = (
    "Use backend='smo' for a kernel, backend='ipm' for the linear kernel, or working_set=True: "
    "none of them forms the whole QP."
)


def require_explicit_size(m: int, n: int | None, advice: str = _OTHER_METHODS) -> None:
    """Refuse a primal with n explicit features, or for None an m × m matrix, that is too large."""
    if n is None and m > MAX_KERNEL_POINTS:
        limit = f"{MAX_KERNEL_POINTS:,} points for a dual or a kernel, and this has {m:,}"
    elif n is not None and (m > MAX_PRIMAL_POINTS or m * n > MAX_ENTRIES):
        limit = (
            f"{MAX_PRIMAL_POINTS:,} points and {MAX_ENTRIES:,} entries of X for a primal, "
            f"and this has {m:,} × {n:,}"
        )
    else:
        return
    raise InputError(f"An explicit QP is limited to {limit}. {advice}")
