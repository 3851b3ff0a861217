from itertools import islice
from pathlib import Path

import pytest
from matplotlib.figure import Figure
from PIL import Image

from svmqp.figures.catalogue import ANIMATIONS, STILLS
from svmqp.figures.writing import projector, slide, write_animation
from tests.plot.drawn import assert_fits, texts

# What the library must have computed for a slide to teach its lesson.
CAPTIONS = {
    "distance": "distance (w·x + b)/‖w‖ = 3",
    "hulls": "The hulls meet: not separable",
    "circle": "maxima: f = 2, ν = −2",
    "quadratic-program": "Objective −22.5 at (2, 2)",
    "dual-function": "optimum, 1",
    "degenerate": "Margin 2.67; b in [−0.25, 0.25]",
    "outlier": "Hard: margin 0.15",
    "slackness": "breaks a condition",
    "residuals": "Every check holds",
    "gram": "None is below 0",
    "smo-step": "peak of W",
    "three-points": "8 of 8 labellings are separable: shattered",
    "four-points": "14 of 16 labellings are separable: not shattered",
}


@pytest.mark.filterwarnings("error:Glyph", "error:constrained_layout")
@pytest.mark.parametrize("name", STILLS)
def test_each_slide_is_whole(name):
    with projector():
        figure = slide(STILLS[name])
        assert_fits(figure)
    assert any(panel.has_data() for ax in figure.axes for panel in (ax, *ax.child_axes))
    assert name not in CAPTIONS or CAPTIONS[name] in texts(figure)


@pytest.mark.parametrize("name", ANIMATIONS)
def test_an_animation_is_a_looping_gif_of_different_frames(tmp_path, name):
    write_animation(lambda figure: islice(ANIMATIONS[name](figure), 3), tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:  # Pillow merges frames that are equal
        assert (gif.n_frames, gif.size, gif.info["loop"]) == (3, (1280, 720), 0)


def test_the_sweep_ends_at_the_hard_margin():
    figure = Figure()
    for _ in ANIMATIONS["sweep-animation"](figure):
        title = figure.axes[0].get_title()
        figure.clear()
    assert title == "Margin 0.15; 2 support vectors"


def test_the_manual_names_every_figure():
    page = (Path(__file__).parents[2] / "docs" / "plots.md").read_text(encoding="utf-8")
    assert [name for name in (*STILLS, *ANIMATIONS) if f"`{name}`" not in page] == []
