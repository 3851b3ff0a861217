"""A solution in fractions."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any

from svmqp.display.table import Displayed, Table
from svmqp.qp.report import OptimalityReport
from svmqp.svm.problem import SVM

# A fraction with a longer numerator or denominator is shown as a decimal.
_LONGEST_SHOWN = 10**12


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ExactSolution(Displayed):
    """The optimum of `svm` in Fractions, and the `report` that proves it with a tolerance of 0.

    `w` is None unless the kernel is linear. `b` is the midpoint of `b_interval`, and `gap` is the
    primal objective minus the dual one.
    """

    svm: SVM
    w: tuple[Fraction, ...] | None
    b: Fraction
    b_interval: tuple[Fraction, Fraction]
    alpha: tuple[Fraction, ...]
    xi: tuple[Fraction, ...]
    objective: Fraction
    gap: Fraction
    report: OptimalityReport

    @property
    def support(self) -> tuple[int, ...]:
        """The numbers of the points with α > 0."""
        return tuple(i for i, value in enumerate(self.alpha) if value)

    def to_dict(self) -> dict[str, Any]:
        """The solution as JSON values, with each fraction as a string such as "3/20"."""
        return {
            "w": None if self.w is None else [*map(_in_full, self.w)],
            "b": _in_full(self.b),
            "b_interval": [*map(_in_full, self.b_interval)],
            "alpha": [*map(_in_full, self.alpha)],
            "xi": [*map(_in_full, self.xi)],
            "objective": _in_full(self.objective),
            "gap": _in_full(self.gap),
            "report": self.report.to_dict(),
        }

    def blocks(self) -> Sequence[str | Table]:
        w = "" if self.w is None else f"w = ({', '.join(map(shown, self.w))}), "
        figures = f"{w}b = {shown(self.b)}, objective = {shown(self.objective)}, gap = {self.gap}"
        labels = self.svm.classes[(self.svm.y > 0).astype(int)].tolist()
        rows = tuple(
            (i, label, shown(self.alpha[i]), shown(self.xi[i])) for i, label in enumerate(labels)
        )
        long = "≈" in figures or any("≈" in row[2] + row[3] for row in rows)
        return [
            self.report.title,
            figures,
            Table(("point", "label", "α", "ξ"), rows),
            *["≈ marks a fraction too long to show; to_dict() has every digit."] * long,
            *self.report.notes,
            "PROVED: every KKT condition holds exactly, and the duality gap is 0.",
        ]


def shown(value: Fraction) -> str:
    """The fraction if it is short, and otherwise its first digits.

    >>> shown(Fraction(3, 20)), shown(Fraction(2, 3) ** 40)
    ('3/20', '≈9.04377268e-8')
    """
    if max(abs(value.numerator), value.denominator) < _LONGEST_SHOWN:
        return str(value)
    excess = max(0, min(value.numerator.bit_length(), value.denominator.bit_length()) - 128)
    return f"≈{Context(prec=9).divide(value.numerator >> excess, value.denominator >> excess):g}"


def _in_full(value: Fraction) -> str:
    # str() refuses an integer of more than 4,300 digits, and Decimal does not.
    numerator = str(Decimal(value.numerator))
    return numerator if value.denominator == 1 else f"{numerator}/{Decimal(value.denominator)}"
