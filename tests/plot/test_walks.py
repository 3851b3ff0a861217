import pytest

from svmqp import QP, InputError, plot
from svmqp.train import active_set_steps
from tests.plot.drawn import new_axes
from tests.train.test_active_set_steps import TEXTBOOK


def test_the_walk_and_its_working_sets():
    ax = plot.active_set(TEXTBOOK, start=[2, 0], ax=new_axes())
    labels = {text.xy: text.get_text() for text in ax.texts if text.get_gid() == "working set"}
    assert list(labels) == [(2, 0), (1, 0), (1, 1.5), (1.4, 1.7)]
    assert labels[2, 0] == "0: W = {3, 5}\n1: W = {5}"
    assert sum(patch.get_gid() == "move" for patch in ax.patches) == 3


def test_the_first_steps_alone_still_show_the_optimum():
    steps = list(active_set_steps(TEXTBOOK, [2, 0]))[:3]
    lines = {line.get_gid(): line for line in plot.active_set(steps, ax=new_axes()).lines}
    assert lines["optimum"].get_xydata().tolist() == [[1.4, 1.7]]
    assert lines["path"].get_xydata().tolist() == [[2, 0], [2, 0], [1, 0]]


@pytest.mark.parametrize(("steps", "message"), [([], "Expected"), (QP(P=[[1]]), "with two")])
def test_bad_input(steps, message):
    with pytest.raises(InputError, match=message):
        plot.active_set(steps)
