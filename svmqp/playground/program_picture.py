"""The QP's picture as JSON values: contours, constraints, the method's path and the gradients."""

import math
from typing import Any

import numpy as np

from svmqp.display.polygons import clipped
from svmqp.playground.picture import FRAME, draw_frame, path
from svmqp.playground.points import AXES
from svmqp.playground.program import TURNING_ARM, PlaneQP
from svmqp.playground.program_result import ProgramResult
from svmqp.playground.window import SIZE

# In the drawing's units
CONTOUR_GAP = 80
LONGEST_ARROW = 230
HATCH_GAP, HATCH_LENGTH = 26, 14


def draw_program(program: PlaneQP, result: ProgramResult) -> dict[str, Any]:
    """Everything inside the frame. `points` are the handles, and `walls` the constraints' lines."""
    window, m, roles = program.window, len(program.h), result.roles(len(program.h))
    region, walls, handles, hatches, numbers = FRAME, [], [], [], []
    for i, (key, g) in enumerate(zip(program.keys, program.G, strict=True)):
        pivot, outward = window.to_drawing(program.pivots[i]), g * [1, -1] / math.hypot(*g)
        region = clipped(region, [(outward, outward @ pivot)])
        along = np.array([outward[1], -outward[0]])
        if (reach := _reach(pivot, along)) is None:
            continue
        low, high = reach
        ends = pivot + np.outer(reach, along)
        walls.append({"key": key, "row": i, "role": roles[i], "ends": ends.round(1).tolist()})
        feet = pivot + np.outer(np.arange(low, high, HATCH_GAP), along)
        hatches += list(np.stack([feet, feet + HATCH_LENGTH * (outward + along / 2)], axis=1))
        grip = pivot + np.clip(0, low, high) * along
        handles.append(_handle(key, "slide", i, grip))
        if low <= 0 < high:
            handles.append(
                _handle(f"turn {key}", "turn", i, pivot + min(TURNING_ARM, high) * along)
            )
        numbers.append((grip.round(1).tolist(), str(i + 1)))
    handles.append(_handle("centre", "centre", m, window.to_drawing(program.centre)))
    if result.steps:
        handles.append(_handle("start", "start", m + 1, window.to_drawing(program.start)))

    paths = {"feasible": path([region]) + "Z"} if len(region) > 2 else {}
    paths |= {"hatch": path(hatches), **_contours(program, result.x)}
    arrows: list[dict[str, Any]] = []
    x = None if result.x is None else window.to_drawing(result.x)
    if result.steps:
        paths["trail"] = path([window.to_drawing(np.array([step.x for step in result.steps]))])
    if x is not None:
        arrows, paths["sum"] = _gradients(program, result, x)
    lines = [wall["ends"] for wall in walls] + [(a["from"], a["to"]) for a in arrows]
    return draw_frame(window, AXES) | {
        "paths": paths,
        "walls": walls,
        "points": handles,
        "arrows": arrows,
        "x": None if x is None else x.round(1).tolist(),
        "numbers": numbers + [(arrow["to"], arrow["name"], arrow["kind"]) for arrow in arrows],
        "lines": lines,
        "outside": result.x is not None and not window.holds(result.x),
    }


def _handle(key: str, kind: str, row: int, at: np.ndarray) -> dict[str, Any]:
    return {"key": key, "kind": kind, "row": row, "at": at.round(1).tolist()}


def _reach(pivot: np.ndarray, along: np.ndarray) -> tuple[float, float] | None:
    """The least and the greatest t with pivot + t·along in the frame, if there is any."""
    crossings = (np.array([[0, 0], SIZE]) - pivot) / np.where(abs(along) < 1e-12, 1e-12, along)
    low, high = crossings.min(axis=0).max(), crossings.max(axis=0).min()
    return (low, high) if low < high else None


def _contours(program: PlaneQP, x: np.ndarray | None) -> dict[str, str]:
    """Evenly spaced ellipses, and the one through x."""
    (low, high), vectors = np.linalg.eigh(program.P)
    centre, long_axis = program.window.to_drawing(program.centre), vectors[:, 0] * [1, -1]
    stretch, angle = math.sqrt(high / low), math.degrees(math.atan2(long_axis[1], long_axis[0]))

    def ellipse(short: float) -> str:
        (a, b), (c, d) = (centre + sign * short * stretch * long_axis for sign in (1, -1))
        arc = f"A{short * stretch:.3f} {short:.3f} {angle:.6f} 0 0"
        return f"M{a:.3f} {b:.3f}{arc} {c:.3f} {d:.3f}{arc} {a:.3f} {b:.3f}"

    paths = {"contour": "".join(map(ellipse, range(CONTOUR_GAP, int(SIZE.sum()), CONTOUR_GAP)))}
    if x is not None:
        away = (x - program.centre) / program.window.span * SIZE
        paths["level"] = ellipse(math.sqrt(away @ program.P @ away / high))
    return paths


def _gradients(
    program: PlaneQP, result: ProgramResult, at: np.ndarray
) -> tuple[list[dict[str, Any]], str]:
    """∇f and each λᵢgᵢ as arrows on one scale, and the path that adds the λᵢgᵢ up."""
    lam = np.zeros(len(program.h)) if result.lam is None else result.lam
    used = np.flatnonzero(lam)
    gradient = program.P @ (result.x - program.centre)
    vectors = np.vstack([gradient, lam[used, None] * program.G[used]]) * [1, -1]
    # On this scale ∇f is nearly as long as the way from the centre, whatever the size of P.
    vectors *= 0.8 * SIZE[0] / program.window.span[0] / np.linalg.eigvalsh(program.P)[1]
    vectors /= max(np.hypot(*vectors.T).max() / LONGEST_ARROW, 1)
    room = np.where(vectors > 0, SIZE - at, at) - 10
    vectors /= np.clip((abs(vectors) / room.clip(min=1)).max(), 1, 3)  # into the frame, if it can
    names = [("gradient", "∇f"), *(("push" if lam[i] > 0 else "pull", f"λ{i + 1}") for i in used)]
    start = at.round(1).tolist()
    arrows = [
        {"kind": kind, "name": name, "from": start, "to": (at + vector).round(1).tolist()}
        for (kind, name), vector in zip(names, vectors, strict=True)
        if math.hypot(*vector) > 1
    ]
    if len(used) < 2:
        return arrows, ""
    chains = (np.vstack([at, at + terms.cumsum(axis=0)]) for terms in (vectors[1:], vectors[:0:-1]))
    return arrows, path([*chains, np.array([at, at + vectors[1:].sum(axis=0)])])
