"""The corners of a parametric QP in fractions. See `svmqp.active_set.parametric`."""

from dataclasses import replace

import numpy as np

from svmqp.active_set.parametric import Enough, ParametricBox, Trace, corners, judged
from svmqp.exact.basis import ExactBasis, settle
from svmqp.exact.clock import Clock
from svmqp.exact.scaled import ZERO, Scaled


def trace_exactly(line: ParametricBox, enough: Enough, clock: Clock) -> Trace:
    """Follow a line whose M is `Scaled`, to t = 0 or until `enough(t, z)`."""
    box, z = line.box, line.z.copy()
    basis = ExactBasis(replace(box, q=box.q + line.start * line.slope), line.basic, clock)
    w = settle(basis, z)
    found = [(line.start, z + ZERO)]
    for t, corner in corners(basis, line, z, w, line.start, ZERO):
        found.append((t, corner + ZERO))
        if enough(t, corner):
            break
    ws = [basis.N.times(Scaled.of(z)).plus(Scaled.of(box.q + t * line.slope)) for t, z in found]
    ts, zs = (np.array(part, dtype=object) for part in zip(*found, strict=True))
    none = np.zeros((len(found), 1), dtype=object)
    return Trace(ts, zs, *judged(box, zs, np.array([w.fractions() for w in ws]), 0, none))
