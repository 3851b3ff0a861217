"""A setup as one line of JSON, for a file or for an address. What is read is not trusted."""

import json
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, frozen
from svmqp.backends.registry import ACTIVE_SET, available_backends
from svmqp.errors import InputError
from svmqp.files import PathLike, atomic_path, decode
from svmqp.playground.controls import WARM_BACKEND, Controls, Units, backend_names, parameters_of
from svmqp.playground.points import BoardPoints, own_points, preset_points
from svmqp.playground.program import PlaneQP, program_of
from svmqp.playground.window import Window

FORMAT = "svmqp playground"
VERSION = 1

MAX_CHARACTERS = 100_000
MAX_NAME = 1_000

SCENES = ("SVM", "QP")


@dataclass(frozen=True)
class Setup:
    """All that undo and a saved file bring back. `program` is None until it is first shown."""

    points: BoardPoints
    controls: Controls
    program: PlaneQP | None = None
    scene: str = "SVM"

    @classmethod
    def first(cls) -> "Setup":
        """What a playground shows when it is given nothing."""
        points = preset_points("separable")
        return cls(points, Controls.first(points.X))


def write(setup: Setup) -> str:
    """The document of this setup, in ASCII. Every float64 keeps all its digits."""
    points, controls, program = setup.points, setup.controls, setup.program
    document: dict[str, Any] = {"format": FORMAT, "version": VERSION, "scene": setup.scene}
    document["SVM"] = {
        "x": points.X.ravel().tolist(),
        "y": "".join(["+" if sign > 0 else "-" for sign in points.y.tolist()]),
        "classes": [_label(label) for label in points.classes.tolist()],
        "axes": points.axes,
        "window": _corners(points.window),
        "units": [controls.units.spread, controls.units.size],
        "margin": "hard" if controls.hard else "soft",
        "C": controls.C,
        "kernel": controls.kernel_name,
        "kernels": {name: parameters_of(kernel) for name, kernel in controls.kernels.items()},
        "backend": controls.backend,
    }
    if program is not None:
        document["QP"] = {
            "P": program.P.tolist(),
            "centre": program.centre.tolist(),
            "rows": np.column_stack([program.G, program.h]).tolist(),
            "start": program.start.tolist(),
            "lowest": program.lowest,
            "window": _corners(program.window),
            "backend": program.backend,
        }
    return json.dumps(document, separators=(",", ":"))


def read(text: str) -> tuple[Setup, str]:
    """The setup in a document, and a sentence on what could not be kept, if anything."""
    if len(text) > MAX_CHARACTERS:
        raise _refusal(f"it is longer than {MAX_CHARACTERS:,} characters")
    try:
        document = json.loads(text)
    except (ValueError, RecursionError):
        raise _refusal("it is not JSON, or it was cut short") from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise _refusal(f'it does not say "format": "{FORMAT}"')
    if not isinstance(version := document.get("version"), int):
        raise _refusal("its version is not a whole number")
    if version != VERSION:
        raise InputError(
            f"This playground has the format version {version!r:.20}, and this svmqp reads version "
            f"{VERSION}. Upgrade svmqp."
        )
    try:
        return _setup(document)
    except KeyError as error:
        raise _refusal(f"{error!s:.40} is missing or unknown") from None
    except (TypeError, ValueError, AttributeError, OverflowError) as error:
        raise _refusal(f"{error!s:.200}".split(". ")[0].rstrip(".")) from None


def save(setup: Setup, path: PathLike) -> None:
    """Write a document that is known to open again."""
    read(text := write(setup))
    with atomic_path(path) as scratch:
        scratch.write_text(text + "\n", encoding="ascii")


def load(path: PathLike) -> str:
    """A file's text, or as much of it as shows that it is too long."""
    try:
        with Path(path).open("rb") as file:
            return decode(file.read(4 * MAX_CHARACTERS + 8))[0]
    except (OSError, TypeError) as error:
        raise InputError(f"Cannot read {path!r}: {error}. Name a file from Save.") from error


