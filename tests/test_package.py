"""The package as a whole: what it imports, and that every public name is explained."""

import ast
import inspect
import re
import subprocess
import sys
from dataclasses import dataclass
from functools import cached_property
from graphlib import CycleError, TopologicalSorter
from importlib import import_module
from pathlib import Path
from typing import Any

import pytest

import svmqp
from svmqp.display.table import Table

PACKAGE = Path(svmqp.__file__).parent
API = (Path(__file__).parent.parent / "docs" / "api.md").read_text(encoding="utf-8")

EXPORTING = ["svmqp"] + [
    f"svmqp.{path.parent.name}"
    for path in sorted(PACKAGE.glob("*/__init__.py"))
    if b"__all__" in path.read_bytes() and path.parent.name not in ("exact", "formats")  # internal
]

# Users reach these through svmqp.SVC, svmqp.solve_exact and svmqp.derive.
BEHIND_THE_ROOT = {"svmqp.estimator", "svmqp.worked"}

# Methods that svmqp calls on its own objects. They need a docstring, but no example.
HOOKS = {"blocks", "block", "as_points", "as_queries", "readouts", "data", "unknowns", "cells"}


def test_importing_loads_nothing_heavy():
    code = "import sys, svmqp; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cvxpy", "matplotlib", "sklearn", "pandas", "rich", "scipy.optimize"} & set(loaded)


def public_names(module):
    if module == "svmqp.playground":
        pytest.importorskip("anywidget")
    module = import_module(module)
    assert module.__all__
    names = {name: getattr(module, name) for name in module.__all__}
    return {name: value for name, value in names.items() if not inspect.ismodule(value)}


def written(cls):
    """A class's own docstring, but not the signature that dataclass and NamedTuple put there."""
    text = cls.__doc__ or ""
    return "" if text.startswith(f"{cls.__name__}(") else text


def faults_of(name, text, function=None, has_example=False):
    if not text:
        return [f"{name} has no docstring"]
    words = re.findall(r"\w+", text.split(">>>")[0], re.ASCII)
    arguments = inspect.signature(function).parameters if function else ()
    faults = [
        f"{name} does not name {argument}"
        for argument in arguments
        if argument not in (*words, "self") and not argument.startswith("_")
    ]
    return faults if has_example or ">>>" in text else [*faults, f"{name} has no example"]


def class_faults(name, cls):
    """A method's example may stand in the docstring of its class, or of another method."""
    faults = faults_of(name, written(cls), None if issubclass(cls, Exception) else cls)
    bases = [base for base in cls.__mro__ if base.__module__.startswith(("svmqp", __name__))]
    members = {key for base in bases for key in vars(base) if not key.startswith("_")}
    texts = {}
    for key in sorted(members):
        member = inspect.getattr_static(cls, key)
        if isinstance(member, property | cached_property | classmethod) or (
            inspect.isfunction(member) and member.__module__.startswith(("svmqp", __name__))
        ):
            overridden = (vars(base)[key].__doc__ for base in bases if key in vars(base))
            texts[key] = next(filter(None, overridden), "")
    examples = "".join(text.partition(">>>")[2] for text in (*map(written, bases), *texts.values()))
    for key, text in texts.items():
        method = getattr(cls, key)
        if key in HOOKS or not callable(method):
            faults += faults_of(f"{name}.{key}", text, has_example=True)
        else:
            faults += faults_of(f"{name}.{key}", text, method, f".{key}(" in examples)
    return faults


def docstring_faults(names):
    faults = []
    for name, value in names.items():
        if inspect.isclass(value):
            faults += class_faults(name, value)
        elif inspect.isroutine(value):
            faults += faults_of(name, value.__doc__, value)
    return faults


@pytest.mark.parametrize("module", EXPORTING)
def test_every_public_name_gives_its_arguments_and_an_example(module):
    faults = docstring_faults(public_names(module))
    assert not faults, "\n".join(faults)


def untyped(function):
    """The arguments of a function, and its result, whose type is Any or is missing."""
    signature = inspect.signature(function)
    types = {name: each.annotation for name, each in signature.parameters.items() if name != "self"}
    types["return"] = signature.return_annotation
    return [name for name, kind in types.items() if kind in (Any, "Any", signature.empty)]


