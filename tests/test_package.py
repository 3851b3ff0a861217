import subprocess
import sys
from importlib import import_module

import pytest


def test_importing_loads_nothing_heavy():
    code = "import sys, svmqp; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"cvxpy", "matplotlib", "sklearn", "pandas", "rich", "scipy.optimize"} & set(loaded)


@pytest.mark.parametrize("name", ["", ".kernels", ".train", ".data", ".theory", ".plot"])
def test_every_public_name_has_a_docstring(name):
    module = import_module("svmqp" + name)
    assert module.__all__
    assert [public for public in module.__all__ if not getattr(module, public).__doc__] == []
