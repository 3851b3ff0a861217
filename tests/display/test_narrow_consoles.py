"""What a user's own program prints on Windows, when its output goes to a pipe or a file."""

import io
import json
import pickle
from contextlib import redirect_stdout
from dataclasses import replace

import pytest

import svmqp


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_hints_and_notes_can_be_printed(encoding):
    svm = svmqp.hard_margin([1, 3], [-1, 1])
    report = svmqp.check(svm, alpha=[-0.5, 0.5])
    with redirect_stdout(io.TextIOWrapper(io.BytesIO(), encoding)) as pipe:
        print(report.hints, list(report.hints), *report.hints, f"{report.hints[0]}", sep="\n")
        unfinished = svmqp.check(svm, w=[1], b=-2)
        assert "α" in "".join(unfinished.notes)
        print(unfinished.notes, *unfinished.notes, report, flush=True)
        # Only printing spells the letters out.
        copy = pickle.loads(pickle.dumps(replace(report).hints))
        stored = json.loads(json.dumps(report.to_dict()))
        assert "α" in copy[0] and "α" in stored["hints"][0] and "Your α" in report._repr_html_()
    lines = pipe.buffer.getvalue().decode(encoding).splitlines()
    assert all("Your alpha " in line for line in lines[:4])
