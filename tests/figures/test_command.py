import os
import subprocess
import sys

import matplotlib as mpl
import pytest
from PIL import Image

from svmqp import SolverError
from svmqp.figures import command
from svmqp.figures.command import main


def names(folder):
    return sorted(path.name for path in folder.iterdir())


@pytest.mark.parametrize(
    ("kind", "start"), [("png", b"\x89PNG"), ("pdf", b"%PDF"), ("svg", b"<?xml")]
)
@pytest.mark.slow
def test_each_format_is_written_the_same_twice(tmp_path, capsys, kind, start):
    folder = tmp_path / "new" / "slides"
    argv, path = [str(folder), "--only", "distance", "--format", kind], folder / f"distance.{kind}"
    assert main(argv) == 0
    first = path.read_bytes()
    assert first.startswith(start) and capsys.readouterr().out == f"{path}\n"
    assert main([*argv, "--force"]) == 0
    assert path.read_bytes() == first and names(folder) == [path.name]


@pytest.mark.parametrize(("options", "size"), [([], (1920, 1080)), (["--dpi", "50"], (640, 360))])
def test_a_png_fills_a_projector_whatever_the_users_settings(tmp_path, options, size):
    with mpl.rc_context({"savefig.bbox": "tight", "font.size": 3}):
        assert main([str(tmp_path), "--only", "distance", *options]) == 0
        assert mpl.rcParams["font.size"] == 3
    with Image.open(tmp_path / "distance.png") as image:
        assert image.size == size


def test_one_file_in_the_way_stops_everything(tmp_path, capsys):
    (tmp_path / "circle.png").write_text("mine")
    assert main([str(tmp_path), "--only", "distance,circle"]) == 2
    assert "--force" in capsys.readouterr().err
    assert names(tmp_path) == ["circle.png"] and (tmp_path / "circle.png").read_text() == "mine"


@pytest.mark.parametrize(("error", "status"), [(SolverError("No."), 1), (KeyboardInterrupt(), 130)])
def test_a_failure_while_saving_leaves_the_old_file(tmp_path, monkeypatch, error, status):
    def half_written(figure, path, **options):
        path.write_text("half")
        raise error

    monkeypatch.setattr(mpl.figure.Figure, "savefig", half_written)
    (tmp_path / "distance.png").write_text("mine")
    assert main([str(tmp_path), "--only", "distance", "--force"]) == status
    assert names(tmp_path) == ["distance.png"] and (tmp_path / "distance.png").read_text() == "mine"


@pytest.mark.parametrize(
    ("argv", "message"),
    [
        ([], "required: DIR"),
        ([""], "DIR is empty"),
        (["out", "--format", "jpg"], "invalid choice"),
        (["out", "--only", "hull"], "Try 'hulls'"),
        (["out", "--dpi", "100000"], "from 30 to 600"),
        (["file"], "it is a file"),
        (["file/below"], "as a folder"),
        (["x" * 300], "as a folder"),
        ([".", "--force"], "in the place of circle.png"),
    ],
)
def test_bad_arguments_get_one_line_and_write_nothing(tmp_path, monkeypatch, capsys, argv, message):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "file").touch()
    (tmp_path / "circle.png").mkdir()
    assert main(argv) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert message in line and names(tmp_path) == ["circle.png", "file"]


def test_the_help_names_every_figure_in_ascii(capsys):
    with pytest.raises(SystemExit, match="0"):
        main(["--help"])
    text = capsys.readouterr().out
    assert text.isascii() and all(f"  {name} " in text for name in command.NAMES)


@pytest.mark.slow
def test_it_runs_on_an_ascii_console_without_a_display(tmp_path):
    environment = {**os.environ, "PYTHONIOENCODING": "ascii", "MPLBACKEND": "tkagg", "DISPLAY": ""}
    argv = [sys.executable, "-m", "svmqp.figures", str(tmp_path / "α[bold]"), "--only", "circle"]
    result = subprocess.run(argv, env=environment, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
    assert "alpha[bold]" in result.stdout and names(tmp_path / "α[bold]") == ["circle.png"]
