"""Arrays under the letters of other tools, renamed to ours.

| tool | objective | inequalities | equalities |
| --- | --- | --- | --- |
| svmqp | ½xᵀPx + cᵀx + d | Gx ≤ h | Ax = k |
| CVXOPT, qpsolvers | ½xᵀPx + qᵀx | Gx ≤ h | Ax = b |
| MATLAB's quadprog | ½xᵀHx + fᵀx | Ax ≤ b | Aeq x = beq |
| OSQP | ½xᵀPx + qᵀx + r | l ≤ Ax ≤ u | l = u |
| R's quadprog | ½xᵀ Dmat x − dvecᵀx | Amatᵀx ≥ bvec | the first meq of those |
| Python's quadprog | ½xᵀGx − aᵀx | Cᵀx ≥ b | the first meq of those |
"""

from collections.abc import Collection, Mapping
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.arrays import as_number, as_vector
from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.formats.imported import ImportedQP, two_sided_rows
from svmqp.matrices import as_sparse, numbered

NAMES = ("variable_names", "inequality_names", "equality_names")
NO_BOUND = 1e20  # what solvers write for infinity

_OURS = (*"PcdGhAk", "lb", "ub", *NAMES)
_RENAMED = {"H": "P", "q": "c", "f": "c", "r": "d", "Aeq": "A", "beq": "k"}
_GOLDFARB_IDNANI = {"R": ("Dmat", "dvec", "Amat", "bvec"), "Python": ("G", "a", "C", "b")}
_KNOWN = (*_OURS, *_RENAMED, *"blu", *_GOLDFARB_IDNANI["R"], "a", "C", "meq")
# What people save beside a problem, and which cannot change it.
_REMARKS = ("name", "title", "description", "comment", "m", "n", "x0", "options", "solver")
_ADVICE = (
    "Use P, c and d for the objective, G and h for Gx ≤ h, A and k for Ax = k, and lb and ub for "
    "bounds; or CVXOPT's P, q, G, h, A, b; or quadprog's H, f, A, b, Aeq, beq."
)


def names_a_qp(names: Collection[str]) -> bool:
    """Whether arrays of these names are meant as a QP, rightly or not, and not as points."""
    given = {_spelled(name) for name in names}
    quadratic, linear = given & {"P", "Q", "H", "Dmat"}, given & {"c", "q", "f", "dvec"}
    if (quadratic and linear) or given & {"svmqp_format", *NAMES}:
        return True
    if {name.lower() for name in given} & {"y", "label", "labels", "target", "targets"}:
        return False
    constrained = given & {"lb", "ub", "Aeq"} or (given & {"A", "G"} and given & set("bhku"))
    return bool(quadratic or (linear and constrained) or {"G", "a"} <= given)


def is_remark(name: str) -> bool:
    """Whether an entry of this name is no part of the problem."""
    return name.lower() in _REMARKS


def from_letters(arrays: Mapping[str, Any], kind: str) -> ImportedQP:
    """The QP in these arrays. An empty one counts as left out, as it does in MATLAB."""
    given: dict[str, Any] = {}
    for name, value in arrays.items():
        if is_remark(name) or value is None or 0 in np.shape(value):
            continue
        if (letter := _spelled(name)) not in _KNOWN:
            raise InputError(f"It holds {name!r:.60}, which is not a part of a QP. {_ADVICE}")
        if letter in given:
            raise InputError(f"It holds {letter} twice, once as {name!r}. Give only one.")
        given[letter] = value
    for language, letters in _GOLDFARB_IDNANI.items():
        if letters[1] in given:
            return _from_goldfarb_idnani(given, letters, f"{kind}, as for {language}'s quadprog")
    if stray := [name for name in (*_GOLDFARB_IDNANI["R"], "C", "meq") if name in given]:
        raise InputError(f"It holds {stray[0]} without the vector a or dvec. {_ADVICE}")
    if not given.keys() & set("PHcqf"):
        raise InputError(f"It holds no objective, and so is not a QP. {_ADVICE}")

    renamed, reading = dict(_RENAMED), ""
    if given.keys() & {"l", "u"}:
        given, reading = _without_sides(given), ", with l ≤ Ax ≤ u"
    elif given.keys() & {"A", "b"} and "k" not in given:
        _require_pair(given, "A", "b")
        equal = _holds_equalities(given)
        renamed |= {"b": "k"} if equal else {"A": "G", "b": "h"}
        reading = ", with Ax = b as in CVXOPT" if equal else ", with Ax ≤ b as in quadprog"
    renamed.setdefault("b", "k")
    _require_pair(given, "Aeq", "beq")
    theirs: dict[str, str] = {}
    for name in given:
        if (first := theirs.setdefault(renamed.get(name, name), name)) != name:
            raise InputError(f"{first} and {name} are two names for one array. {_ADVICE}")
    changes = [f"{name} is our {ours}" for ours, name in theirs.items() if name != ours]
    notes = [f"Read as a QP in {kind}{reading}."]
    notes += [f"Its {listing('', changes, 9)}."] if changes else []
    return ImportedQP({ours: given[name] for ours, name in theirs.items()}, tuple(notes))


