"""Equivalent ways to put one QP to a back-end, for when the plainest fails.

Multiplying a row by a positive number, or measuring a variable in another unit, changes the numbers
that a solver sees but not the problem. Leaving out a constraint gives a relaxation, whose optimum
solves the QP if it satisfies that constraint too. Each form can map its answer back.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import scipy.sparse as sp

from svmqp.matrices import Matrices
from svmqp.qp.problem import QP, ConvexQP, convex_matrices, float_matrices, has_semidefinite_P
from svmqp.qp.refinement import Correction
from svmqp.qp.relaxations import Relaxation, relaxations
from svmqp.qp.scaling import equilibrate
from svmqp.tolerances import CANCELLATION, RIDGE

_AGAIN = "The back-end failed on the QP as given, so it was asked again"


@dataclass(frozen=True, eq=False)
class Form:
    """The back-end is given `qp`, and `recovered` makes of its answer one to `relaxation`."""

    qp: QP
    relaxation: Relaxation
    recovered: Callable[[np.ndarray], np.ndarray] = np.asarray
    remarks: tuple[str, ...] = ()


def forms(qp: QP, best_x: Callable[[], np.ndarray | None]) -> Iterator[Form]:
    """The QP as given, then without its far constraints, and then all these in balanced units.

    Last comes the QP in the units of `best_x()`, the best answer so far.
    """
    matrices = float_matrices(qp) if has_semidefinite_P(qp) else convex_matrices(qp)
    whole = Relaxation.of(matrices, np.ones(len(qp.h), bool))
    plain = [Form(qp if has_semidefinite_P(qp) else _posed(matrices), whole)]
    yield plain[0]
    for relaxed in relaxations(matrices):
        remark = (
            f"{_AGAIN} without {np.count_nonzero(~relaxed.kept)} of the constraints, whose bounds "
            "are very large. The answer is checked against all of them."
        )
        plain.append(Form(_posed(relaxed.matrices), relaxed, remarks=(remark,)))
        yield plain[-1]
    for form in plain:
        scaling = equilibrate(form.relaxation.matrices.as_sparse())
        yield Form(
            _posed(scaling.matrices),
            form.relaxation,
            partial(np.multiply, scaling.unit),
            form.remarks or (f"{_AGAIN} with its rows and columns rescaled.",),
        )
    if (x := best_x()) is not None and (smaller := _in_units_of(plain[0], x)):
        yield smaller


def refined(form: Form, z: np.ndarray) -> Form:
    """The form that asks for the correction to z, a rough answer to the same relaxation."""
    correction = Correction.at(form.relaxation.matrices, z)
    scaling = equilibrate(correction.matrices)
    return replace(
        form,
        qp=_posed(scaling.matrices),
        recovered=lambda step: correction.applied(step * scaling.unit),
        remarks=(*form.remarks, "The back-end was asked for a correction to its first answer."),
    )


def _in_units_of(whole: Form, x: np.ndarray) -> Form | None:
    """The form in which a rough answer x is small, or None if it is so already.

    An interior-point solver adds about 1e-8·x to the gradient, which spoils an x of 10⁷. Balancing
    cannot help with that, since it sees only the data.
    """
    size = np.linalg.norm(x) / len(x) ** 0.5
    if not CANCELLATION < size < np.inf:
        return None
    M, unit = whole.relaxation.matrices, 2.0 ** np.round(np.log2(size))
    # The objective is divided by the same unit, which leaves the multipliers as they are.
    smaller = M._replace(P=M.P * unit, d=M.d / unit, h=M.h / unit, k=M.k / unit)
    units = np.append(np.full(len(x), unit), np.ones(len(M.h) + len(M.k)))
    remark = f"{_AGAIN} with x measured in units of {unit:g}."
    return Form(_posed(smaller), whole.relaxation, partial(np.multiply, units), (remark,))


def with_ridge(balanced: Form) -> Form:
    """The last resort, for a back-end that gives no point where P is singular."""
    P = balanced.qp.sparse.P + RIDGE * sp.eye_array(len(balanced.qp.c))
    remark = (
        f"{_AGAIN} in balanced units with {RIDGE:g} added to the diagonal of P. Its answer was "
        "polished and checked without that."
    )
    return replace(balanced, qp=_posed(balanced.qp.sparse._replace(P=P)), remarks=(remark,))


def _posed(matrices: Matrices) -> QP:
    return ConvexQP(**matrices._asdict())
