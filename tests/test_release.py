"""What was released stays: every name, argument, member and flag.

`release/0.1.0.json` was written from that release, and is never edited. A later release adds a file
beside it. A signature is a list of arguments in order, "name" or "name=", with "*" before those
that are keyword-only.
"""

import inspect
import json
import re
import subprocess
import sys
from functools import cache
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import svmqp
from svmqp import theory, train

RELEASES = [json.loads(path.read_text()) for path in Path(__file__).parent.glob("release/*.json")]


def released(kind):
    entries = [entry for release in RELEASES for entry in release[kind].items()]
    return pytest.mark.parametrize(("name", "pinned"), entries, ids=[name for name, _ in entries])


def raised(function, *arguments, **options):
    with pytest.raises(svmqp.SvmqpError) as caught:
        function(*arguments, **options)
    return caught.value


@cache
def examples():
    """One object of each kind that the manual describes."""
    X, y = [[0, 0], [2, 0], [0, 2]], [-1, 1, 1]
    svm, qp = svmqp.hard_margin(X, y), svmqp.QP(P=[[2]], G=[[-1]], h=[-1])
    model = svmqp.fit(svm)
    not_separable = raised(svmqp.fit, svmqp.hard_margin([0, 1, 2], [1, -1, 1]))
    infeasible = raised(svmqp.solve, svmqp.QP(c=[1], G=[[1], [-1]], h=[0, -1]))
    return {
        "SVM": svm,
        "Model": model,
        "QP": qp,
        "QP.sparse": qp.sparse,
        "Solution": svmqp.solve(qp),
        "Check": model.report["stationarity"],
        "Table": model.points(),
        "check_kkt": svmqp.check_kkt(qp, [1], [2]),
        "check": svmqp.check(svm, w=[1, 1], b=-1),
        "check_formulation": svmqp.check_formulation(svm, svm.primal()),
        "certify": svmqp.certify(svm),
        "compare_backends": svmqp.compare_backends(qp, ["osqp"]),
        "solve_exact": svmqp.solve_exact(svm),
        "from_primal": svm.from_primal([1, 1, -1], [1, 0.5, 0.5]),
        "smo_steps": next(train.smo_steps(svm)),
        "history": svmqp.fit(svm, "ipm").history[0],
        "NotSeparableError": not_separable,
        "NotSeparableError.certificate": not_separable.certificate,
        "InfeasibleError.certificate": infeasible.certificate,
        "UnboundedError.certificate": raised(svmqp.solve, svmqp.QP(c=[1])).certificate,
        "NotConvexError": raised(svmqp.QP, P=[[-1]]),
        "SVC": svmqp.SVC().fit(X, y),
        "Polynomial": svmqp.kernels.Polynomial(),
        "mercer_test": svmqp.kernels.mercer_test(svmqp.kernels.RBF(), X),
        "sweep_C": theory.sweep_C(svm, [1, 2]),
        "directional_margin": theory.directional_margin(svm, [1, 0]),
        "nearest_points": theory.nearest_points(model),
        "gaussian_discriminant": theory.gaussian_discriminant(*svmqp.data.overlapping(m=20)),
        "circle_stationary_points": theory.circle_stationary_points(np.diag([1, 2]))[0],
        "shatter": theory.shatter(X),
        "leave_one_out": theory.leave_one_out(model),
        "perceptron": theory.perceptron(X, y),
        "active_learning": theory.active_learning(svm, 3),
        "Grader": theory.Grader(),
    }


def assert_old_calls_bind(function, pinned):
    signature = inspect.signature(function)
    names = [argument.rstrip("=") for argument in pinned]
    in_order = names[: names.index("*")] if "*" in names else names
    assert list(signature.parameters)[: len(in_order)] == in_order
    signature.bind_partial(*in_order)
    signature.bind(**{name: None for name in names if name != "*"})
    signature.bind(**{name: None for name in pinned if name[-1] not in "*="})


@released("names")
def test_a_released_name_takes_its_arguments(name, pinned):
    module, _, attribute = name.rpartition(".")
    if attribute == "Playground":
        pytest.importorskip("anywidget")
    public = getattr(import_module(module), attribute)
    if pinned is not None:
        assert_old_calls_bind(public, pinned)


@released("members")
def test_a_released_object_has_its_members(name, pinned):
    for member, arguments in pinned.items():
        value = getattr(examples()[name], member)
        if arguments is not None:
            assert_old_calls_bind(value, arguments)


@released("flags")
def test_a_released_command_has_its_flags(name, pinned):
    usage = subprocess.check_output([sys.executable, "-m", name, "--help"], text=True)
    assert set(pinned) <= set(re.findall(r"(?<![\w-])--?[A-Za-z][\w-]*", usage))


def test_the_playground_has_its_members():
    pytest.importorskip("anywidget")
    from svmqp.playground import Playground

    playground = Playground()
    assert playground.error is None and playground.model.report.passed
    assert len(playground.X) == len(playground.y) == len(playground.svm.y)
