"""The optimal value, or the solution, against one parameter."""

from itertools import cycle
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from svmqp.errors import InputError
from svmqp.language.from_sympy import text_of
from svmqp.plot import style
from svmqp.plot.annotations import draw_optimum
from svmqp.plot.style import GREY, SERIES, figure_of, weight
from svmqp.solving.path import Path, Piece

_MOST_LABELLED = 7


def path(
    result: Path, show: str | None = None, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """The optimal value along a `result` of `theory.path`, with the formula of each piece.

    `show` draws something else: a variable or a constraint's multiplier by its name, or "values"
    for all variables. It draws on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import theory
    >>> path(theory.path("min x^2 st x >= u", "u"), ax=Figure().add_subplot()).get_xlabel()
    'u'
    """
    if not isinstance(result, Path):
        raise InputError(
            f"Expected a path, not {type(result).__name__}. Give theory.path(problem, name)."
        )
    pieces, (left, right) = result.pieces, _window(result)
    ax, is_short = style.axes(ax), len(pieces) <= _MOST_LABELLED
    colours = cycle(colour for colour, _ in SERIES)
    lines: dict[str, list[np.ndarray]] = {}
    for piece in pieces:
        start, end = max(float(piece.start), left), min(float(piece.end), right)
        if piece.status != "optimal":
            band = ax.axvspan(start, end, facecolor=style.tint(GREY, 0.15), gid=piece.status)
            band.set(
                label=piece.status,
                hatch="//" if piece.status == "unbounded" else "",
                edgecolor="white",
            )
            continue
        t = np.linspace(start, end, 40 if is_short else 5)
        for name, values in _curves(piece, show, t).items():
            label = (
                f"{text_of(piece.objective)}  for {piece.condition()}"
                if is_short and show is None
                else name
            )
            lines.setdefault(label, []).append(np.column_stack([t, values]))
    for rank, (label, parts) in enumerate(lines.items()):
        t, values = np.vstack(parts).T
        line = ax.plot(t, values, "-" if np.ptp(t) else "o", lw=weight(2.2), gid="curve")[0]
        is_named = rank < _MOST_LABELLED
        line.set(
            color=next(colours) if is_named else GREY,
            label=style.words(label, 48) if is_named else "",
        )
    for t in result.breakpoints if len(pieces) <= 60 else ():
        ax.axvline(float(t), color=GREY, ls=":", lw=weight(0.8), zorder=0, gid="breakpoint")
    now = result.value
    if (
        show is None
        and now is not None
        and now <= pieces[-1].end
        and (piece := result.piece_at(now)).status == "optimal"
    ):
        value = _curves(piece, None, np.array([float(now)]))["optimal value"][0]
        draw_optimum(ax, (float(now), value), f"as given, {piece.letter} = {figure_of(float(now))}")
    ax.set_xlim(left, right)
    style.open_frame(ax)
    ax.grid(False, axis="x")
    letter = pieces[0].letter
    name = letter if letter == result.parameter else f"{letter}, the {result.parameter}"
    quantity = {None: "optimal value", "values": "solution"}.get(show, show) or ""
    style.name_axes(ax, style.words(name, 48), style.words(quantity), result.problem.title)
    style.add_legend(ax, show=legend)
    return ax


def _curves(piece: Piece, show: str | None, t: np.ndarray) -> dict[str, np.ndarray]:
    """What is to be shown, by name, at these values of the parameter."""
    formulas: dict[str, Any] = {"optimal value": piece.objective}
    if show == "values":
        formulas = piece.values
    elif show is not None:
        known = piece.multipliers | piece.values
        if show not in known:
            raise InputError(f"This path has no {show!r}. Choose from {', '.join([*known][:20])}.")
        formulas = {show: known[show]}
    curves = {}
    for name, value in formulas.items():
        for i, formula in enumerate(value if isinstance(value, tuple) else [value], 1):
            polynomial = formula.as_poly(*formula.free_symbols) if formula.free_symbols else None
            coefficients = np.array(polynomial.all_coeffs() if polynomial else [formula], float)
            curves[f"{name}{i}" if isinstance(value, tuple) else name] = np.polyval(coefficients, t)
    return curves


def _window(result: Path) -> tuple[float, float]:
    """Every breakpoint and the present value, and a little more."""
    first, last = float(result.pieces[0].start), float(result.pieces[-1].end)
    sights = np.array(
        [first, last, *result.breakpoints, np.inf if result.value is None else result.value], float
    )
    sights = sights[np.isfinite(sights)] if np.isfinite(sights).any() else np.zeros(1)
    room = 0.35 * (np.ptp(sights) or 3 * abs(sights).max() or 3.0)
    return max(sights.min() - room, first), min(sights.max() + room, last)
