"""The formulas by which a student gets one part from others."""

from collections.abc import Callable, Iterator
from functools import partial, singledispatch
from typing import Any, NamedTuple

import numpy as np

from svmqp.grading.key import AnswerKey
from svmqp.grading.qp.key import QPKey
from svmqp.grading.quantities import Values
from svmqp.grading.svm.key import SVMKey
from svmqp.kernels.spaces import FeatureSpace
from svmqp.tolerances import ROUNDED_BY_STUDENT

# Nobody works by hand through a problem with more variables and rows than this.
MAX_UNKNOWNS = 1200


class FollowingRule(NamedTuple):
    """`results`, called with the `sources`, gives every value of `part` that follows from them."""

    part: str
    sources: tuple[str, ...]
    results: Callable[..., Any]


def rules(key: AnswerKey, given: Values) -> Iterator[FollowingRule]:
    """Every rule for this problem."""
    yield from _own_rules(key, given)
    yield FollowingRule("width", ("margin",), lambda margin: 2 * margin)
    yield FollowingRule("support_count", ("support",), lambda members: members.sum())
    yield FollowingRule("support_count", ("alpha",), np.count_nonzero)


@singledispatch
def _own_rules(key: AnswerKey, given: Values) -> Iterator[FollowingRule]:
    """The objective follows from the variables."""
    table = key.quantities
    variables = tuple(name for name in given if (found := table.find(name)) and found.role == "x")
    function = table["objective"].function
    if (
        function
        and table.covered({name: given[name] for name in variables})[: table.sizes[0]].all()
    ):

        def objective(*values: np.ndarray) -> Any:
            own = dict(zip(variables, values, strict=True))
            return function(table.overwritten(np.zeros(table.size), own))

        yield FollowingRule("objective", variables, objective)


@_own_rules.register
def _svm_rules(key: SVMKey, given: Values) -> Iterator[FollowingRule]:
    """α gives w, either gives b, and those give the rest."""
    svm, y, space = key.svm, key.svm.y, key.space
    C = np.zeros(len(y)) if svm.is_hard else svm.C

    def offsets(line: Callable[..., Any], v: np.ndarray) -> list[float]:
        g = line(v)[0]
        t = y - g
        # A support vector is one by the student's own account, or else the nearest of its class.
        own = [given[name] > 0 for name in ("support", "alpha") if name in given]
        if "alpha" in given:
            own.append((given["alpha"] > 0) & (given["alpha"] < svm.C - ROUNDED_BY_STUDENT))
        nearest = [t[y > 0][g[y > 0].argmin()], t[y < 0][g[y < 0].argmax()]]
        chosen = [t[mask] for mask in own if 0 < mask.sum() < max(len(y), 5)]
        return [b for ts in chosen or [nearest] for b in (*ts, np.mean(ts))] + [np.mean(nearest)]

    def from_line(name: str, line: Callable[..., Any]) -> Iterator[FollowingRule]:
        def shortfall(v: np.ndarray, b: np.ndarray) -> np.ndarray:
            return 1 - y * (line(v)[0] + b)

        def objective(v: np.ndarray, xi: np.ndarray) -> float:
            return line(v)[1] / 2 + C @ xi.clip(min=0)

        yield FollowingRule("b", (name,), partial(offsets, line))
        yield FollowingRule("margin", (name,), lambda v: line(v)[1] ** -0.5)
        yield FollowingRule("width", (name,), lambda v: 2 * line(v)[1] ** -0.5)
        yield FollowingRule(
            "on_margin", (name, "b"), lambda v, b: abs(shortfall(v, b)) < ROUNDED_BY_STUDENT
        )
        yield FollowingRule("xi", (name, "b"), lambda v, b: shortfall(v, b).clip(min=0))
        yield FollowingRule(
            "support", (name, "b"), lambda v, b: shortfall(v, b) > -ROUNDED_BY_STUDENT
        )
        if svm.is_hard:
            yield FollowingRule("objective", (name,), lambda v: line(v)[1] / 2)
        else:
            yield FollowingRule("objective", (name, "xi"), objective)
            yield FollowingRule(
                "objective", (name, "b"), lambda v, b: objective(v, shortfall(v, b))
            )

    if isinstance(space, FeatureSpace):
        yield FollowingRule("w", ("alpha",), lambda alpha: (alpha * y) @ space.Phi)
        yield from from_line("w", lambda w: (space.Phi @ w, w @ w))

    def dual_line(alpha: np.ndarray) -> tuple[np.ndarray, float]:
        used = np.flatnonzero(alpha)
        g = svm.kernel.block(svm.X, svm.X, used) @ (alpha * y)[used]
        return g, (alpha * y) @ g

    if "w" not in given:  # otherwise the student's line is that of their w
        yield from from_line("alpha", dual_line)
    yield FollowingRule(
        "objective", ("alpha",), lambda alpha: alpha.sum() - dual_line(alpha)[1] / 2
    )
    yield FollowingRule("support", ("alpha",), lambda alpha: alpha > 0)


