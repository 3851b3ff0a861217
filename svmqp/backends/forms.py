"""Equivalent ways to put one QP to a back-end, for when the plainest fails."""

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
from svmqp.tolerances import RIDGE

_AGAIN = "The back-end failed on the QP as given, so it was asked again"


@dataclass(frozen=True, eq=False)
class Form:
    """The back-end is given `qp`, and `recovered` makes of its answer one to `relaxation`."""

    qp: QP
    relaxation: Relaxation
    recovered: Callable[[np.ndarray], np.ndarray] = np.asarray
    remarks: tuple[str, ...] = ()


def forms(qp: QP) -> Iterator[Form]:
    """The QP as given, then without its far constraints, and then all these in balanced units."""
    matrices = float_matrices(qp) if has_semidefinite_P(qp) else convex_matrices(qp)
    whole = Relaxation.of(matrices, np.ones(len(qp.h), bool))
    plain = [Form(qp if has_semidefinite_P(qp) else _posed(matrices), whole)]
    yield plain[0]
    for relaxed in relaxations(matrices):
        remark = (
            f"{_AGAIN} without {np.count_nonzero(~relaxed.kept)} of the constraints, whose bounds "
            "lie far off. The answer is checked against all of them."
        )
        plain.append(Form(_posed(relaxed.matrices), relaxed, remarks=(remark,)))
        yield plain[-1]
    for form in plain:
        scaling = equilibrate(form.relaxation.matrices.as_sparse())
        yield Form(
            _posed(scaling.matrices),
            form.relaxation,
            partial(np.multiply, scaling.unit),
            form.remarks or (f"{_AGAIN} in balanced units.",),
        )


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
