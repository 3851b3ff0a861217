"""Numbers with few digits, but with enough of them to describe the picture."""

import math
from collections.abc import Callable

import numpy as np


def figure(value: float, digits: int = 3) -> str:
    """A number to some significant digits. A whole part below ten million is never cut.

    >>> figure(2011.4), figure(0.12345), figure(3e-9)
    ('2011', '0.123', '3e-9')
    """
    if value == 0:
        return "0"
    text = f"{value:.{digits}g}"
    if "e+" in text and abs(value) < 1e7:
        return f"{value:.0f}"
    return text.replace("e-0", "e-").replace("e+0", "e").replace("e+", "e")


def coordinate(value: float, span: float) -> str:
    """A coordinate on an axis of this span, with the digits that tell it from its neighbours."""
    return figure(value, 3 + math.ceil(math.log10(max(abs(value) / span, 1))))


def faithful(values: np.ndarray, agrees: Callable[[np.ndarray], bool]) -> list[str]:
    """The values with the fewest digits, from three, for which what is printed still `agrees`."""
    for digits in range(3, 18):
        texts = [figure(value, digits) for value in values.tolist()]
        if agrees(np.array(texts, dtype=float)):
            break
    return texts


def linear_terms(coefficients: list[str], names: list[str]) -> str:
    """A sum as one writes it by hand.

    >>> linear_terms(["-2", "0", "1"], ["w1", "w2", "b"])
    '− 2 w1 + b'
    """
    terms = []
    for text, name in zip(coefficients, names, strict=True):
        if text != "0":
            sign, size = ("−", text[1:]) if text[0] == "-" else ("+", text)
            terms.append(f"{sign} {name}" if size == "1" else f"{sign} {size} {name}")
    return " ".join(terms).removeprefix("+ ") or "0"
