"""The QP on the board: minimise ½(x − centre)ᵀP(x − centre) subject to Gx ≤ h, in the plane."""

import math
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from svmqp.arrays import as_finite, frozen
from svmqp.backends.registry import ACTIVE_SET, available_backends, method_for
from svmqp.errors import InputError, SvmqpError
from svmqp.playground.controls import typed_number
from svmqp.playground.digits import figure
from svmqp.playground.window import SIZE, Window
from svmqp.qp.problem import QP
from svmqp.solving.solve import solve

MAX_CONSTRAINTS = 12

# Within these sizes and this ratio of P's eigenvalues, the picture can be drawn in float64.
MAX_ENTRY = 1e12
MAX_CONDITION = 1e8

# From a pivot to the handle that turns its line, in the drawing's units.
TURNING_ARM = 110

ENTRIES = {"P11": (0, 0), "P22": (1, 1), "P12": (0, 1)}

# name: P, the centre, rows of (G, h), and where the active-set method starts
PRESETS: dict[str, tuple[Any, Any, Any, Any]] = {
    # Example 16.4 of Nocedal and Wright, Numerical Optimization (2nd edition, 2006).
    "pentagon": (
        [[2, 0], [0, 2]],
        [1, 2.5],
        [[-1, 2, 2], [1, 2, 6], [1, -2, 2], [-1, 0, 0], [0, -1, 0]],
        [2, 0],
    ),
    "corner": (
        [[2, 1], [1, 3]],
        [3.5, 2.5],
        [[1, 2, 5], [2, 1, 6], [-1, 0, 0], [0, -1, 0]],
        [0, 0],
    ),
    "degenerate": ([[1, 0], [0, 1]], [3.5, 3], [[1, 0, 2], [0, 1, 1], [1, 1, 3]], [0, 0]),
    "infeasible": ([[1, 0], [0, 1]], [3.5, 2.5], [[1, 1, 2], [-1, 0, -2], [0, -1, -1.5]], [0, 0]),
    "unconstrained": ([[2, 1], [1, 3]], [2, 1.5], [], [0, 0]),
}

_LECTURE_WINDOW = Window(np.array([2.0, 1.4]), 4.8 * SIZE / SIZE[1])


