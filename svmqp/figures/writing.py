"""Slides as files. No display and no pyplot are involved."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from pathlib import Path

import matplotlib.style
import numpy as np
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from PIL import Image

from svmqp.files import atomic_path

Still = Callable[[Figure], None]
# An animation draws one frame on the figure each time, and yields how many seconds it stays.
Animation = Callable[[Figure], Iterator[float]]

INCHES = (12.8, 7.2)
STILL_DPI = 150  # 1920 × 1080
ANIMATION_DPI = 100  # 1280 × 720

_PROJECTOR = {
    "font.size": 18,
    "axes.linewidth": 1.1,
    "axes.titlepad": 12,
    "figure.constrained_layout.h_pad": 0.15,
    "figure.constrained_layout.w_pad": 0.15,
    "pdf.fonttype": 42,
    "svg.hashsalt": "svmqp",
}
# Without dates, a second run gives the same bytes.
_METADATA = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


def projector() -> AbstractContextManager[None]:
    """Large type on matplotlib's defaults, whatever the user's own settings say."""
    return matplotlib.style.context(["default", _PROJECTOR])


def slide(draw: Still) -> Figure:
    """One figure, laid out. Call it inside `projector()`."""
    figure = Figure(figsize=INCHES, dpi=STILL_DPI, layout="constrained")
    FigureCanvasAgg(figure)
    draw(figure)
    figure.draw_without_rendering()  # a fixed aspect takes the layout more than one pass
    return figure


def write_still(draw: Still, path: Path, dpi: int = STILL_DPI) -> None:
    """Save one figure in the format of the path's suffix."""
    with projector(), atomic_path(path) as scratch:
        slide(draw).savefig(scratch, dpi=dpi, metadata=_METADATA.get(path.suffix))


def write_animation(draw: Animation, path: Path) -> None:
    """Save a looping GIF, with Pillow, which matplotlib brings along."""
    frames, milliseconds = [], []
    with projector():
        figure = Figure(figsize=INCHES, dpi=ANIMATION_DPI)  # no layout, which would shift the axes
        canvas = FigureCanvasAgg(figure)
        for seconds in draw(figure):
            canvas.draw()
            frame = Image.fromarray(np.asarray(canvas.buffer_rgba())).convert("RGB")
            frames.append(frame.quantize())
            milliseconds.append(round(1000 * seconds))
            figure.clear()
    with atomic_path(path) as scratch:
        frames[0].save(
            scratch, save_all=True, append_images=frames[1:], duration=milliseconds, loop=0
        )
