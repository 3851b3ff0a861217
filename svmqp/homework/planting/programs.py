"""QPs, LPs and projections, built from (x, λ, ν).

The active rows are drawn through x, and stationarity gives c = −Px − Gᵀλ − Aᵀν. Independent active
rows make the multipliers unique. A definite P, or a vertex with λ > 0, makes x unique.
"""

from dataclasses import dataclass
from fractions import Fraction
from math import gcd
from typing import Any

from svmqp.homework.planting.draws import Draws
from svmqp.homework.planting.variant import Variant, dot, echelon, is_tidy, require
from svmqp.problems import projection
from svmqp.qp.problem import QP

Row = tuple[int, ...]

_TRIES = 40
_LARGEST_COEFFICIENT = 12


@dataclass(frozen=True)
class PlantedProgram:
    """The structure that a lecturer asks for. `active` counts the inequalities with λ > 0."""

    kind: str
    variables: int
    inequalities: int
    active: int
    equalities: int
    degenerate: bool

    def __post_init__(self) -> None:
        held, n = self.active + self.equalities, self.variables
        needed = self.active + self.degenerate
        require(
            needed <= self.inequalities,
            f"This structure needs {needed} inequalities. Raise inequalities, or lower active.",
        )
        require(
            held <= n,
            f"{held} active rows and equalities in {n} variables leave the multipliers open. "
            "Ask for fewer; degenerate=True adds one more.",
        )
        require(
            self.kind != "lp" or (held == n and self.active),
            f"An LP's optimum is a vertex, so active + equalities must be {n}, with active ≥ 1.",
        )
        require(held or self.kind == "qp", "The point would be its own projection. Raise active.")
        require(self.active or not self.degenerate, "degenerate=True needs active ≥ 1.")
        require(n > 1 or self.inequalities <= 2, "One variable has room for 2 inequalities.")

    def attempt(self, draws: Draws) -> Variant | None:
        """A problem, or None if this x leads to no tidy one. x, λ and ν are counted in 1/unit."""
        n, unit = self.variables, draws.choice((1, 2, 2, 3, 3, 4, 5, 5, 10))
        x, P = draws.point(n, 5 * unit), self._P(draws)
        # A whole x nearly always succeeds, and there are few of them. So most are passed over.
        if not any(v % unit for v in x) and draws.between(0, 3):
            return None
        rows: list[Row] = []
        for _ in range(self.active + self.equalities):
            through = (_row(draws, n) for _ in range(_TRIES))
            rows.append(next((row for row in through if dot(row, x) % unit == 0), (0,) * n))
        if not any(x) or (rows and len(echelon(rows)[1]) < len(rows)):
            return None
        for _ in range(_TRIES if rows else 1):
            prices = [draws.between(1, 3 * unit) for _ in rows]
            prices[self.active :] = [v * draws.choice((-1, 1)) for v in prices[self.active :]]
            c = [-dot(P[j], x) - dot(prices, (row[j] for row in rows)) for j in range(n)]
            if all(v % unit == 0 and abs(v) <= _LARGEST_COEFFICIENT * unit for v in c):
                exact = [[Fraction(v, unit) for v in values] for values in (x, prices)]
                return self._variant(draws, P, [v // unit for v in c], rows, *exact)
        return None

    def _P(self, draws: Draws) -> list[list[int]]:
        n = self.variables
        P = [[int(i == j and self.kind != "lp") for j in range(n)] for i in range(n)]
        if self.kind == "qp":  # a dominant diagonal makes P definite
            for i in range(1, n):
                P[i][i - 1] = P[i - 1][i] = draws.between(-1, 1)
            for i in range(n):
                P[i][i] = sum(map(abs, P[i])) + draws.between(0, 2)
        return P

    def _variant(
        self,
        draws: Draws,
        P: list[list[int]],
        c: list[int],
        rows: list[Row],
        x: list[Fraction],
        prices: list[Fraction],
    ) -> Variant | None:
        objective = dot(x, (dot(row, x) for row in P)) / 2 + dot(c, x)
        if self.kind == "projection":
            objective += Fraction(dot(c, c), 2)
        if not objective or not is_tidy([objective]):
            return None
        held, A = rows[: self.active], rows[self.active :]
        lines = [(row, int(dot(row, x)), lam) for row, lam in zip(held, prices, strict=False)]
        if self.degenerate:  # a sum of active rows can take over some of their λ
            row = tuple(u + v for u, v in zip(held[0], held[-1], strict=True))
            lines.append((row, int(dot(row, x)), Fraction(0)))
        while len(lines) < self.inequalities:  # even one variable has rows enough
            row = _row(draws, self.variables)
            if row not in [line[0] for line in lines]:
                room = draws.between(1, 3) * max(map(abs, row)) + draws.between(0, 1)
                lines.append((row, dot(row, x) // 1 + room, Fraction(0)))
        lines = draws.shuffled(lines)
        data: dict[str, Any] = {"P": P, "c": c} if self.kind == "qp" else {"c": c}
        if self.kind == "projection":
            data = {"point": [-v for v in c]}
        answer: dict[str, Any] = {"x": tuple(x), "objective": objective}
        if lines:
            data |= {"G": [list(line[0]) for line in lines], "h": [line[1] for line in lines]}
            answer["lam"] = tuple(line[2] for line in lines)
            answer["active"] = tuple(i for i, (row, h, _) in enumerate(lines) if dot(row, x) == h)
        if A:
            data |= {"A": [list(row) for row in A], "k": [int(dot(row, x)) for row in A]}
            answer["nu"] = tuple(prices[self.active :])
        build = projection if self.kind == "projection" else QP
        return Variant(self.kind, build, data, answer, not self.degenerate)


def _row(draws: Draws, n: int) -> Row:
    """Small whole coefficients without a common factor."""
    while gcd(*(row := draws.point(n, 3 if n < 3 else 2))) != 1:
        pass
    return row
