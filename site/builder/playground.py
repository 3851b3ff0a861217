"""OUT/playground: the widget's script and style on a page, with its Python in a worker."""

import json
import shutil
import tempfile
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from builder import SOURCES, run_program, runtime
from svmqp.playground import assets
from svmqp.playground.board import Board

# Nothing that the playground imports reaches these parts of SciPy.
UNUSED = tuple(
    f"scipy/{name}/"
    for name in ("cluster", "integrate", "interpolate", "io", "ndimage", "odr", "signal", "stats")
)
NOT_RUN = (".pyi", ".pxd", ".pyx", ".h", ".c", ".a")
# The runtime, the standard library, NumPy and SciPy of the official distribution.
OFFICIAL_BYTES = 29_066_662


def write(out: Path, wheel: Path, distribution: runtime.Distribution | None) -> None:
    """Write the page to `out`. `wheel` lies beside it, as does the site's own Pyodide."""
    shutil.copytree(SOURCES / "playground", out, ignore=shutil.ignore_patterns("__pycache__"))
    download = _own_files(out, wheel, distribution) if distribution else official_files(wheel)
    files = {
        "widget.js": assets.script(),
        "widget.css": assets.style(),
        "download.js": f"export default {json.dumps(download)};\n",
        "picture.js": f"export default {json.dumps(first_picture())};\n",
    }
    for name, text in files.items():
        (out / name).write_text(text, encoding="utf-8")


def first_picture() -> dict[str, object]:
    """The scene that is shown while Python loads. It has no verdict: nothing is checked yet."""
    verdict = {"tone": "open", "headline": "Starting Python…", "sentence": ""}
    return Board().scene | {"verdict": verdict, "figures": [], "checks": [], "notes": []}


def official_files(wheel: Path) -> dict[str, object]:
    """What the worker fetches when the site has no Pyodide of its own."""
    wheels = [runtime.OFFICIAL + name for name in runtime.OFFICIAL_WHEELS.values()]
    return {
        "pyodide": runtime.OFFICIAL,
        "stdlib": runtime.OFFICIAL + runtime.STDLIB,
        "wheels": [*wheels, f"../{wheel.name}"],
        "bytes": OFFICIAL_BYTES + wheel.stat().st_size,
    }


def _own_files(out: Path, wheel: Path, distribution: runtime.Distribution) -> dict[str, object]:
    """Write copies of the libraries that are smaller and start sooner, and list them."""
    wheels = {f"{name}.zip": distribution.wheel(name) for name in ("numpy", "scipy")}
    wheels["svmqp.zip"] = wheel
    with tempfile.TemporaryDirectory() as temporary:
        work = Path(temporary)
        for name, whole in wheels.items():
            _repack(whole, work / name, {})
        compiled = _bytecode(distribution.folder, work)
    for name, whole in (wheels | {runtime.STDLIB: distribution.folder / runtime.STDLIB}).items():
        _repack(whole, out / name, compiled)
    fetched = [distribution.folder / "pyodide.asm.wasm", *out.glob("*.zip")]
    return {
        "pyodide": "../pyodide/",
        "stdlib": runtime.STDLIB,
        "wheels": list(wheels),
        "bytes": sum(path.stat().st_size for path in fetched),
    }


def _bytecode(pyodide: Path, work: Path) -> dict[str, bytes]:
    """The .pyc files by name. Only the browser's Python can write them, and Node.js runs it."""
    if not shutil.which("node"):
        print("Node.js is missing, so the playground gets no bytecode, and is slower to start.")
        return {}
    for script in ("builder/bytecode.py", "playground/host.py"):
        shutil.copy(SOURCES / script, work)
    run_program("node", str(SOURCES / "builder/bytecode.mjs"), str(pyodide.resolve()), str(work))
    top = work / "compiled"
    return {file.relative_to(top).as_posix(): file.read_bytes() for file in top.rglob("*.pyc")}


def _repack(archive: Path, out: Path, compiled: dict[str, bytes]) -> None:
    """Copy an archive without what is unused, and with bytecode in the place of its source."""
    with ZipFile(archive) as whole, ZipFile(out, "w", ZIP_DEFLATED) as part:
        for name in whole.namelist():
            if f"{name}c" in compiled:
                part.writestr(f"{name}c", compiled[f"{name}c"])
            elif not (name.startswith(UNUSED) or name.endswith(NOT_RUN) or "/tests/" in name):
                part.writestr(name, whole.read(name))
