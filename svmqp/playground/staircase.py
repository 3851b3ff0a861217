"""Complementary slackness as a picture: at the optimum, every (yf, α) lies on a staircase."""

from typing import Any

import numpy as np

from svmqp.playground.digits import figure
from svmqp.playground.picture import path
from svmqp.svm.model import Model

SIZE = np.array([600.0, 170.0])

_TICKS = np.array([1, 0, 2, -1, 3, 5, -3, *(s * 10.0**k for k in range(1, 13) for s in (1, -1))])


def draw_staircase(model: Model) -> dict[str, Any]:
    """The staircase and each point's place beside it, as JSON values."""
    C, largest = model.svm.C[0], model.alpha.max()
    # A C far above every α would press them all onto the floor, so it stays out of view.
    shows_C = largest >= C / 4 or (largest == 0 and not model.svm.is_hard)
    top = C if shows_C else largest or 1.0
    # asinh is straight near the step at yf = 1, and keeps far points from crowding it.
    left, right = np.arcsinh([min(model.yf.min(), -0.2) - 1, max(model.yf.max(), 2.2) - 1])

    def across(yf: Any) -> np.ndarray:
        return SIZE[0] * (0.03 + 0.94 * (np.arcsinh(yf - 1) - left) / (right - left))

    def down(alpha: Any) -> np.ndarray:
        return SIZE[1] * (0.92 - 0.82 * alpha / top)

    step, floor, ceiling = across(1), down(0), down(top)
    upper = [(0, ceiling), (step, ceiling)] if shows_C else [(step, 0)]
    ticks: list[tuple[float, str]] = []
    for value, at in zip(_TICKS.tolist(), across(_TICKS).round(1).tolist(), strict=True):
        if 0 <= at <= SIZE[0] and all(abs(at - other) > 80 for other, _ in ticks):
            ticks.append((at, figure(value)))
    height = "C" if shows_C else figure(top)
    return {
        "size": SIZE.tolist(),
        "path": path([np.array([*upper, (step, floor), (SIZE[0], floor)])]),
        "ticks": [ticks, [(float(floor), "0"), (float(ceiling), height)]],
        "places": np.column_stack([across(model.yf), down(model.alpha)]).round(1).tolist(),
        "offenders": sorted({row for check in model.report.failures for row in check.rows}),
    }
