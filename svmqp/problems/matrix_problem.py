"""A problem that came as matrices: a `QP`, a file, or what a cvxpy problem was turned into."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from svmqp.formats.imported import ImportedQP
from svmqp.language.blocks import Block
from svmqp.language.duality import Derivation
from svmqp.language.formulation import Formulation
from svmqp.matrices import numbered
from svmqp.problems.problem import Place, Problem, WrittenRow, price_sign
from svmqp.qp.problem import QP, ReducedDual, float_matrices


class MatrixProblem(Problem):
    """`qp` under the names and signs that it was written with.

    `variables` and `rows` map each name that the user wrote to its indices in z = (x, λ, ν), in an
    array of the shape that it has. What they leave out are helpers. By default each variable and
    each row of `qp` stands for itself. `signs` has "≤" or "≥" for each row of G.
    """

    description = "Quadratic program"

    _sense: Literal["min", "max"]
    _signs: Sequence[str] | None
    _written_variables: Mapping[str, np.ndarray] | None
    _written_rows: Mapping[str, np.ndarray] | None

    def __init__(
        self,
        qp: QP,
        sense: Literal["min", "max"] = "min",
        signs: Sequence[str] | None = None,
        variables: Mapping[str, np.ndarray] | None = None,
        rows: Mapping[str, np.ndarray] | None = None,
    ) -> None:
        vars(self).update(
            _primal=qp,
            _sense=sense,
            _signs=signs,
            _written_variables=variables,
            _written_rows=rows,
            came_as_qp=variables is None,
        )

    @classmethod
    def imported(cls, source: ImportedQP) -> "MatrixProblem":
        """The problem that a file or a cvxpy program states."""
        qp = QP(**source.arguments)
        if not source.variables:
            return cls(qp, source.sense)
        n, p, signs, rows = len(qp.c), len(qp.h), np.full(len(qp.h), "≤"), {}
        for name, (sign, shape, at, *_) in source.constraints.items():
            rows[name] = (n + p + at if sign == "=" else n + at).reshape(
                shape if np.prod(shape) == len(at) else -1
            )
            if sign == "≥":
                signs[at] = sign
        variables = {name: at.reshape(shape) for name, (shape, at, _) in source.variables.items()}
        return cls(qp, source.sense, signs.tolist(), variables, rows)

    @property
    def sense(self) -> Literal["min", "max"]:
        return self._sense

    @property
    def title(self) -> str:
        P = float_matrices(self.primal()).P
        is_curved = P.diagonal().any() or len(P.nonzero()[0])
        return "Quadratic program" if is_curved else "Linear program"

    @cached_property
    def derivation(self) -> Derivation:
        return self._dual.derivation

    @cached_property
    def formulation(self) -> Formulation:
        """The blocks that the rules of the dual take. They are not those of `variables`."""
        return replace(self.derivation.primal, sense=self.sense)

    @cached_property
    def layout(self) -> tuple[tuple[Block, Place], ...]:
        multipliers = [(row.block.multiplier or row.block, row.place) for row in self.rows]
        return (*self._variables, *multipliers)

    @property
    def variables(self) -> tuple[Block, ...]:
        return tuple(block for block, _ in self._variables)

    @cached_property
    def rows(self) -> tuple[WrittenRow, ...]:
        qp = self.primal()
        n, p, names = len(qp.c), len(qp.h), qp.inequality_names + qp.equality_names
        letters = [*numbered("λ{}", p), *numbered("ν{}", len(qp.k))]
        signs: list[Any] = [*(self._signs or "≤" * p), *"=" * len(qp.k)]
        written = _one_by_one(names, n) if self._written_rows is None else self._written_rows
        rows = []
        for name, at in written.items():
            multiplier = _block(f"multiplier of {name}", letters, at - n)
            block = replace(_block(name, names, at - n), multiplier=multiplier)
            sign: Any = signs[at.flat[0] - n] if at.size else "≤"
            rows.append(WrittenRow(block, sign, at.ravel(), price_sign(self.sense, sign)))
        return tuple(rows)

    def unknowns(self, z: np.ndarray) -> dict[str, Any]:
        written = (self._written_variables or {}).items()
        return super().unknowns(z) | {name: z[at] for name, at in written if at.ndim > 1}

    def __repr__(self) -> str:
        turned = "The maximum of f is minus the minimum of −f, which is this QP:\n"
        return f"{turned if self.sense == 'max' else ''}{self.primal()!r}"

    @cached_property
    def _variables(self) -> list[tuple[Block, Place]]:
        names, written = self.primal().variable_names, self._written_variables
        if written is None and list(names) == numbered("x{}", len(names)):
            return [(Block("x", "x{}", range(len(names))), slice(0, len(names)))]
        written = _one_by_one(names, 0) if written is None else written
        return [(_block(name, names, at), at.ravel()) for name, at in written.items()]

    @cached_property
    def _dual(self) -> ReducedDual:
        return self.primal().dual(reduced=True)


def _one_by_one(names: Sequence[str], start: int) -> dict[str, np.ndarray]:
    """Each name with its own index. A name that is repeated gets its count: "cap (2)"."""
    seen: Counter[str] = Counter()
    places = {}
    for index, name in enumerate(names, start):
        seen[name] += 1
        places[name if seen[name] == 1 else f"{name} ({seen[name]})"] = np.array(index)
    return places


def _block(name: str, labels: Sequence[str], at: np.ndarray) -> Block:
    if at.ndim == 0:
        return Block(name, labels[int(at)])
    return Block(name, "{}", tuple(labels[i] for i in at.flat))
