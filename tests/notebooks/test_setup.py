"""A lesson's first cell and the handout, with a stand-in for pip."""

import importlib.util
from unittest.mock import Mock

import pytest

from notebooks import handout
from tests.notebooks.course import LESSONS, cells_of, code_of, has_tag, setup_of

WHEEL = "svmqp-1.0-py3-none-any.whl"


def run_setup(source):
    """The lines that the cell gives to %pip."""
    shell = Mock()
    exec(source, {"get_ipython": lambda: shell})
    return [call.args for call in shell.run_line_magic.call_args_list]


@pytest.fixture
def missing(monkeypatch):
    monkeypatch.setattr(importlib.util, "find_spec", lambda name: None)


@pytest.mark.parametrize("lesson", LESSONS)
def test_in_a_clone_it_does_nothing(lesson, capsys):
    assert run_setup(setup_of(lesson)) == [] and capsys.readouterr().out == ""
    assert not any("from exercises" in cell for cell in code_of(lesson))


def test_without_an_address_it_asks_for_one(missing):
    with pytest.raises(RuntimeError, match="Set SOURCE"):
        run_setup(setup_of(LESSONS[0]))
    with pytest.raises(RuntimeError, match="Set SOURCE"):
        run_setup(setup_of(LESSONS[0]).replace('SOURCE = ""', 'SOURCE = "svmqp"'))


@pytest.mark.parametrize("lesson", LESSONS)
def test_on_colab_it_installs_from_the_address(lesson, missing, tmp_path):
    handout.write("https://example.org/you/svmqp.git", tmp_path)
    [(magic, line)] = run_setup(setup_of(lesson, tmp_path))
    assert magic == "pip" and '"git+https://example.org/you/svmqp.git"' in line
    assert ("anywidget" in line) == ("Playground" in "".join(code_of(lesson)))


@pytest.mark.parametrize("lesson", LESSONS)
def test_it_is_short_and_folded(lesson):
    [cell] = (cell for cell in cells_of(lesson) if has_tag(cell, "setup"))
    assert len(cell["source"]) <= 10
    assert cell["metadata"]["jupyter"]["source_hidden"] and cell["metadata"]["cellView"] == "form"


@pytest.mark.parametrize("address", ["svmqp", "", 'https://example.org/a"b.whl', "my wheel.whl"])
def test_the_handout_refuses_what_is_no_address(address, tmp_path):
    with pytest.raises(ValueError, match="not the address"):
        handout.write(address, tmp_path / "out")
    assert not (tmp_path / "out").exists()


def test_the_handout_holds_solutions_on_request_and_overwrites_nothing(tmp_path):
    handout.main([WHEEL, str(tmp_path / "plain")])
    handout.main([WHEEL, str(tmp_path / "full"), "--solutions"])
    assert [path.parent.name for path in tmp_path.glob("*/solutions")] == ["full"]
    with pytest.raises(ValueError, match="not empty"):
        handout.write(WHEEL, tmp_path / "plain")