@dataclass(frozen=True, kw_only=True, eq=False)
class PlaneQP:
    """Each constraint has a key, as each point has, and a pivot on its line, to turn it about.

    `lowest` is the objective at the centre, and `start` is where the active-set method begins.
    """

    P: np.ndarray
    centre: np.ndarray
    G: np.ndarray
    h: np.ndarray
    keys: tuple[str, ...]
    pivots: np.ndarray
    window: Window
    start: np.ndarray
    lowest: float = 0.0
    backend: str = ACTIVE_SET.name

    @property
    def qp(self) -> QP:
        """The same problem, with c = −P·centre and d = ½ centreᵀP centre + lowest."""
        pull = self.P @ self.centre
        rows: dict[str, Any] = {"G": self.G, "h": self.h} if len(self.h) else {}
        return QP(P=self.P, c=0.0 - pull, d=pull @ self.centre / 2 + self.lowest, **rows)

    def added(self, key: str, x: np.ndarray) -> "PlaneQP":
        """With one more constraint, whose line passes through x and cuts the centre off."""
        _require_room(len(self.h) + 1)
        g = _normal(self.centre - x, 1.0)
        G, h = np.vstack([self.G, g]), np.append(self.h, _height(g, x))
        return replace(self, G=G, h=h, keys=(*self.keys, key), pivots=np.vstack([self.pivots, x]))

    def with_rows(self, key: str, rows: np.ndarray) -> "PlaneQP":
        """With more constraints, given as rows (G₁, G₂, h). Their keys begin with `key`."""
        table = np.vstack([np.column_stack([self.G, self.h]), rows])
        checked = program_of(self.P, self.centre, table, self.start, self.window)
        keys = (*self.keys, *(f"{key} {i}" for i in range(len(rows))))
        pivots = np.vstack([self.pivots, checked.pivots[len(self.h) :]])
        return replace(self, G=checked.G, h=checked.h, keys=keys, pivots=pivots)

    def moved(self, key: str, x: np.ndarray) -> "PlaneQP":
        """With one handle at x: "centre", "start", a row's key to slide it, or "turn " and one."""
        if key == "start":
            return replace(self, start=x)
        if key == "centre":
            return replace(self, centre=x)
        if key.removeprefix("turn ") not in self.keys:
            return self
        i = self.keys.index(key.removeprefix("turn "))
        G, h, pivots = self.G.copy(), self.h.copy(), self.pivots.copy()
        if key == self.keys[i]:
            pivots[i] = x
        elif (along := x - pivots[i]).any():
            G[i] = _normal(np.array([along[1], -along[0]]), math.hypot(*G[i]))
        h[i] = _height(G[i], pivots[i])
        return replace(self, G=G, h=h, pivots=pivots)

    def removed(self, key: str) -> "PlaneQP":
        """Without the constraint that has this handle."""
        kept = [i for i, other in enumerate(self.keys) if other != key.removeprefix("turn ")]
        if len(kept) == len(self.keys):
            return self
        keys = tuple(self.keys[i] for i in kept)
        return replace(self, G=self.G[kept], h=self.h[kept], keys=keys, pivots=self.pivots[kept])

    def showing(self, x: np.ndarray) -> "PlaneQP":
        """With a window that holds x, the centre and the start."""
        window = _window_for(np.array([x, self.centre, self.start]))
        return replace(self, window=window, pivots=_pivots(self.G, self.h, self.centre, window))

    def changed(self, name: str, value: Any) -> "PlaneQP":
        """With the back-end or one entry of P set."""
        if name == "backend":
            return replace(self, backend=method_for(self.qp, value).name)
        P, (i, j) = self.P.copy(), ENTRIES[name]
        P[i, j] = P[j, i] = typed_number(name, value)
        return self if np.array_equal(P, self.P) else replace(self, P=_definite(P))

    def describe(self) -> dict[str, Any]:
        """The menu and the sliders as JSON values. The ends of a `log` slider are powers of ten."""
        reach = float(f"{math.sqrt(self.P[0, 0] * self.P[1, 1]):.1e}")
        step = 10.0 ** math.floor(math.log10(reach / 10))
        end = step * (round(reach / step) - 1)  # just short of a singular P
        sliders = {}
        for name, (i, j) in ENTRIES.items():
            other = round(math.log10(self.P[1 - i, 1 - i]))
            diagonal = {"low": other - 1.5, "high": other + 1.5, "step": 0.05, "log": True}
            mixed = {"low": -end, "high": end, "step": step, "log": False}
            sliders[name] = (diagonal if i == j else mixed) | {"value": float(self.P[i, j])}
        backends = list(dict.fromkeys([*available_backends(), self.backend]))
        menus = {"backend": {"options": backends, "value": self.backend}}
        return {"menus": menus, "sliders": sliders}


def program_of(P: Any, centre: Any, rows: Any, start: Any, window: Window) -> PlaneQP:
    """A checked program, from rows (G₁, G₂, h)."""
    _require_room(len(rows))
    P, centre = _definite(as_finite(P, "P").reshape(2, 2)), as_finite(centre, "centre").reshape(2)
    table = as_finite(rows, "G and h").reshape(len(rows), 3)
    G, h = table[:, :2], table[:, 2]
    if max(abs(table).max(initial=0), *abs(centre)) > MAX_ENTRY:
        raise InputError(f"The playground draws numbers up to {MAX_ENTRY:g}. Rescale the QP.")
    if len(flat := np.flatnonzero(abs(G).max(axis=1) < 1 / MAX_ENTRY)):
        raise InputError(
            f"Constraint {flat[0] + 1} has coefficients of 0 or nearly 0, so it draws no line. "
            "Leave it out, or rescale it."
        )
    start = as_finite(start, "start").reshape(2)
    keys = tuple(f"row {i}" for i in range(len(h)))
    pivots = _pivots(G, h, centre, window)
    return PlaneQP(
        P=P, centre=centre, G=G, h=h, keys=keys, pivots=pivots, window=window, start=start
    )


def preset_program(name: str) -> PlaneQP:
    """The preset of this name, in any letter case."""
    if (preset := PRESETS.get(str(name).lower())) is None:
        raise InputError(f"There is no preset {name!r}. Choose from {', '.join(PRESETS)}.")
    return program_of(*preset, _LECTURE_WINDOW)


