"""What all the pictures share: colours, markers, axes and legends. No global state is touched."""

from typing import TYPE_CHECKING, Literal, NamedTuple, cast

import matplotlib as mpl
import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap, to_rgb
from matplotlib.transforms import offset_copy

from svmqp.display.text import number, printable
from svmqp.errors import InputError
from svmqp.plot.fonts import as_plain_text

if TYPE_CHECKING:
    from mpl_toolkits.mplot3d import Axes3D

# Okabe and Ito's palette, which stays distinct under the common kinds of colour blindness.
BLUE, VERMILION, GREEN, ORANGE = "#0072B2", "#D55E00", "#009E73", "#E69F00"
PURPLE, SKY = "#CC79A7", "#56B4E9"
INK, GREY = "#1A1A1A", "#767676"

SIGNED = LinearSegmentedColormap.from_list("signed", [VERMILION, "white", BLUE])

# A colour and a marker for each of several series that are not classes.
SERIES = tuple(zip((BLUE, ORANGE, GREEN, PURPLE, SKY, VERMILION, INK), "osD^vPX", strict=True))


class Side(NamedTuple):
    """How one class is drawn."""

    sign: int
    name: str
    colour: str
    marker: str
    area: float  # a triangle needs more, to look as large as a circle


SIDES = (Side(1, "positive", BLUE, "o", 1.0), Side(-1, "negative", VERMILION, "^", 1.25))


def axes(ax: Axes | None, size: tuple[float, float] = (8.2, 4.6)) -> Axes:
    """The caller's axes, or those of a new pyplot figure, which a notebook shows."""
    if ax is None:
        from matplotlib import pyplot  # chooses a back-end, so only when it must

        return pyplot.figure(figsize=size, layout="compressed").add_subplot()
    if not isinstance(ax, Axes) or ax.name != "rectilinear":
        raise InputError("ax is not one flat Axes. Give one from plt.subplots(), or leave it out.")
    return ax


def axes_3d(ax: Axes | None) -> "Axes3D":
    """As `axes`, in three dimensions."""
    if ax is None:
        from matplotlib import pyplot

        ax = pyplot.figure(figsize=(9.4, 5.4), layout="compressed").add_subplot(projection="3d")
    if getattr(ax, "name", None) != "3d":
        raise InputError("This picture is in 3D. Give ax=figure.add_subplot(projection='3d').")
    space = cast("Axes3D", ax)
    space.computed_zorder = False  # matplotlib sorts whole artists by depth, which hides points
    space.locator_params(nbins=4)
    space.set_box_aspect((4, 4, 3), zoom=1.05)
    for axis in (space.xaxis, space.yaxis, space.zaxis):
        axis.set_pane_color((1, 1, 1, 0))
        axis.labelpad = font_size() * 0.7
    return space


def font_size() -> float:
    """The caller's font size in points. Markers and lines grow with it."""
    return float(mpl.rcParams["font.size"])


def weight(width: float = 1.0) -> float:
    """A length in points, scaled with the font."""
    return width * (font_size() / 10) ** 0.8


def extent(ax: Axes) -> np.ndarray:
    """The width and the height that the axes have in their figure, in points."""
    box = ax.get_position(original=True).transformed(ax.figure.transSubfigure)
    return 72 * np.array([box.width, box.height]) / ax.figure.dpi


def tint(colour: str, strength: float) -> tuple[float, float, float]:
    """The colour mixed with white."""
    red, green, blue = (1 - strength * (1 - part) for part in to_rgb(colour))
    return red, green, blue


def words(text: object, most: int = 32) -> str:
    """A user's label, with control characters spelled out, and cut to a length that fits."""
    shown = printable(number(text) if isinstance(text, float) else str(text))
    return shown if len(shown) <= most else shown[: most - 1] + "…"


def figure_of(value: float, digits: int = 3) -> str:
    """A number to a few digits, with a true minus sign."""
    return number(float(number(value, digits)), max(digits, 6)).replace("-", "−")


def name_axes(ax: Axes, x: str, y: str, title: str = "") -> None:
    """Label the axes. Nothing is read as mathematics, so a column named $x_1$ stays as it is."""
    as_plain_text(ax.set_xlabel(x))
    as_plain_text(ax.set_ylabel(y))
    if title:
        set_title(ax, title)


def set_title(ax: Axes, title: str) -> None:
    """A title in the type of the labels."""
    ax.set_title(title, parse_math=False, fontsize="medium")


def open_frame(ax: Axes) -> None:
    """The frame of a graph: two spines and a faint grid."""
    ax.spines[["top", "right"]].set_visible(False)
    ax.grid(color=tint(GREY, 0.15), linewidth=weight(0.6))
    ax.set_axisbelow(True)


def add_legend(ax: Axes, *, show: bool = True, gap: float = 0.5) -> None:
    """A legend outside the axes, where it covers no data.

    It stands to the right of a figure's only picture, and otherwise below, clear of the neighbours.
    `gap` is the room to leave on the right, in units of the font size.
    """
    handles = ax.get_legend_handles_labels()[0]
    figure = ax.get_figure(root=True)
    if not (show and handles) or figure is None:
        return
    labels, place = [str(handle.get_label()) for handle in handles], ax.get_subplotspec()
    where: Literal["center left", "upper center"]
    if place is not None and place.get_geometry()[:2] == (1, 1):
        across = font_size() * (5 if ax.name == "3d" else gap)
        where, anchor, shift, columns = "center left", (1.0, 0.5), (across, 0.0), 1
    else:
        where, anchor, shift = "upper center", (0.5, 0.0), (0.0, -3.2 * font_size())
        columns = _columns_that_fit(labels, 1.05 * extent(ax)[0])
    first = ax.get_legend() is None
    legend = ax.legend(
        handles,
        labels,
        loc=where,
        bbox_to_anchor=anchor,
        bbox_transform=offset_copy(ax.transAxes, figure, *shift, units="points"),
        ncols=columns,
        frameon=False,
        fontsize=0.9 * font_size(),
        columnspacing=1.2,
        handlelength=1.7,
        handletextpad=0.6,
    )
    for text in legend.get_texts():
        as_plain_text(text)
    if first and figure.get_layout_engine() is None:
        _make_room(ax, np.array(legend.get_window_extent().size) * 72 / figure.dpi, shift[0])


def _columns_that_fit(labels: list[str], room: float) -> int:
    """The fewest columns that give the fewest rows within `room` points."""
    lengths = np.array([len(label) for label in labels])
    for rows in range(1, len(labels)):
        columns = np.array_split(lengths, -(-len(labels) // rows))
        if font_size() * sum(0.47 * column.max() + 3 for column in columns) <= room:
            return len(columns)
    return 1


def _make_room(ax: Axes, size: np.ndarray, across: float) -> None:
    """Shrink the axes for a legend of this size in points, as matplotlib does for a colour bar."""
    left, bottom, width, height = ax.get_position(original=True).bounds
    share = (size + np.array([across + font_size(), font_size()])) / extent(ax)
    if across:
        width = max(min(width, 1 - left - share[0] * width), width / 2)
    else:
        rise = min(share[1], 0.5) * height
        bottom, height = bottom + rise, height - rise
    ax.set_position((left, bottom, width, height))
    ax.set_in_layout(True)  # set_position took it out, which would crop it from a notebook
