"""Each text in texts.txt is the problem that its plain form states, or is refused as it says."""

import re
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from svmqp import InputError, parse

MATRIX = {"A": [[1, 2], [3, -1], [0, 1]], "b": [1, 2, 3]}
DATA = {
    None: {},
    "fit": MATRIX,
    "qp": {"P": [[2, 1], [1, 3]], "q": [1, -4], **MATRIX},
    "risk": {"Sigma": [[2, 1], [1, 3]]},
    "svm": {"X": [[1, 2], [2, 2], [0, -1]], "y": [1, 1, -1], "C": 2},
}


def cases(kind):
    blocks = Path(__file__).with_name("texts.txt").read_text("utf-8").strip().split("\n\n")
    for block in blocks[1:]:
        if found := re.fullmatch(r"(means|refused)(?: \((\w+)\))?: (.*)", block):
            heading = found
        elif heading[1] == kind:
            yield block, DATA[heading[2]], heading[3]


def meaning(problem):
    """All but the labels, and the way in which a formula is written."""
    if not problem.is_convex_qp:
        program = problem.statement.program
        return program.objective, [replace(row, label=None) for row in program.constraints]
    qp = problem.primal()
    matrices = [np.asarray(getattr(qp, name)).tolist() for name in "PcdGhAk"]
    return problem.sense, qp.variable_names, matrices


@pytest.mark.parametrize(("text", "data", "plain"), list(cases("means")))
def test_it_is_read_as_it_was_meant_and_prints_back(text, data, plain):
    problem = parse(text, **data)
    assert meaning(problem) == meaning(parse(plain, **data))
    assert str(parse(str(problem))) == str(problem)


@pytest.mark.parametrize(("text", "data", "reason"), list(cases("refused")))
def test_it_is_refused_with_the_reason(text, data, reason):
    with pytest.raises(InputError, match=reason):
        parse(text, **data)
