"""What the manual has shown stays: every name, argument, member and flag.

Each file in `release/` was written from the code and the manual of its time, and is never edited.
A signature is a list of arguments in order, "name" or "name=", with "*" before those that are
keyword-only. A break is excused only if it is listed below and CHANGELOG.md has its upgrade step.
"""

import inspect
import json
import re
import runpy
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import pytest

from tests.release.examples import examples

RELEASES = [json.loads(path.read_text()) for path in Path(__file__).parent.glob("release/*.json")]
CHANGELOG = Path(__file__).parents[1] / "CHANGELOG.md"

# A name in full, a member as "Model.svm", or a flag.
REMOVED = {"svmqp.theory.Grader", "svmqp.theory.expect", "svmqp.theory.expect_close"}
# For a function or a method, the new name of each argument, or None if it is gone.
ARGUMENTS = {
    "svmqp.certify": {"svm": "problem"},
    "svmqp.check": {"svm": "problem"},
    "svmqp.check_formulation": {"svm": "problem", "qp": "work"},
    "svmqp.fit": {"svm": "problem"},
    "svmqp.solve": {"qp": "problem"},
    "svmqp.solve_exact": {"svm": "problem"},
    "svmqp.train.active_set_steps": {"qp": "problem"},
    "svmqp.train.smo_steps": {"svm": "problem"},
}

cached_examples = cache(examples)


def released(kind):
    entries = [entry for release in RELEASES for entry in release[kind].items()]
    entries = [(name, pinned) for name, pinned in entries if name not in REMOVED]
    return pytest.mark.parametrize(("name", "pinned"), entries, ids=[name for name, _ in entries])


def upgraded(name, pinned, signature):
    for argument in pinned:
        old = argument.rstrip("=")
        new = old if old in signature.parameters else ARGUMENTS.get(name, {}).get(old, old)
        if new is not None:
            yield argument.replace(old, new)


def assert_old_calls_bind(name, function, pinned):
    signature = inspect.signature(function)
    pinned = list(upgraded(name, pinned, signature))
    names = [argument.rstrip("=") for argument in pinned]
    in_order = names[: names.index("*")] if "*" in names else names
    assert list(signature.parameters)[: len(in_order)] == in_order
    signature.bind_partial(*in_order)
    signature.bind(**{name: None for name in names if name != "*"})
    signature.bind(**{name: None for name in pinned if name[-1] not in "*="})


def has_an_upgrade_step(*names):
    """Whether one line of the changelog has all these names as code."""
    lines = CHANGELOG.read_text(encoding="utf-8").splitlines()
    code = [" ".join(re.findall(r"`([^`]+)`", line)) for line in lines]
    patterns = [rf"(?<![\w-]){re.escape(name)}(?![\w-])" for name in names]
    return any(all(re.search(pattern, line) for pattern in patterns) for line in code)


@released("names")
def test_a_released_name_takes_its_arguments(name, pinned):
    module, _, attribute = name.rpartition(".")
    if attribute == "Playground":
        pytest.importorskip("anywidget")
    public = getattr(import_module(module), attribute)
    if pinned is not None:
        assert_old_calls_bind(name, public, pinned)


@released("members")
def test_a_released_object_has_its_members(name, pinned):
    if name == "Playground":
        pytest.importorskip("anywidget")
    example = cached_examples()[name]()
    for member, arguments in pinned.items():
        if f"{name}.{member}" not in REMOVED:
            value = getattr(example, member)
            if arguments is not None:
                assert_old_calls_bind(f"{name}.{member}", value, arguments)


@released("flags")
def test_a_released_command_has_its_flags(name, pinned, monkeypatch, capsys):
    monkeypatch.setattr(sys, "argv", [*name.split(), "--help"])
    with pytest.raises(SystemExit):
        runpy.run_module(name.split()[0], run_name="__main__")
    usage = capsys.readouterr().out
    assert set(pinned) - REMOVED <= set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", usage))


@pytest.mark.parametrize("name", sorted(REMOVED))
def test_a_removed_name_has_an_upgrade_step(name):
    assert has_an_upgrade_step(name)


@pytest.mark.parametrize("name", ARGUMENTS)
def test_a_changed_argument_has_an_upgrade_step(name):
    for old, new in ARGUMENTS[name].items():
        assert has_an_upgrade_step(name.rpartition(".")[2], old, new or old)
