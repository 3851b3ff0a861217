"""Bounds on x as rows of Gx ≤ h."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_fraction, as_fractions, as_vector, frozen, unrounded
from svmqp.display.text import number
from svmqp.errors import InputError
from svmqp.matrices import Matrices


def with_bounds(
    M: Matrices, originals: dict[str, np.ndarray], lb: Any, ub: Any, variables: Sequence[str]
) -> tuple[Matrices, dict[str, np.ndarray], tuple[str, ...]]:
    """Add −xⱼ ≤ −lbⱼ and then xⱼ ≤ ubⱼ for each finite bound, and give the new rows' names."""
    n, originals = len(M.c), dict(originals)
    G, h, exact_h, names = [sp.csr_array(M.G)], [M.h], [originals.get("h", M.h)], []
    for given, name, sign, relation in ((lb, "lb", -1, "≥"), (ub, "ub", 1, "≤")):
        bounds, original = _checked(given, name, sign, n)
        finite = np.flatnonzero(np.isfinite(bounds)).tolist()
        values = bounds[finite] if original is None else as_fractions(original[finite])
        G.append(sign * sp.eye_array(n, format="csr")[finite])
        h.append(sign * bounds[finite] + 0.0)
        exact_h.append(sign * values)
        names += [
            f"{variables[j]} {relation} {number(v)}" for j, v in zip(finite, values, strict=True)
        ]
    if any(part.dtype != float for part in exact_h):
        entries = [v if v == np.inf else as_fraction(v) for part in exact_h for v in part]
        originals["h"] = frozen(np.array(entries, dtype=object))
    if "G" in originals:
        rows = [as_fractions(originals["G"]), *map(as_fractions, G[1:])]
        originals["G"] = frozen(np.vstack(rows))
    M = M._replace(G=sp.vstack(G, format="csr"), h=frozen(np.concatenate(h)))
    return M.stored(), originals, tuple(names)


def _checked(given: Any, name: str, sign: int, n: int) -> tuple[np.ndarray, np.ndarray | None]:
    if given is None:
        given = sign * np.inf
    if isinstance(given, list | tuple):  # None is how SciPy writes "no bound"
        given = [sign * np.inf if value is None else value for value in given]
    elif np.ndim(given) == 0:
        given = [given] * n
    bounds = as_vector(given, name, n, "one for each variable; or give one number for all")
    if (wrong := ~(sign * bounds > -np.inf)).any():
        raise InputError(
            f"{name} has {bounds[wrong.argmax()]} in row {wrong.argmax() + 1}, "
            f"which no x satisfies. Give a number, or {sign * np.inf} for no bound."
        )
    return bounds, unrounded(given, bounds)
