"""Several pictures on one slide."""

from collections.abc import Iterable

from matplotlib.axes import Axes
from matplotlib.figure import Figure


def shared_legend(figure: Figure, panels: Iterable[Axes], columns: int = 4) -> None:
    """One legend along the bottom, with each entry of the panels once."""
    entries = {
        label: handle
        for ax in panels
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }

    figure.legend(
        handles=list(entries.values()),
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize="small",
        columnspacing=1.2,
        handletextpad=0.5,
    )


def retitle(ax: Axes, title: str) -> None:
    """Replace a picture's title, in the same type."""
    ax.set_title(title, fontsize="medium")
