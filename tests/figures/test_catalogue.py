from itertools import islice

import pytest
from matplotlib.figure import Figure
from PIL import Image

from svmqp.figures.catalogue import ANIMATIONS
from svmqp.figures.writing import write_animation


@pytest.mark.parametrize("name", ANIMATIONS)
@pytest.mark.slow
def test_an_animation_is_a_looping_gif_of_different_frames(tmp_path, name):
    write_animation(lambda figure: islice(ANIMATIONS[name](figure), 3), tmp_path / "a.gif")
    with Image.open(tmp_path / "a.gif") as gif:  # Pillow merges frames that are equal
        assert (gif.n_frames, gif.size, gif.info["loop"]) == (3, (1280, 720), 0)


@pytest.mark.slow
def test_the_sweep_ends_at_the_hard_margin():
    figure = Figure()
    for _ in ANIMATIONS["sweep-animation"](figure):
        title = figure.axes[0].get_title()
        figure.clear()
    assert title == "Margin 0.15; 2 support vectors"