def _spelled(name: str) -> str:
    """Case tells H from h, but nothing tells LB from lb."""
    return next((known for known in _KNOWN if known[1:] and known.lower() == name.lower()), name)


def _require_pair(given: Collection[str], left: str, right: str) -> None:
    if (left in given) != (right in given):
        raise InputError(f"It holds only one of {left} and its right side {right}. {_ADVICE}")


def _holds_equalities(given: Collection[str]) -> bool:
    """What A and b mean, where the other letters leave no doubt."""
    cvxopt = any(name in given for name in ("q", "G"))
    quadprog = any(name in given for name in ("H", "f", "Aeq"))
    if cvxopt == quadprog:
        raise InputError(
            "A and b could mean Ax = b, as in CVXOPT, or Ax ≤ b, as in MATLAB's quadprog, and the "
            "other letters do not say which. Call them A and k for equalities, or G and h for "
            "inequalities."
        )
    return cvxopt


def _without_sides(given: dict[str, Any]) -> dict[str, Any]:
    if "A" not in given or given.keys() & {*"Ghkb", "Aeq", "beq", *NAMES[1:]}:
        raise InputError(
            "l and u are read as in OSQP, where l ≤ Ax ≤ u are all the rows. "
            "For bounds on x, call them lb and ub."
        )
    rows = as_sparse(given["A"], "A")
    m = rows.shape[0]
    lower, upper = (
        as_vector(given.get(name, np.full(m, none)), name, m, "one for each row of A")
        for name, none in (("l", -np.inf), ("u", np.inf))
    )
    lower = np.where(lower <= -NO_BOUND, -np.inf, lower)
    upper = np.where(upper >= NO_BOUND, np.inf, upper)
    rest = {name: value for name, value in given.items() if name not in ("l", "u")}
    return rest | two_sided_rows(rows, lower, upper, numbered("row {}", m))


def _from_goldfarb_idnani(given: dict[str, Any], letters: tuple[str, ...], kind: str) -> ImportedQP:
    """The constraints are the columns of their matrix, and the linear term is subtracted."""
    D, d, A, b = letters
    if D not in given or given.keys() - {*letters, "meq"} or (b in given and A not in given):
        raise InputError(f"Beside {d}, give {D}, and nothing more than {A}, {b} and meq. {_ADVICE}")
    arguments = {"P": given[D], "c": _negated(given[d], d)}
    if A in given:
        rows = _negated(given[A], A)
        rows = sp.csr_array(rows.T) if sp.issparse(rows) else np.atleast_2d(rows.T)
        m, meq = rows.shape[0], as_number(given.get("meq", 0), "meq")
        sides = np.ravel(_negated(given.get(b, np.zeros(m, int)), b))
        if len(sides) != m or meq not in range(m + 1):
            raise InputError(
                f"{A} has {m} columns, one for each constraint. "
                f"Give {b} as many entries, and a meq from 0 to {m}."
            )
        q = int(meq)
        arguments |= {"A": -rows[:q], "k": -sides[:q], "G": rows[q:], "h": sides[q:]}
    note = f"Read as a QP in {kind}: minimise ½xᵀ{D}x − {d}ᵀx subject to {A}ᵀx ≥ {b}."
    return ImportedQP(arguments, (note,))


def _negated(values: Any, name: str) -> Any:
    # Fractions stay as they are, and MATLAB's unsigned integers must not wrap round.
    if not sp.issparse(values) and (values := np.asarray(values)).dtype.kind == "O":
        return -values
    if values.dtype.kind not in "biuf":
        raise InputError(f"{name} does not hold real numbers. Save it again.")
    return -values.astype(float)
