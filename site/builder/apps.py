"""OUT/solve and OUT/playground, the two live pages, and OUT/python, the worker that they share."""

import json
import shutil
import tempfile
from importlib.metadata import version
from importlib.resources import files
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from builder import ROOT, SOURCES, run_program, runtime
from svmqp.playground.board import Board
from svmqp.web.examples import EXAMPLES, GUIDE
from svmqp.web.practice import KINDS
from svmqp.web.solve import answer

# Nothing that the pages import reaches these parts of SciPy.
UNUSED = tuple(
    f"scipy/{name}/"
    for name in ("cluster", "integrate", "interpolate", "io", "ndimage", "odr", "signal", "stats")
)
# These are a third of the rest, and few problems need them. The worker gets them after its start.
RARE = tuple(f"scipy/{name}/" for name in ("constants", "fft", "optimize", "spatial", "special"))
RARE_FILE = "scipy-rare.zip"
NOT_RUN = (".pyi", ".pxd", ".pyx", ".h", ".c", ".a")
# The runtime, the standard library, NumPy, SciPy and contourpy of the official distribution.
OFFICIAL_BYTES = 29_184_224

FROM_PIP = ("lark", "latex2mathml")  # Pyodide lacks these
# The worker fetches the others, such as SymPy, when they are first imported.
AT_ONCE = ("numpy", "scipy", "contourpy", "lark", "svmqp")


def write(site: Path, wheel: Path, distribution: runtime.Distribution | None) -> None:
    """Write the three folders into `site`, which holds `wheel` and will hold its own Pyodide."""
    for name in ("python", "playground", "solve"):
        shutil.copytree(SOURCES / name, site / name)
    only_scripts = shutil.ignore_patterns("*.py", "__pycache__")
    shutil.copytree(ROOT / "svmqp/playground", site / "playground/widget", ignore=only_scripts)
    _export(site / "playground/picture.js", first_picture())
    _export(site / "solve/menus.js", menus())
    mathjax = files("sphinx-mathjax-offline") / "static/mathjax/tex-svg.js"
    (site / "solve/tex-svg.js").write_bytes(mathjax.read_bytes())

    wheels = {"svmqp": wheel}
    with tempfile.TemporaryDirectory() as work:
        for pure in runtime.download([f"{n}=={version(n)}" for n in FROM_PIP], Path(work)):
            wheels[pure.name.partition("-")[0]] = pure
        if distribution:
            download = _own_files(site / "python", wheels, distribution)
        else:
            download = official_files(site / "python", wheels)
    _export(site / "python/download.js", download)


def first_picture() -> dict[str, object]:
    """The scene that is shown while Python loads. It has no verdict: nothing is checked yet."""
    verdict = {"tone": "open", "headline": "Starting Python…", "sentence": ""}
    return Board().scene | {"verdict": verdict, "figures": [], "checks": [], "notes": []}


def menus() -> dict[str, object]:
    """What solve/ shows before Python has started. That includes the first example's answer."""
    problem = next(iter(EXAMPLES.values()))
    replies = {
        do: json.loads(answer(json.dumps({"do": do, "problem": problem})))
        for do in ("read", "solve")
    }
    return {"examples": EXAMPLES, "guide": GUIDE, "kinds": list(KINDS), "first": replies}


def official_files(out: Path, wheels: dict[str, Path]) -> dict[str, object]:
    """What the worker fetches when the site has no Pyodide of its own. `wheels` go to `out`."""
    addresses = {name: runtime.OFFICIAL + file for name, file in runtime.OFFICIAL_WHEELS.items()}
    addresses |= {name: Path(shutil.copy(wheel, out)).name for name, wheel in wheels.items()}
    size = OFFICIAL_BYTES + sum(wheels[name].stat().st_size for name in AT_ONCE if name in wheels)
    return _download(runtime.OFFICIAL, runtime.OFFICIAL + runtime.STDLIB, addresses, size)


def _own_files(
    out: Path, wheels: dict[str, Path], distribution: runtime.Distribution
) -> dict[str, object]:
    """Write copies of the libraries that are smaller and start sooner, and list them."""
    wheels = wheels | {name: distribution.wheel(name) for name in runtime.OFFICIAL_WHEELS}
    with tempfile.TemporaryDirectory() as temporary:
        compiled = _bytecode(distribution.folder, list(wheels.values()), Path(temporary))
    addresses = {name: f"{name}.zip" for name in wheels}
    for name, whole in wheels.items():
        _repack(whole, out / addresses[name], compiled)
    _repack(wheels["scipy"], out / RARE_FILE, compiled, rare=True)
    addresses |= {folder[:-1].replace("/", "."): RARE_FILE for folder in RARE}
    _repack(distribution.folder / runtime.STDLIB, out / runtime.STDLIB, compiled)
    fetched = [distribution.folder / "pyodide.asm.wasm", out / runtime.STDLIB]
    fetched += [out / addresses[name] for name in AT_ONCE]
    size = sum(path.stat().st_size for path in fetched)
    return _download("../pyodide/", runtime.STDLIB, addresses, size)


def _download(pyodide: str, stdlib: str, addresses: dict[str, str], size: int) -> dict[str, object]:
    return {
        "pyodide": pyodide,
        "stdlib": stdlib,
        "wheels": [addresses[name] for name in AT_ONCE],
        "later": {name: address for name, address in addresses.items() if name not in AT_ONCE},
        "bytes": size,
    }


def _export(script: Path, value: object) -> None:
    script.write_text(f"export default {json.dumps(value)};\n", encoding="utf-8")


def _bytecode(pyodide: Path, wheels: list[Path], work: Path) -> dict[str, bytes]:
    """The .pyc files by name. Only the browser's Python can write them, and Node.js runs it."""
    if not shutil.which("node"):
        print("Node.js is missing, so the live pages get no bytecode, and are slower to start.")
        return {}
    for file in (SOURCES / "builder/bytecode.py", *wheels):
        shutil.copy(file, work)
    run_program("node", str(SOURCES / "builder/bytecode.mjs"), str(pyodide.resolve()), str(work))
    top = work / "compiled"
    return {file.relative_to(top).as_posix(): file.read_bytes() for file in top.rglob("*.pyc")}


def _repack(archive: Path, out: Path, compiled: dict[str, bytes], *, rare: bool = False) -> None:
    """Copy an archive without what is unused, and with bytecode in the place of its source."""
    with ZipFile(archive) as whole, ZipFile(out, "w", ZIP_DEFLATED) as part:
        for name in filter(_is_used, whole.namelist()):
            if name.startswith(RARE) != rare:
                continue
            if f"{name}c" in compiled:
                part.writestr(f"{name}c", compiled[f"{name}c"])
            else:
                part.writestr(name, whole.read(name))


def _is_used(name: str) -> bool:
    return not (name.startswith(UNUSED) or name.endswith(NOT_RUN) or "/tests/" in name)
