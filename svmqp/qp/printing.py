"""A QP as labelled block matrices, in text and in LaTeX."""

import math
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from svmqp.display.matrix import MOST_SHOWN, LabelledMatrix, entry_text
from svmqp.display.text import for_console
from svmqp.errors import InputError
from svmqp.language.blocks import Block, Names
from svmqp.matrices import Matrices

MAX_ENTRIES_IN_FULL = 100_000


def ruled_sizes(blocks: Sequence[Block]) -> list[int]:
    """The sizes of the parts between two ruled lines. Scalars in a row are one part."""
    sizes = []
    for is_scalar, run in groupby(blocks, key=lambda block: block.items is None):
        own = [block.size for block in run]
        sizes += [len(own)] if is_scalar else own
    return sizes


class Listing(NamedTuple):
    """What is printed of a QP. `blocks` has the sizes of the blocks of x, of G and of A."""

    matrices: Matrices
    names: Names
    blocks: Sequence[Sequence[int]]
    exact: bool

    def text(self) -> str:
        """The problem in a line, then [P | c], [G | h] and [A | k]."""
        M = self.matrices
        constraints = ", ".join(_present(M, "Gx ≤ h", "Ax = k"))
        statement = (
            f"minimise ½xᵀPx + cᵀx + d{constraints and '  subject to  '}{constraints}\n"
            f"variables: {len(M.c)}, inequalities: {len(M.h)}, equalities: {len(M.k)}, "
            f"d = {entry_text(M.d, self.exact, 6)}"
        )
        return "\n\n".join([for_console(statement), *(part.text() for part in self.augmented())])

    def latex(self, elide: bool) -> str:
        """The same as one `aligned` environment."""
        M = self.matrices
        entries = len(M.c) * (len(M.c) + len(M.h) + len(M.k))
        if not elide and entries > MAX_ENTRIES_IN_FULL:
            raise InputError(
                f"This QP has {entries:,} entries, and at most {MAX_ENTRIES_IN_FULL:,} are written "
                "out in full. Leave out elide=False, or use qp.save."
            )
        constraints = r",\ ".join(_present(M, r"Gx \le h", "Ax = k"))
        statement = (
            r"\text{minimise}\ \tfrac12 x^\top P x + c^\top x"
            + (rf" + d \quad (d = \text{{{entry_text(M.d, self.exact, 6)}}})" if M.d else "")
            + (constraints and rf" \quad \text{{subject to}}\ {constraints}")
        )
        most = MOST_SHOWN if elide else math.inf
        lines = [statement, *(part.latex(most) for part in self.augmented())]
        return "\\begin{aligned}\n& " + " \\\\[1ex]\n& ".join(lines) + "\n\\end{aligned}"

    def augmented(self) -> list[LabelledMatrix]:
        """[P | c], [G | h] and [A | k], leaving out any that has no rows."""
        return [
            LabelledMatrix(
                symbol=f"[{left} | {right}]",
                left=getattr(self.matrices, left),
                right=getattr(self.matrices, right),
                row_names=names,
                column_names=[*self.names.variable_names, right],
                row_blocks=blocks,
                column_blocks=self.blocks[0],
                exact=self.exact,
            )
            for left, right, names, blocks in zip(
                "PGA", "chk", self.names, self.blocks, strict=True
            )
            if names
        ]


def _present(M: Matrices, inequalities: str, equalities: str) -> list[str]:
    return [text for text, right in ((inequalities, M.h), (equalities, M.k)) if len(right)]
