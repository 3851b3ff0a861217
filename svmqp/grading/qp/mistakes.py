"""The usual mistakes on any QP. One is named only if undoing it makes the answer right."""

from collections.abc import Callable
from itertools import islice, permutations

import numpy as np

from svmqp.errors import SvmqpError
from svmqp.grading.key import AnswerKey
from svmqp.grading.qp.completion import tight_rows
from svmqp.grading.quantities import Values
from svmqp.grading.rounding import GAIN, boxes
from svmqp.tolerances import LEAST_SHARE, NEARLY, NEGLIGIBLE, SOLVE_ROUNDING

_MOST_ORDERS = 24
_MOST_ENTRIES = 10**6


class Diagnosis:
    """A failing answer, and a test for each mistake in the multipliers."""

    def __init__(self, key: AnswerKey, given: Values, tol: float) -> None:
        self.key, self.quantities, self.given = key, key.quantities, given
        self.tol, self.distance = tol, key.distance(given)

    def mistakes(self) -> list[str]:
        """The first explanation that holds. Each kind of multiplier may have the other sign too."""
        if self.distance <= self.tol:
            return []
        for names, given in self._sign_conventions():
            if names and self._is_right(given):
                # Where the multipliers are not unique, a factor may explain it just as well.
                scaled = (self._times(self.given, factor, "lam", "nu") for factor in (2, 0.5))
                return [] if any(map(self._is_right, scaled)) else names
        is_offset = "b" in self.given and self.key.has_offset
        if is_offset and self._is_right(self.given | {"b": -self.given["b"]}):
            return ["sign_of_b"]
        if self._in_another_order():
            return ["multiplier_order"]
        for names, given in self._sign_conventions():
            for name, factor in (("multipliers_halved", 2), ("multipliers_doubled", 0.5)):
                if self._is_right(self._times(given, factor, "lam", "nu")):
                    return [*names, name]
        point = self._of("x")
        return self._about_the_point() if point and self.key.distance(point) > NEARLY else []

    def _about_the_point(self) -> list[str]:
        return []

    def _may_be_nonzero(self) -> np.ndarray:
        """A mask of the entries of z that are not 0 in every optimum, as far as is easy to see."""
        optima = self.key.optima
        return (optima.z != 0) | (np.diff(optima.moves.indptr) > 0)

    def _of(self, *roles: str) -> Values:
        return {name: v for name, v in self.given.items() if self.quantities[name].role in roles}

    def _times(self, given: Values, factor: float, *roles: str) -> Values:
        return given | {name: factor * given[name] for name in self._of(*roles)}

    def _is_right(self, repaired: Values, key: AnswerKey | None = None) -> bool:
        """Whether the repaired answer is an optimum, or one that was rounded as well."""
        distance = (key or self.key).distance(repaired)
        return distance <= max(min(self.tol, NEARLY), min(NEARLY, self.distance / GAIN))

    def _sign_conventions(self) -> list[tuple[list[str], Values]]:
        readings: list[tuple[list[str], Values]] = [([], self.given)]
        for role in ("lam", "nu"):
            if any(values.any() for values in self._of(role).values()):
                readings += [
                    ([*names, f"sign_of_{role}"], self._times(given, -1, role))
                    for names, given in readings
                ]
        return readings

    def _in_another_order(self) -> bool:
        prices = self._of("lam", "nu")
        if not prices:
            return False
        values = np.concatenate(list(prices.values()))
        nearest = self.key.nearest(self._of("x"))
        right = np.concatenate([nearest(name) for name in prices])
        orders = [np.sort(values)[right.argsort().argsort()]]
        if any(self.key.view(name).moves.nnz for name in prices):
            # Where the multipliers are not unique, try each place for those that are not 0.
            allowed = self._may_be_nonzero() * 1.0
            places = np.concatenate([abs(self.quantities.readout(n)) @ allowed for n in prices])
            used = values[values != 0]
            for chosen in islice(permutations(np.flatnonzero(places), len(used)), _MOST_ORDERS):
                orders.append(np.zeros(len(values)))
                orders[-1][list(chosen)] = used
        cuts = np.cumsum([len(part) for part in prices.values()])[:-1]
        repairs = (dict(zip(prices, np.split(order, cuts), strict=True)) for order in orders)
        return any(self._is_right(self.given | repair) for repair in repairs)


