"""Comparing two objectives, of which one may be a positive multiple of the other."""

from dataclasses import dataclass

import numpy as np
import scipy.sparse as sp

from svmqp.tolerances import LEAST_SHARE, NEGLIGIBLE, ROUNDING


@dataclass(frozen=True, eq=False)
class ObjectiveTerm:
    """The entries of a given P or c beside the expected ones, wherever either is not 0."""

    places: tuple[np.ndarray, ...]
    given: np.ndarray
    expected: np.ndarray
    units: np.ndarray

    @classmethod
    def quadratic(cls, given: sp.csr_array, expected: np.ndarray | sp.csr_array) -> "ObjectiveTerm":
        """P[i, j] is measured against the largest entries of rows i and j."""
        both = sp.coo_array(given + 1j * sp.csr_array(expected))
        units = entry_units(expected)
        i, j = both.coords
        return cls((i, j), both.data.real, both.data.imag, units[i] * units[j])

    @classmethod
    def linear(cls, given: np.ndarray, expected: np.ndarray) -> "ObjectiveTerm":
        """An entry of c is measured against itself, and a zero against the smallest other or 1."""
        return cls((np.arange(len(given)),), given, expected, _or_least(abs(expected)))

    @property
    def factor(self) -> float | None:
        """The multiple of the expected entries that most of the given ones are."""
        telling = abs(self.expected) > LEAST_SHARE * self.units
        if not telling.any():
            return None
        ratios = self.given[telling] / self.expected[telling]
        return float(np.quantile(ratios, 0.5, method="lower"))

    def errors(self, factor: float) -> np.ndarray:
        """How far each entry is from that multiple."""
        return abs(self.given / factor - self.expected) / self.units

    def fits(self, factor: float | None, tol: float) -> bool:
        """Whether every entry is that multiple, which must not be 0."""
        return bool(factor and np.all(self.errors(factor) <= tol))


def common_factor(terms: list[ObjectiveTerm], tol: float) -> float:
    """The positive multiple of the objective under which the fewest terms and entries differ."""

    def faults(factor: float) -> tuple[int, int]:
        counts = [int(np.sum(~(term.errors(factor) <= tol))) for term in terms]
        return sum(map(bool, counts)), sum(counts) * (factor != 1)

    factors = [term.factor or 0.0 for term in terms]
    return min([1.0, *(factor for factor in factors if factor > 0)], key=faults)


def entry_units(M: np.ndarray | sp.csr_array) -> np.ndarray:
    """The root of the largest entry of each row. A row of zeros takes the least of the others."""
    sizes = abs(M).max(axis=1) if isinstance(M, np.ndarray) else abs(M).max(axis=1).toarray()
    return np.sqrt(_or_least(sizes))


def _or_least(sizes: np.ndarray) -> np.ndarray:
    """The sizes, with the least of them or 1 in place of 0 and of rounding noise."""
    real = sizes > min(ROUNDING * sizes.max(initial=0), NEGLIGIBLE)
    return np.where(real, sizes, sizes[real].min(initial=1.0))