def own_program(qp: QP) -> PlaneQP:
    """The user's QP. The window holds its centre, its solution and the lines near them."""
    if len(qp.c) != 2:
        raise InputError(
            f"This QP has {len(qp.c)} variables, and the playground draws two. Use svmqp.solve."
        )
    if len(qp.k):
        raise InputError(
            "The playground draws inequalities, and this QP has rows in A. Write each as two "
            "inequalities, or draw the QP with svmqp.plot."
        )
    _require_room(len(qp.h))
    P, finite = _definite(qp.P), np.isfinite(qp.h)
    centre, rows = np.linalg.solve(P, -qp.c), np.column_stack([qp.G, qp.h])[finite]
    program = program_of(P, centre, rows, centre, _LECTURE_WINDOW)
    sights = _nearest(program.G, program.h, centre)
    with suppress(SvmqpError):
        x, distances = solve(qp, ACTIVE_SET.name).x, np.hypot(*(sights - centre).T)
        near = 8 * max(math.dist(x, centre), min(distances[distances > 0], default=0))
        sights = np.vstack([x, sights[distances <= near]])
    window = _window_for(np.vstack([centre, sights]))
    program = program_of(P, centre, rows, window.centre - window.span / 4, window)
    return replace(program, lowest=float(qp.d + qp.c @ centre / 2))


def _pivots(G: np.ndarray, h: np.ndarray, centre: np.ndarray, window: Window) -> np.ndarray:
    """A place on each line where its two handles are in view, and clear of the action."""
    pivots, normals = _nearest(G, h, window.centre), G / np.hypot(*G.T)[:, None]
    unit, feet = window.span[0] / SIZE[0], _nearest(G, h, centre)
    for i, (u, v) in enumerate(normals):
        along = unit * np.array([-v, u])
        choices = pivots[i] + np.outer(np.arange(-500, 500, 20), along)
        handles = np.stack([choices, choices + TURNING_ARM * along])
        to_frame = window.span / 2 - abs(handles - window.centre)
        to_lines = np.delete(abs(handles @ normals.T - (normals * feet).sum(axis=1)), i, axis=2)
        to_foot = np.linalg.norm(handles - feet[i], axis=2, keepdims=True) / 2
        clearance = np.concatenate([to_frame, to_lines, to_foot], axis=2).min(axis=(0, 2))
        pivots[i] = choices[clearance.argmax()]
    return pivots


def _nearest(G: np.ndarray, h: np.ndarray, x: np.ndarray) -> np.ndarray:
    """The point of each line that is nearest to x."""
    return x + G * ((h - G @ x) / (G**2).sum(axis=1))[:, None]


def _definite(P: np.ndarray) -> np.ndarray:
    low, high = np.linalg.eigvalsh(P) if np.isfinite(P).all() else (np.nan, np.nan)
    if not (low > high / MAX_CONDITION > 0 and P[0, 1] == P[1, 0]):
        raise InputError(
            "The contours have a centre only if P is positive definite, and this P has the "
            f"eigenvalues {figure(low)} and {figure(high)}. Keep P₁₁ and P₂₂ above 0, and P₁₂² "
            "below P₁₁P₂₂."
        )
    if not 1 / MAX_ENTRY <= high <= MAX_ENTRY:
        raise InputError(f"P is of the size {high:.0e}, which cannot be drawn. Rescale it.")
    return frozen(P.copy())


def _window_for(sights: np.ndarray) -> Window:
    size = (np.ptp(sights, axis=0) / SIZE).max() * SIZE[1]
    size = size if size > max(1e-9 * abs(sights).max(), 1e-30) else max(abs(sights).max(), 1.0)
    return Window((sights.min(axis=0) + sights.max(axis=0)) / 2, 2 * size * SIZE / SIZE[1])


def _normal(direction: np.ndarray, length: float) -> np.ndarray:
    """A row of G of about this length, in few digits, so that the one on screen is the one used."""
    unit = direction / math.hypot(*direction) if direction.any() else np.array([1.0, 0.0])
    return np.round(length * unit, 2 - math.floor(math.log10(length) + 0.5)) + 0.0


def _height(g: np.ndarray, x: np.ndarray) -> float:
    return float(f"{g @ x:.14g}")


def _require_room(m: int) -> None:
    if m > MAX_CONSTRAINTS:
        raise InputError(
            f"The playground holds at most {MAX_CONSTRAINTS} constraints, and this makes {m:,}. "
            "Use fewer constraints. svmqp.plot draws larger problems."
        )
