"""The command as a process: its pipes, its console and its signals."""

import json
import os
import subprocess
import sys

import pytest

from tests.problems import CASE_FOLDER

SIGNS = CASE_FOLDER / "signs.csv"
posix_only = pytest.mark.skipif(os.name != "posix", reason="needs POSIX signals and pipes")

# Sends Ctrl-C from inside an import, which swallows the exception as some compiled modules do.
CTRL_C_IN_AN_IMPORT = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)
class Finder:
    def find_spec(self, name, *rest):
        if name == {!r}:
            try:
                signal.raise_signal(signal.SIGINT)
            except BaseException:
                pass
sys.meta_path.insert(0, Finder())
"""


def shell(*argv, first="", stdin=None, stdout=subprocess.PIPE, **environment):
    script = f"{first}\nimport runpy; runpy.run_module('svmqp.verify', run_name='__main__')"
    command = [sys.executable, "-c", script, *map(str, argv)]
    streams = {"input": stdin, "stdout": stdout, "stderr": subprocess.PIPE}
    return subprocess.run(command, **streams, env=os.environ | environment)


@pytest.mark.slow
def test_json_from_standard_input_is_all_that_is_printed():
    done = shell("-", "--json", "--backend", "osqp", "--backend", "scs", stdin=SIGNS.read_bytes())
    assert done.returncode == 0 and json.loads(done.stdout)["passed"]


@pytest.mark.slow
@pytest.mark.parametrize("encoding", ["ascii", "cp1252"])
@pytest.mark.parametrize("argv", [["--help"], [SIGNS, "--exact"]])
def test_a_narrow_console_without_greek(argv, encoding):
    done = shell(*argv, PYTHONIOENCODING=encoding, COLUMNS="40", NO_COLOR="1")
    assert (done.returncode, done.stderr) == (0, b"")
    assert "\\u" not in done.stdout.decode(encoding) and b"\x1b" not in done.stdout


@posix_only
@pytest.mark.slow
@pytest.mark.parametrize(
    ("argv", "status"),
    [
        (["--help"], 0),
        ([SIGNS, "--backend", "smo"], 0),
        ([SIGNS, "--backend", "smo", "--json"], 0),
        ([CASE_FOLDER / "sigmoid.csv", "--kernel", "sigmoid"], 3),
    ],
)
def test_a_reader_that_left_does_not_change_the_status(argv, status):
    reader, writer = os.pipe()
    os.close(reader)
    done = shell(*argv, stdout=writer, PYTHONUNBUFFERED="")
    os.close(writer)
    assert (done.returncode, done.stderr) == (status, b"")


@posix_only
@pytest.mark.parametrize("module", ["numpy", pytest.param("cvxpy", marks=pytest.mark.slow)])
def test_ctrl_c_during_an_import(module):
    first = CTRL_C_IN_AN_IMPORT.format(module)
    done = shell(SIGNS, first=first)
    assert (done.returncode, done.stdout, done.stderr) == (130, b"", b"Interrupted.\n")
    done = shell(SIGNS, "--json", first=first)
    assert done.returncode == 130
    assert json.loads(done.stdout)["error"]["kind"] == "KeyboardInterrupt"


def test_ctrl_c_during_a_solve_leaves_json(run, monkeypatch):
    def interrupt(*arguments, **options):
        raise KeyboardInterrupt

    monkeypatch.setattr("svmqp.certify", interrupt)
    status, document = run(SIGNS, "--json")
    assert (status, document["passed"]) == (130, False)
    assert document["input"] and document["error"]["kind"] == "KeyboardInterrupt"


@pytest.mark.slow
@pytest.mark.parametrize("argv", [[], [SIGNS, "--exact"]])
def test_without_cvxpy(argv):
    done = shell(*argv, "--json", first="import sys; sys.modules['cvxpy'] = None")
    assert done.returncode == 0
    assert {run["backend"] for run in json.loads(done.stdout)["runs"]} == {"active-set"}


def test_a_plain_run_waits_for_no_library_that_it_does_not_use():
    report = "import atexit, sys; atexit.register(lambda: print(*sys.modules, file=sys.stderr))"
    loaded = shell(SIGNS, first=report).stderr.decode().split()
    assert "numpy" in loaded and not {"sklearn", "matplotlib", "pandas"} & {*loaded}