def _setup(document: dict[str, Any]) -> tuple[Setup, str]:
    if document["scene"] not in SCENES:
        raise KeyError(document["scene"])
    saved, program, notices = document["SVM"], None, []

    def backend_of(part: dict[str, Any], choices: tuple[str, ...], default: str) -> str:
        if (name := _name(part["backend"])) in choices:
            return name
        notices.append(f"The solver {name!r:.40} is not here, so {default} is selected instead.")
        return default

    if document["scene"] == "QP" or "QP" in document:
        backend = backend_of(document["QP"], available_backends(), ACTIVE_SET.name)
        program = replace(_program(document["QP"]), backend=backend)
    controls = _controls(saved, backend_of(saved, backend_names(), WARM_BACKEND))
    return Setup(_points(saved), controls, program, document["scene"]), " ".join(notices)


def _program(saved: dict[str, Any]) -> PlaneQP:
    window = _window(saved["window"])
    if window.is_stretched or not 1e-40 < window.span[0] < 1e40:
        raise ValueError("the QP's window is out of proportion")
    program = program_of(saved["P"], saved["centre"], saved["rows"], saved["start"], window)
    if not window.holds(np.array([program.centre, program.start])):
        raise ValueError("the centre or the start lies outside the window")
    return replace(program, lowest=as_finite(saved["lowest"], "lowest").item())


def _points(saved: dict[str, Any]) -> BoardPoints:
    y = np.array([{"+": 1.0, "-": -1.0}[sign] for sign in saved["y"]])
    X = as_finite(saved["x"], "x")
    if X.shape != (2 * len(y),):
        raise ValueError("x needs two numbers for each sign in y")
    window, labels = _window(saved["window"]), saved["classes"]
    if not window.holds(X.reshape(-1, 2)):
        raise ValueError("a point lies outside the window")
    negative, positive = (_name(v) if isinstance(v, str) else _label(v) for v in labels)
    if [negative, positive] != labels or negative == positive:
        raise ValueError("classes needs two different words or numbers")
    across, down = map(_name, saved["axes"])
    classes = np.array(labels, dtype=None if type(negative) is type(positive) else object)
    points = own_points(X.reshape(-1, 2), y)
    return replace(points, classes=frozen(classes), axes=(across, down), window=window)


def _controls(saved: dict[str, Any], backend: str) -> Controls:
    spread, size = (int(exponent) for exponent in saved["units"])
    if max(abs(spread), abs(size)) > 305:
        raise ValueError("units are past the range of float64")
    units = Units(spread=spread, size=size)
    controls = Controls(
        hard=False, C=1, kernel_name="linear", kernels=units.kernels(), backend=backend, units=units
    )
    # A document sets the controls as a user would, and so meets the same limits.
    for kernel in controls.kernels:
        controls = controls.changed("kernel", kernel)
        for name in controls.parameters:
            controls = controls.changed(name, saved["kernels"][kernel][name])
    for name in ("C", "margin", "kernel"):
        controls = controls.changed(name, saved[name])
    return controls


def _corners(window: Window) -> list[float]:
    return [*window.centre.tolist(), *window.span.tolist()]


def _window(numbers: Any) -> Window:
    centre, span = as_finite(numbers, "window").reshape(2, 2)
    if not np.all((span >= np.maximum(1e-300, 1e-12 * abs(centre))) & (span < 1e160)):
        raise ValueError("the window is too small or too large")
    return Window(centre, span)


def _label(label: Any) -> Any:
    """JSON holds words, numbers and truth values. Any other label is kept as it is printed."""
    label = label.item() if isinstance(label, np.generic) else label
    plain = isinstance(label, str | int) or (isinstance(label, float) and np.isfinite(label))
    return label if plain else str(label)


def _name(text: Any) -> str:
    if not isinstance(text, str) or len(text) > MAX_NAME:
        raise ValueError(f"a name or a label is not text of at most {MAX_NAME:,} characters")
    return text


def _refusal(reason: str) -> InputError:
    return InputError(
        f"This cannot be opened as a playground: {reason}. Use a file from Save, or a whole link."
    )
