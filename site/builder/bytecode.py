"""Runs inside Pyodide: compiles what the live pages import, so that no visitor has to.

It unpacks /build/*.whl, and writes each imported module to /build/compiled as a .pyc (PEP 552).
"""

import importlib.util
import json
import marshal
import re
import shutil
import site
import sys
from pathlib import Path

WORK = Path("/build")
# What svmqp imports only when a scene needs it.
LATER = ("fft", "optimize", "sparse.csgraph", "sparse.linalg", "spatial")
UNCHECKED = importlib.util.MAGIC_NUMBER + (1).to_bytes(4, "little") + bytes(8)


def use_the_page_solve() -> None:
    """Every example and every button, so that what is imported on first use is compiled too."""
    answer = importlib.import_module("svmqp.web.solve").answer
    for problem in importlib.import_module("svmqp.web.examples").EXAMPLES.values():
        for request in (
            {"do": "solve"},
            {"do": "derive", "method": None, "width": 30},
            {"do": "forms", "width": 30},
            {"do": "check", "working": "objective = 1"},
        ):
            answer(json.dumps(request | {"problem": problem}))
    working = "L = x^2 + l (1 - x)\ndL/dx = 2x - l = 0\ng(l) = l\nmax l - l^2/4 st l >= 0"
    answer(json.dumps({"do": "check", "problem": "min x^2 st x >= 1", "working": working}))
    answer(json.dumps({"do": "solve", "problem": "0 0 -1\n1 1 1"}))
    answer(json.dumps({"do": "practise", "kind": "Linear program", "seed": 1}))


def main() -> None:
    for archive in WORK.glob("*.whl"):
        shutil.unpack_archive(archive, site.getsitepackages()[0], "zip")
    importlib.invalidate_caches()
    importlib.import_module("svmqp.web.playground").answer('{"link": ""}')
    use_the_page_solve()
    for name in LATER:
        importlib.import_module(f"scipy.{name}")
    for module in list(sys.modules.values()):
        spec = getattr(module, "__spec__", None)
        if spec and (place := re.search(r"(?:\.zip|site-packages)/(.+\.py)$", spec.origin or "")):
            file = WORK / "compiled" / f"{place[1]}c"
            file.parent.mkdir(parents=True, exist_ok=True)
            file.write_bytes(UNCHECKED + marshal.dumps(spec.loader.get_code(spec.name)))


if __name__ == "__main__":
    main()