@pytest.mark.parametrize("module", EXPORTING)
def test_public_functions_have_real_types(module):
    functions = {
        name: each for name, each in public_names(module).items() if inspect.isfunction(each)
    }
    assert {name: found for name, each in functions.items() if (found := untyped(each))} == {}


def test_the_table_that_results_give_is_explained():
    assert class_faults("Table", Table) == []


def test_a_poor_docstring_is_found():
    @dataclass
    class Plane:
        w: float

        def distance(self, point):
            """How far away it is."""

    def margin(w, scale):
        """1/‖w‖.

        >>> margin(2, scale=1)
        """

    assert docstring_faults({"Plane": Plane, "margin": margin}) == [
        "Plane has no docstring",
        "Plane.distance does not name point",
        "Plane.distance has no example",
        "margin does not name scale",
    ]


@pytest.mark.parametrize("module", sorted({*EXPORTING} - BEHIND_THE_ROOT))
def test_the_manual_lists_every_public_name(module):
    listing = API if module == "svmqp" else re.search(rf"^\| `{module}` \|.*", API, re.M)[0]
    listed = re.findall(r"`(?:svmqp\.)?(\w+)", listing)
    assert [name for name in public_names(module) if name not in listed] == []


def import_graph(package):
    """Each module's imports, with those inside functions and those for type checkers."""
    sources = {
        ".".join(path.relative_to(package.parent).with_suffix("").parts): path
        for path in package.rglob("*.py")
    }
    sources = {name.removesuffix(".__init__"): path for name, path in sources.items()}
    graph = {}
    for name, path in sources.items():
        imported = set()
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                imported |= {alias.name for alias in node.names}
            elif isinstance(node, ast.ImportFrom):
                assert node.level == 0, f"{name} has a relative import, which is not followed here"
                inner = (f"{node.module}.{alias.name}" for alias in node.names)
                imported |= {module if module in sources else node.module for module in inner}
        graph[name] = imported & set(sources)
    return graph


def test_no_modules_import_each_other():
    graph = import_graph(PACKAGE)
    assert "svmqp.qp.problem" in graph["svmqp.qp.kkt"]
    TopologicalSorter(graph).prepare()


def test_a_circle_through_a_function_is_found(tmp_path):
    (tmp_path / "a.py").write_text(f"from {tmp_path.name} import b")
    (tmp_path / "b.py").write_text(f"def f():\n    import {tmp_path.name}.a")
    with pytest.raises(CycleError):
        TopologicalSorter(import_graph(tmp_path)).prepare()


def bare_tolerances(source, has_data=False):
    """The lines that hold a small number, or a multiple of EPS, where a name should stand."""

    def is_bare(node):
        if isinstance(node, ast.BinOp):
            return bool(re.fullmatch(r"[\d.]+ \* EPS", ast.unparse(node)))
        value = getattr(node, "value", None)
        return type(value) is float and 0 < value < 0.05

    nodes = list(ast.walk(ast.parse(source)))
    tables = [node for node in nodes if has_data and isinstance(node, ast.List | ast.Tuple)]
    data = {part for table in tables for part in ast.walk(table)}
    return {node.lineno for node in nodes if is_bare(node) and node not in data}


def test_a_bare_tolerance_is_found():
    source = "a < 1e-9\nb = 4 * EPS * a\nf(tol=0.01)\nX = [0.01, 2]\nhalf = 0.5"
    assert bare_tolerances(source) == {1, 2, 3, 4} and 4 not in bare_tolerances(source, True)


@pytest.mark.parametrize(
    "package", ["qp", "exact", "svm", "smooth", "problems", "grading", "homework", "exercises"]
)
def test_every_tolerance_that_decides_a_verdict_or_a_mark_stands_in_tolerances_py(package):
    for file in (PACKAGE / package).rglob("*.py"):
        source = file.read_text(encoding="utf-8")
        assert not bare_tolerances(source, has_data=package == "exercises"), file
