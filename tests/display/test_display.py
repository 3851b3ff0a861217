import io
import sys
import threading

import pytest

import svmqp
from svmqp.display import progress as progress_module
from svmqp.display.progress import progress
from svmqp.display.table import Table
from tests.problems import EXACT

LABELS = ["<script>", "$x_1$", "[bold]", "50%", ":smile:"]


class Terminal(io.StringIO):
    def __init__(self):
        super().__init__()
        self.written = threading.Event()

    def isatty(self):
        return True

    def write(self, text):
        if "round 7" in text:
            self.written.set()
        return super().write(text)


@pytest.mark.parametrize("label", LABELS)
def test_labels_stay_text(label):
    table = svmqp.fit(svmqp.hard_margin([1, 3], [label, "\x1b[2J"])).points()
    assert label in str(table) and "\x1b" not in str(table)
    assert label.replace("<", "&lt;").replace(">", "&gt;") in table._repr_html_()
    assert "tex2jax_ignore" in table._repr_html_()


@pytest.mark.parametrize("width", [30, 60, 80])
def test_a_narrow_terminal_cuts_no_number(width, monkeypatch):
    monkeypatch.setenv("COLUMNS", str(width))
    text = str(
        Table(
            ("name", "first value", "second value"),
            (("a long name " * 5, 1.23456e-78, 9.87654e100),),
        )
    )
    assert max(map(len, text.splitlines())) <= width
    assert {"1.23456e-78", "9.87654e+100"} <= set(text.replace(";", "").split())


@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
def test_printing_survives_a_console_without_greek(encoding, monkeypatch):
    console = io.TextIOWrapper(io.BytesIO(), encoding=encoding, write_through=True)
    monkeypatch.setattr(sys, "stdout", console)
    monkeypatch.setenv("COLUMNS", "140")
    svm = EXACT["interval"].svm()
    print(svm.dual(), svmqp.certify(svm), svmqp.fit(svm).points(), svmqp.solve(svm.primal()))
    assert b"0 <= alpha <= C" in console.buffer.getvalue()


def test_a_long_table_is_elided():
    table = Table(("n",), tuple((i,) for i in range(1000)))
    assert "999" in str(table) and len(str(table).splitlines()) < 50
    assert table.to_pandas()["n"].tolist() == table["n"] == list(range(1000))


def test_progress_appears_after_its_delay_and_ends_at_ctrl_c(monkeypatch):
    terminal = Terminal()
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setattr(sys, "stderr", terminal)
    with progress("Quick"):
        pass
    assert terminal.getvalue() == ""
    monkeypatch.setattr(progress_module, "DELAY", 0.0)
    with pytest.raises(KeyboardInterrupt), progress("Slow") as update:
        update("round 7")
        assert terminal.written.wait(30)
        raise KeyboardInterrupt
    assert "\x1b[?25h" in terminal.getvalue()  # the cursor is back
