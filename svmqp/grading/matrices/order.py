"""Orders in which a student may have the variables. The comparison decides among them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, permutations

import numpy as np
import scipy.sparse as sp

from svmqp.display.text import listing
from svmqp.grading.matrices.comparison import Expected, MatrixComparison
from svmqp.grading.matrices.rows import Rows
from svmqp.grading.matrices.submission import Submission
from svmqp.tolerances import STEP_ROUNDING, TIE

_MOST_MATCHED = 2000
_MOST_TIES = 100
_ROUNDS = 4


def comparisons(right: Expected, submission: Submission, tol: float) -> Iterator[MatrixComparison]:
    """The submission beside the right QP under each likely order, the standard one first."""
    sizes = right.sizes_for(submission)
    plain = MatrixComparison(
        submission=submission, right=right, columns=np.arange(sum(sizes)), tol=tol
    )
    yield plain
    if plain.c is None or plain.given_P is None:
        return
    orders = [block_orders(sizes), orders_by_role(plain) if len(sizes) > 1 else ()]
    if right.find_factor is None:
        orders += [matched_orders(plain), block_orders([1] * sum(sizes) if sum(sizes) < 5 else [])]
    yield from (replace(plain, columns=columns) for each in orders for columns in each)


def orders_by_role(plain: MatrixComparison) -> Iterator[np.ndarray]:
    """Squared variables first, then those with no cost, then those with a price: (w, b, ξ)."""
    assert plain.c is not None and plain.given_P is not None
    priced = plain.c.given != 0
    roles = np.where(priced, 2, plain.given_P.diagonal() == 0)
    yield np.argsort(roles, kind="stable")
    if plain.stated_G is not None and len(plain.stated_G):  # each slack goes with its first row
        left, right = plain.stated_G.sides()
        places = abs(left[right != 0]).argmax(axis=0) if right.any() else 0
        yield np.lexsort((np.ravel(places) * priced, roles))


def block_orders(sizes: Sequence[int]) -> Iterator[np.ndarray]:
    """The column of each variable, for each order of a few blocks. The standard one is first."""
    blocks = [block for block in np.split(np.arange(sum(sizes)), np.cumsum(sizes)) if len(block)]
    for order in permutations(blocks) if 0 < len(blocks) <= 5 else ():
        yield np.argsort(np.concatenate(order))


def matched_orders(plain: MatrixComparison) -> Iterator[np.ndarray]:
    """Orders that give each variable the column that looks most like its own.

    A column is described by its entries, then by those of its rows, and so on, in a way that no
    order or scale of the rows changes. This is the colour refinement of graph theory, with numbers
    for colours. The early descriptions survive a wrong entry, and the late ones tell all apart.
    """
    from scipy.optimize import linear_sum_assignment  # slow to import
    from scipy.spatial.distance import cdist

    n, right = len(plain.columns), plain.expected.matrices
    if plain.given_P is None or plain.c is None or plain.G is None or plain.A is None:
        return
    if not 1 < n <= _MOST_MATCHED:
        return
    theirs = _Graph(plain.given_P, plain.c.given, plain.G, plain.A)
    ours = _Graph(right.P, right.c, plain.expected_G, plain.expected_A)
    tags = np.zeros((2, n))
    for tie in range(1, _MOST_TIES):
        mine, yours = ours.descriptions(tags[0]), theirs.descriptions(tags[1])
        for rounds in (_ROUNDS, 2, 1) if tie == 1 else (_ROUNDS,):
            costs = np.nan_to_num(cdist(mine[:, : 4 * rounds], yours[:, : 4 * rounds], "cityblock"))
            found = linear_sum_assignment(costs - STEP_ROUNDING * np.eye(n))[1]
            if rounds == _ROUNDS:
                best = found
            if tie == 1:
                yield found
        # Symmetry leaves a choice, and making it narrows the others.
        twins = np.flatnonzero((cdist(mine, mine, "cityblock") < TIE).sum(axis=1) > 1)
        if len(twins) == 0:
            break
        tags[0, twins[0]] = tags[1, best[twins[0]]] = np.sqrt(tie + 1)
    yield best


def described(names: Sequence[str], columns: np.ndarray) -> str:
    """The student's order, such as (w, ξ, b), with one letter for a whole block in its order."""
    stems = [re.sub(r"\[?\d+\]?$", "", name) for name in names]
    words: list[str] = []
    for stem, run in groupby(np.argsort(columns).tolist(), stems.__getitem__):
        members = list(run)
        whole = stem and len(members) == stems.count(stem) > 1 and members == sorted(members)
        words += [stem] if whole else [names[i] for i in members]
    return f"({', '.join(words)})" if len(words) <= 16 else listing("", words, 16)


class _Graph:
    """A QP with its objective and each of its rows scaled to a largest entry of 1."""

    def __init__(self, P: sp.csr_array, c: np.ndarray, G: Rows, A: Rows) -> None:
        size = max(abs(P.data).max(initial=0), abs(c).max()) or 1.0
        self.P, self.c = _flattened(P / size), _flattened(sp.csr_array(c[None] / size)).toarray()[0]
        rows = sp.vstack([G.matrix, A.matrix, -A.matrix], format="csr")
        if rows.shape[0]:
            rows = sp.diags_array(1 / abs(rows).max(axis=1).toarray().ravel()) @ rows
        rows = _flattened(rows)
        keys = rows @ np.random.default_rng(0).normal(size=rows.shape[1])
        rows = rows[np.unique(keys.round(9), return_index=True)[1]]  # a repeated row counts once
        self.rows, self.right = rows[:, :-1], rows[:, [-1]].toarray().ravel()

    def descriptions(self, tags: np.ndarray) -> np.ndarray:
        """Four numbers for each variable and each round."""
        P, rows, found = self.P, self.rows, []
        colour = np.cos(P.diagonal() + 0.7 * self.c + tags)
        for _ in range(_ROUNDS):
            shade = 2 + np.sin(self.right + (rows @ (2 + colour)) / (1 + abs(rows).sum(axis=1)))
            linked = (P @ (2 + colour)) / (1 + abs(P).sum(axis=1))
            weight = 1 + abs(rows).sum(axis=0)
            found += [3 * colour, linked, shade @ rows / weight, shade @ abs(rows) / weight]
            colour = np.cos(np.array([0.4, 0.7, 1.1, 0.9]) @ found[-4:])
        return np.column_stack(found)


def _flattened(M: sp.csr_array) -> sp.csr_array:
    """Square roots with their signs, so that a feature in small units is still heard."""
    M = sp.csr_array(M, copy=True)
    M.data = np.sign(M.data) * np.sqrt(abs(M.data))
    return M
