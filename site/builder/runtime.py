"""Pyodide, the Python of the browser: its official distribution, or a folder that holds one."""

import hashlib
import json
import shutil
import tempfile
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from packaging.utils import canonicalize_name, parse_wheel_filename

from builder import BuildError, run

VERSION = "314.0.3"
PYTHON = "3.14"
OFFICIAL = f"https://cdn.jsdelivr.net/pyodide/v{VERSION}/full/"
# As the lock file of that version names them.
OFFICIAL_WHEELS = {
    "numpy": "numpy-2.4.3-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "scipy": "scipy-1.18.0-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "contourpy": "contourpy-1.3.3-cp314-cp314-pyemscripten_2026_0_wasm32.whl",
    "sympy": "sympy-1.14.0-py3-none-any.whl",
    "mpmath": "mpmath-1.4.1-py3-none-any.whl",
    "charset_normalizer": "charset_normalizer-3.4.7-py3-none-any.whl",
}

LOCK = "pyodide-lock.json"
STDLIB = "python_stdlib.zip"
CORE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", STDLIB)


@dataclass(frozen=True)
class Distribution:
    """A folder with Pyodide's runtime, its lock file, and some or all of its packages."""

    folder: Path
    info: dict[str, str]
    packages: dict[str, dict[str, Any]]

    @classmethod
    def read(cls, folder: Path) -> "Distribution":
        advice = f"Give the unpacked distribution of Pyodide {VERSION}."
        for name in (LOCK, *CORE):
            if not (folder / name).is_file():
                raise BuildError(f"{folder} has no {name}. {advice}")
        try:
            lock = json.loads((folder / LOCK).read_text(encoding="utf-8"))
            python, packages = lock["info"]["python"], lock["packages"]
        except (ValueError, KeyError, TypeError):
            raise BuildError(f"{folder / LOCK} is not a lock file. {advice}") from None
        if not python.startswith(f"{PYTHON}."):
            raise BuildError(f"{folder} holds Python {python}, and not {PYTHON}. {advice}")
        return cls(folder, lock["info"], packages)

    def package(self, name: str) -> dict[str, Any]:
        if name not in self.packages:
            raise BuildError(f"{self.folder / LOCK} lists no package {name}. Use Pyodide's own.")
        return self.packages[name]

    def wheel(self, name: str) -> Path:
        """The file of a package, which must be the one that the lock file describes."""
        package = self.package(canonicalize_name(name))
        path = self.folder / package["file_name"]
        if not path.is_file() or _digest(path) != package["sha256"]:
            raise BuildError(f"{path} is missing or damaged. Copy it from Pyodide's distribution.")
        return path

    def has(self, name: str) -> bool:
        """Whether the folder holds this package, and all that it needs."""
        needed = self.with_dependencies([name]) if name in self.packages else []
        files = [self.folder / self.packages[other]["file_name"] for other in needed]
        return bool(files) and all(file.is_file() for file in files)

    def with_dependencies(self, names: Iterable[str]) -> list[str]:
        found, waiting = set(), list(names)
        while waiting:
            if (name := canonicalize_name(waiting.pop())) not in found:
                found.add(name)
                waiting += self.package(name)["depends"]
        return sorted(found)

    def copy(self, names: Iterable[str], out: Path) -> None:
        """Write a distribution of just these packages and what they need.

        A package in pure Python that the folder lacks is downloaded, at the lock file's version.
        """
        out.mkdir()
        for name in CORE:
            shutil.copyfile(self.folder / name, out / name)
        packages = {name: self.packages[name] for name in self.with_dependencies(names)}
        lacking = []
        for name, package in packages.items():
            file = package["file_name"]
            if file.endswith("-none-any.whl") and not (self.folder / file).exists():
                lacking.append(f"{name}=={package['version']}")
            else:
                shutil.copyfile(self.wheel(name), out / file)
        for wheel in download(lacking, out):
            name = parse_wheel_filename(wheel.name)[0]
            packages[name] = packages[name] | {"file_name": wheel.name, "sha256": _digest(wheel)}
        lock = {"info": self.info, "packages": packages}
        (out / LOCK).write_text(json.dumps(lock), encoding="utf-8")


def download(requirements: list[str], out: Path) -> list[Path]:
    """Fetch wheels in pure Python with pip, without their dependencies."""
    if not requirements:
        return []
    out.mkdir(parents=True, exist_ok=True)
    pure = ["--only-binary=:all:", "--platform=any", f"--python-version={PYTHON}"]
    with tempfile.TemporaryDirectory() as folder:
        run("pip", "download", "--no-deps", *pure, f"--dest={folder}", *requirements)
        return [Path(shutil.copy(wheel, out)) for wheel in Path(folder).iterdir()]


def _digest(path: Path) -> str:
    return hashlib.sha256(path.read_bytes()).hexdigest()
