"""What a file says, as the arguments of `QP`."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import scipy.sparse as sp

from svmqp.errors import InputError


@dataclass(frozen=True)
class Statement:
    """`notes` say how the file was read. If it maximises f, the arguments minimise −f."""

    arguments: dict[str, Any]
    notes: tuple[str, ...]
    maximises: bool = False


def two_sided_rows(
    rows: sp.csr_array, lower: np.ndarray, upper: np.ndarray, names: Sequence[str]
) -> dict[str, Any]:
    """lower ≤ rows·x ≤ upper as Gx ≤ h and Ax = k, each in the order of the rows.

    Equal sides make an equality. Two other finite sides make two rows of G, the lower one first.
    """
    if (void := ~((lower < np.inf) & (upper > -np.inf))).any():
        i = int(void.argmax())
        raise InputError(
            f"The row {names[i]!r} is to lie between {lower[i]} and {upper[i]}. "
            "Give it a finite side, or leave it out."
        )
    equal = np.flatnonzero(lower == upper)
    finite = np.isfinite([lower, upper]).T & (lower != upper)[:, None]
    index, side = np.nonzero(finite)
    sign = 2.0 * side - 1
    return {
        "G": sp.diags_array(sign) @ rows[index] if len(index) else rows[index],
        "h": sign * np.where(side, upper[index], lower[index]),
        "A": rows[equal],
        "k": upper[equal],
        "inequality_names": [
            f"{names[i]} ({('lower', 'upper')[s]})" if finite[i].all() else names[i]
            for i, s in zip(index.tolist(), side.tolist(), strict=True)
        ],
        "equality_names": [names[i] for i in equal.tolist()],
    }
