"""The reference pages that Sphinx's autodoc makes from the docstrings of the public names."""

from importlib import import_module
from inspect import isclass, ismodule
from pathlib import Path

import svmqp

MODULES = (
    *("svmqp", "svmqp.problems", "svmqp.kernels", "svmqp.grading", "svmqp.train", "svmqp.theory"),
    *("svmqp.plot", "svmqp.data", "svmqp.homework", "svmqp.exercises", "svmqp.playground"),
)


def write(out: Path) -> None:
    """Write a page for each public module to `out`, and an index of them."""
    out.mkdir()
    for name in MODULES:
        (out / f"{name}.rst").write_text(page(name), encoding="utf-8")
    entries = "".join(f"   {name}\n" for name in MODULES)
    index = f"{_title('Every public name')}.. toctree::\n   :maxdepth: 2\n\n{entries}"
    (out / "index.rst").write_text(index, encoding="utf-8")


def page(name: str) -> str:
    """An entry for each name in the module's `__all__`."""
    module, text = import_module(name), f"{_title(name)}.. automodule:: {name}\n\n"
    for public in sorted(module.__all__, key=str.lower):
        value = getattr(module, public)
        if name != "svmqp" and isclass(value) and value is getattr(svmqp, public, None):
            text += f"`{public}` is :class:`svmqp.{public}`.\n\n"
        elif isclass(value):
            # What our own base classes give is shown, and not what other packages' do.
            foreign = {c.__name__ for c in value.__mro__ if not c.__module__.startswith("svmqp")}
            text += f".. autoclass:: {public}\n   :members:\n"
            text += "   :exclude-members: set_fit_request, set_score_request\n"  # scikit-learn's
            text += f"   :inherited-members: {', '.join(sorted(foreign))}\n\n"
        elif callable(value):
            text += f".. autofunction:: {public}\n\n"
        elif not ismodule(value):  # a constant has no docstring of its own
            text += f".. py:data:: {public}\n\n   See :doc:`/docs/api`.\n\n"
    return text


def _title(words: str) -> str:
    return f"{words}\n{'=' * len(words)}\n\n"