class KKTDiagnosis(Diagnosis):
    """The same for a QP, with the mistakes in x as well.

    `with_P_times(a, b)` gives the key of the QP whose P is a/b times as large, if that is cheap.
    """

    def __init__(
        self,
        key: AnswerKey,
        given: Values,
        tol: float,
        with_P_times: Callable[[int, int], AnswerKey | None],
    ) -> None:
        super().__init__(key, given, tol)
        self.qp, self.with_P_times = key.problem.primal(), with_P_times

    def _about_the_point(self) -> list[str]:
        tests = {
            "unconstrained_minimum": self._unconstrained,
            "wrong_active_set": self._wrong_active_set,
            "gradient_halved": lambda: self._optimal_for_P(1, 2),
            "gradient_doubled": lambda: self._optimal_for_P(2, 1),
        }
        return next(([name] for name, test in tests.items() if test()), [])

    def _unconstrained(self) -> bool:
        qp = self.qp
        return bool(qp.sparse.P.nnz) and self._solves(np.zeros(len(qp.h), bool), equalities=False)

    def _wrong_active_set(self) -> bool:
        M = self.qp.sparse
        x, lam, _ = M.split(self._z())
        guesses = [lam != 0, *(tight_rows(M, x, band) for band in (NEGLIGIBLE, NEARLY))]
        return len(M.h) > 0 and any(self._solves(rows, equalities=True) for rows in guesses)

    def _z(self) -> np.ndarray:
        return self.key.completed(
            self.quantities.overwritten(np.zeros(self.quantities.size), self.given)
        )

    def _solves(self, held: np.ndarray, *, equalities: bool) -> bool:
        """Whether the answer solves the KKT equations with these rows held, and no others."""
        M, z, covered = self.qp.sparse, self._z(), self.quantities.covered(self.given)
        n = len(M.c)
        kept = np.concatenate([np.ones(n, bool), held, np.full(len(M.k), equalities)])
        covered[:n] |= ~self.quantities.written[:n]
        if not covered[:n].all() or z[~kept].any() or kept.sum() ** 2 > _MOST_ENTRIES:
            return False
        system, right = M.kkt_system()
        system, right, known = system[kept][:, kept].toarray(), right[kept], covered[kept]
        # Fit what was not given, and then step to the nearest solution.
        solved = z[kept]
        solved[~known] = np.linalg.lstsq(system[:, ~known], right - system @ solved)[0]
        solved += np.linalg.lstsq(system, right - system @ solved)[0]
        terms = abs(system) @ (abs(solved) + LEAST_SHARE * abs(solved).max()) + abs(right)
        if np.any(abs(system @ solved - right) > NEGLIGIBLE * terms):
            return False
        z[kept] = solved
        point = {name: self.quantities.readout(name) @ z for name in self._of("x")}
        if self.key.distance(point) <= self.tol:  # these are the right rows, and the slip is later
            return False
        for name, (low, high) in boxes(self.given).items():
            values, scale = self.quantities.readout(name) @ z, abs(self.given[name]).max()
            allowed = (
                np.clip((high - low) / 2, NEGLIGIBLE * scale, NEARLY * scale)
                + SOLVE_ROUNDING * abs(z).max()
            )
            if np.any(abs(values - self.given[name]) > 1.5 * allowed):
                return False
        return True

    def _optimal_for_P(self, times: int, over: int) -> bool:
        try:
            other = self.with_P_times(times, over)
            return other is not None and self._is_right(self.given, other)
        except SvmqpError:
            return False
