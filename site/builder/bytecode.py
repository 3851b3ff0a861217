"""Runs inside Pyodide: compiles what the live pages import, so that no visitor has to.

It unpacks /build/*.whl, and writes each imported module to /build/compiled as a .pyc (PEP 552).
"""

import importlib.util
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


def main() -> None:
    for archive in WORK.glob("*.whl"):
        shutil.unpack_archive(archive, site.getsitepackages()[0], "zip")
    importlib.invalidate_caches()
    importlib.import_module("svmqp.web.playground").answer('{"link": ""}')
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