@_own_rules.register
def _qp_rules(key: QPKey, given: Values) -> Iterator[FollowingRule]:
    """The same for any QP, read off its matrices. z is (x, λ, ν)."""
    unknowns, qp = key.quantities, key.qp
    n, p, size = len(qp.c), len(qp.h), unknowns.size
    if size > MAX_UNKNOWNS:
        return
    P, G, rows = qp.P, qp.G, np.vstack([qp.G, qp.A])
    found = [quantity for name in given if (quantity := unknowns.find(name))]
    readouts = {
        quantity.name: unknowns.readout(quantity.name) for quantity in found if quantity.role
    }
    variables = tuple(name for name in readouts if unknowns[name].role == "x")
    prices = tuple(name for name in readouts if name not in variables)
    written = unknowns.written
    # A slack such as ξ costs something, and only relaxes rows that have no other slack.
    slack = ~P.any(axis=0) & ~qp.A.any(axis=0) & (qp.c > 0) & (G <= 0).all(axis=0) & G.any(axis=0)
    slack &= (G[(G[:, slack] != 0).sum(axis=1) > 1] == 0).all(axis=0)

    slack &= written[:n]

    def covered(sources: tuple[str, ...]) -> np.ndarray:
        return unknowns.covered({name: given[name] for name in sources})

    def rule(
        part: str, sources: tuple[str, ...], results: Callable[[np.ndarray], Any]
    ) -> FollowingRule:
        def from_sources(*values: np.ndarray) -> Any:
            z = unknowns.overwritten(np.zeros(size), dict(zip(sources, values, strict=True)))
            excess = G @ z[:n] - qp.h
            for j in np.flatnonzero(slack & ~covered(sources)[:n]):
                z[j] = (excess[G[:, j] < 0] / -G[G[:, j] < 0, j]).max()
            return results(key.completed(z) if gives_x(sources) else z)

        return FollowingRule(part, sources, from_sources)

    def tight(z: np.ndarray) -> np.ndarray:
        return abs(G @ z[:n] - qp.h) <= ROUNDED_BY_STUDENT

    def multipliers(name: str, z: np.ndarray) -> Any:
        held = np.flatnonzero(np.append(tight(z), np.ones(len(qp.k))))
        gradient = P @ z[:n] + qp.c
        z[n + held] = np.linalg.lstsq(rows[held].T, -gradient)[0]
        return (
            readouts[name] @ z
            if abs(gradient + z[n:] @ rows).max() <= 2 * ROUNDED_BY_STUDENT
            else []
        )

    def stationary(at: np.ndarray, z: np.ndarray) -> np.ndarray:
        return np.linalg.solve(P[np.ix_(at, at)], -(qp.c + z[n:] @ rows)[at])

    def offsets(j: int, z: np.ndarray) -> np.ndarray:
        z[:n][slack] = 0
        own = (
            np.zeros(size) if not prices else unknowns.overwritten(z, {k: given[k] for k in prices})
        )
        edges = (G[:, j] != 0) & (own[n : n + p] > 0)
        return (qp.h - G @ z[:n])[edges] / G[edges, j]

    def gives_x(sources: tuple[str, ...], but: Any = ()) -> bool:
        return bool(np.delete(covered(sources)[:n] | slack | ~written[:n], list(but)).all())

    if gives_x(variables):
        yield from (rule(name, variables, partial(multipliers, name)) for name in prices)
        yield from (rule(q.name, variables, q.function) for q in found if q.function)
        yield rule("active", variables, lambda z: tight(z)[written[n : n + p]])
    known = covered(prices)  # and the multipliers of sign constraints that are left out are 0
    known[n : n + p] |= unknowns.is_sign_row & bool(prices)
    firm = tuple(name for name in variables if not slack[readouts[name].indices].all())
    for name in variables:
        at, others = readouts[name].indices, tuple(v for v in firm if v != name)
        if name not in firm and gives_x(others):
            yield rule(name, others, readouts[name].dot)
        elif name == "b" and key.has_offset and gives_x(others, but=at):
            yield rule(name, others, partial(offsets, at[0]))
        elif (
            len(at) == len(given[name])
            and np.linalg.matrix_rank(P[np.ix_(at, at)]) == len(at)
            and not np.delete(P[at], at, axis=1).any()
            and known[n:][rows[:, at].any(axis=1)].all()
        ):
            yield rule(name, prices, partial(stationary, at))
    if prices and covered(prices)[n : n + p].all():
        yield rule("active", prices, lambda z: (z[n : n + p] != 0)[written[n : n + p]])
    alphas = tuple(name for name in ("alpha", "alpha_star") if name in unknowns.own)
    if alphas:
        yield FollowingRule("support", alphas, lambda *values: sum(values) > 0)
