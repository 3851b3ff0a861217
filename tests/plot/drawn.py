"""Reading back what a picture holds. Each artist that means something has a gid."""

import numpy as np
from matplotlib.collections import LineCollection
from matplotlib.contour import ContourSet
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Polygon
from matplotlib.text import Text


def new_axes(projection=None):
    return Figure(layout="constrained").add_subplot(projection=projection)


def artists(ax, gid):
    return [artist for artist in ax.get_children() if artist.get_gid() == gid]


def coordinates(ax, gid):
    """The points of all the artists with this gid, in the units of the data."""
    return np.vstack([np.empty((0, 2)), *map(_points, artists(ax, gid))])


def arrows(ax, gid):
    """The tail and the tip of each arrow. matplotlib has no getter for them."""
    return np.reshape([arrow._posA_posB for arrow in artists(ax, gid)], (-1, 2, 2))


def legend(ax):
    return [text.get_text() for text in ax.get_legend().get_texts()]


def texts(artist):
    return [text.get_text() for text in artist.findobj(Text)]


def assert_fits(figure):
    """Nothing is cut off at the edge, and no legend lies over any axes."""
    figure.draw_without_rendering()
    box, (width, height) = figure.get_tightbbox(), figure.get_size_inches()
    assert box.x0 > -0.02 and box.y0 > -0.02 and box.x1 < width + 0.02 and box.y1 < height + 0.02
    for key in [*figure.legends, *filter(None, (ax.get_legend() for ax in figure.axes))]:
        assert not any(key.get_window_extent().overlaps(ax.bbox) for ax in figure.axes)


def _points(artist):
    if isinstance(artist, ContourSet):
        return np.vstack([path.vertices for path in artist.get_paths()])
    if isinstance(artist, LineCollection):
        return np.vstack(artist.get_segments())
    if isinstance(artist, Line2D):
        return artist.get_xydata()
    if isinstance(artist, Polygon):
        return artist.get_xy()[:-1]
    return np.asarray(artist.get_offsets())
