"""A QP's matrices, as labelled blocks."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Rectangle

from svmqp.display.matrix import Block, shown_indices
from svmqp.display.text import number
from svmqp.plot import style
from svmqp.plot.style import GREY, INK, SIGNED, weight
from svmqp.qp.problem import QP, augmented, require_qp

MOST_SHOWN = 12
_GAP = 0.6


def matrices(qp: QP, *, ax: Axes | None = None) -> Axes:
    """[P | c] over [G | h] over [A | k], with the names of the variables and the constraints.

    Positive entries are blue and negative ones vermilion. A long block loses its middle. `qp` is
    any QP. It draws on `ax`, or on a new figure.

    >>> from matplotlib.figure import Figure
    >>> ax = matrices(QP(P=[[2]], G=[[-1]], h=[-7]), ax=Figure().add_subplot())
    >>> [text.get_text() for text in ax.texts]
    ['2', '0', 'P', 'c', '−1', '−7', 'G', 'h']
    """
    require_qp(qp)
    parts = [(matrix, shown_indices(matrix.row_blocks, MOST_SHOWN)) for matrix in augmented(qp)]
    column_blocks = shown_indices(parts[0][0].column_blocks, MOST_SHOWN)
    columns = _flat(column_blocks)
    n, height = len(columns), sum(len(_flat(blocks)) + _GAP for _, blocks in parts) - _GAP
    ax = style.axes(ax, (max(3.4 + 0.62 * n, 6), 1.3 + 0.28 * height))
    cell = style.extent(ax) / (n + 4, height)
    size = min(style.font_size(), cell[0] / 2.9, cell[1] / 1.25)

    x, top, heights, names = [*range(n), n + _GAP], 0.0, [], []
    for matrix, blocks in parts:
        rows = _flat(blocks)
        entries = [
            [np.nan if i is None or j is None else matrix.entry(i, j) for j in (*columns, -1)]
            for i in rows
        ]
        values, (left, right) = np.array(entries, float), matrix.symbol.strip("[]").split(" | ")
        _draw_block(ax, left, values[:, :-1], (0, top), size, blocks, column_blocks)
        _draw_block(ax, right, values[:, -1:], (x[-1], top), size, blocks, [[0]])
        for letter, place in ((left, -0.5), (right, n + _GAP + 1.5)):
            name = ax.text(place, top + len(rows) / 2, letter, ha="center", va="center")
            name.set(fontsize="x-large", fontweight="bold")
        heights += [top + row + 0.5 for row in range(len(rows))]
        names += ["⋮" if i is None else style.words(matrix.row_names[i]) for i in rows]
        top += len(rows) + _GAP

    headings = ["⋯" if j is None else style.words(qp.variable_names[j], 10) for j in columns]
    upright = max(map(len, headings)) <= 5
    ax.xaxis.tick_top()
    ax.set_xticks(np.arange(n) + 0.5, headings, parse_math=False, rotation=0 if upright else 90)
    ax.set_yticks(heights, names, parse_math=False)
    ax.tick_params(length=0, labelsize=size)
    ax.spines[:].set_visible(False)
    ax.grid(False)
    ax.set(xlim=(-1, n + _GAP + 2), ylim=(height + 0.1, -0.1))
    constraints = ", ".join(
        [text for text, right in (("Gx ≤ h", qp.h), ("Ax = k", qp.k)) if len(right)]
    )
    constant = f" + d, with d = {style.figure_of(qp.d)}" if qp.d else ""
    title = f"minimise ½xᵀPx + cᵀx{constant}{constraints and '  subject to  '}{constraints}"
    style.set_title(ax, title)
    return ax


def _flat(blocks: list[Block]) -> Block:
    return [index for block in blocks for index in block]


def _draw_block(
    ax: Axes,
    name: str,
    values: np.ndarray,
    corner: tuple[float, float],
    size: float,
    row_blocks: list[Block],
    column_blocks: list[Block],
) -> None:
    """One matrix as coloured cells with their numbers. NaN stands for what is left out."""
    (height, width), (left, top) = values.shape, corner
    shown = np.nan_to_num(values, posinf=0)
    shades = np.sign(shown) * (0.15 + 0.35 * abs(shown) / (abs(shown).max() or 1))
    x, y = left + np.arange(width + 1), top + np.arange(height + 1)
    ax.pcolormesh(x, y, shades, cmap=SIGNED, vmin=-1, vmax=1, edgecolor="white", lw=weight(0.5))
    size *= min(1, 5.5 / max(len(_entry(value)) for value in values.flat))
    for (i, j), value in np.ndenumerate(values):
        dots = "⋮" if np.isnan(values[i]).all() else "⋯"
        text = dots if np.isnan(value) else _entry(value)
        entry = ax.text(left + j + 0.5, top + i + 0.54, text, ha="center", va="center", gid=name)
        entry.set(fontsize=size, color=INK if value else style.tint(GREY, 0.75))
        entry.set_in_layout(False)
    row_ends, column_ends = (
        np.cumsum([len(b) for b in bs])[:-1] for bs in (row_blocks, column_blocks)
    )
    ax.hlines(top + row_ends, x[0], x[-1], GREY, linewidth=weight(0.7))
    ax.vlines(left + column_ends, y[0], y[-1], GREY, linewidth=weight(0.7))
    ax.add_patch(Rectangle(corner, width, height, fill=False, edgecolor=INK, linewidth=weight(1.1)))


def _entry(value: float) -> str:
    return number(value, 3).replace("e+0", "e").replace("e-0", "e-").replace("-", "−")
