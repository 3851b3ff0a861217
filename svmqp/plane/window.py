"""Which part of the plane a picture shows. A window has a row (low, high) for each axis."""

from collections.abc import Iterator, Sequence
from itertools import combinations, product

import numpy as np

from svmqp.display.polygons import Line, area, chord, clipped, rectangle
from svmqp.plane.scene import Scene
from svmqp.tolerances import NEGLIGIBLE

FAR = 1e7  # a line that is further from the origin is never on a question's picture
_NEAREST_LINES, _NEAREST_CORNERS = 12, 5
_THROUGH_THE_POINT = 0.15  # of the reach: a curve that is nearer gives the picture no scale
_LEAST_SHARE = 0.06  # of the picture; a smaller region is shown without the lines far from it


def mesh(limits: np.ndarray, count: int) -> np.ndarray:
    """A grid with `count` points along each axis. The last axis holds a point's coordinates."""
    return np.stack(np.meshgrid(*np.linspace(limits[:, 0], limits[:, 1], count).T), axis=-1)


def sights(scene: Scene, also: Sequence[np.ndarray] | np.ndarray = ()) -> np.ndarray:
    """Points that a picture should hold, in one variable or two.

    They are the marked points with room round them, the optimum without constraints, the nearest
    corners and curves of the feasible set, and these `also`.
    """
    marked = np.array([point.x for point in scene.points] or [np.zeros(len(scene.names))])
    x = marked[0]
    corners = sorted(_corners(scene, x), key=lambda corner: np.linalg.norm(corner - x))
    found = np.vstack([marked, *scene.sights, *corners[:_NEAREST_CORNERS], *also])
    if (reach := np.ptp(found, axis=0).max()) <= NEGLIGIBLE * abs(x).max():
        reach = abs(x).max() or 1.0
    found = np.vstack([found, *_on_curves(scene, x, reach)])
    if (spread := np.ptp(found, axis=0).max()) > NEGLIGIBLE * abs(x).max():
        reach = spread
    room = reach * (0.15 if len(also) and not scene.rows else 0.5 if len(marked) < 2 else 0.3)
    return np.vstack([found, marked - room, marked + room])


def _corners(scene: Scene, x: np.ndarray) -> Iterator[np.ndarray]:
    """Where the lines nearest to x meet. In a solved problem, only feasible corners count."""
    lines = _lines(scene)
    lines = sorted(lines, key=lambda line: np.linalg.norm(_foot(x, line) - x))[:_NEAREST_LINES]
    if not scene.points:
        yield from (_foot(x, line) for line in lines)
    for corner in _crossings(lines, len(x)):
        if not scene.points or scene.is_feasible(corner, NEGLIGIBLE * (1 + abs(corner).max())):
            yield corner


def _on_curves(scene: Scene, x: np.ndarray, reach: float) -> Iterator[np.ndarray]:
    """All of a bounded region near x, and the nearest point of any other curve."""
    if not (curved := [row for row in scene.rows if row.line is None]):
        return
    steps = mesh(np.tile([-5, 5], (len(x), 1)), 101 if len(x) == 2 else 1001).reshape(-1, len(x))
    distance, is_rim = np.linalg.norm(steps, axis=1), abs(steps).max(axis=1) == 5
    # With no point to start from, look further out until every curve has been seen.
    for further in [1] if scene.points else 10.0 ** np.arange(7):
        grid = x + further * reach * steps
        insides = [row.excess(grid) < 0 for row in curved]
        if all(0 < inside.mean() < 1 for inside in insides):
            break
    if (feasible := scene.is_feasible(grid)).any() and not (feasible & is_rim).any():
        yield from (grid[feasible].min(axis=0), grid[feasible].max(axis=0))
    for inside in (inside for inside in insides if 0 < inside.mean() < 1):
        if closed := [side for side in (inside, ~inside) if not (side & is_rim).any()]:
            yield from (grid[closed[0]].min(axis=0), grid[closed[0]].max(axis=0))
        elif distance[across := inside != inside[distance.argmin()]].min() > _THROUGH_THE_POINT:
            yield grid[across][distance[across].argmin()]


def question_window(scene: Scene, also: Sequence[np.ndarray] = ()) -> np.ndarray | None:
    """A window for a QP in two variables that holds its optimum, and does not show which it is.

    It holds the best point of every side of the region, and the corners and lines that are near.
    """
    lines = [line for line in _lines(scene) if abs(line[1]) < FAR / 10 * abs(line[0]).max()]
    walls = [row.line for row in scene.inequalities if row.line and row.line[1] < np.inf]
    if not lines:
        return None
    world, sign = rectangle(np.array([[-FAR, FAR]] * 2)), 1 if scene.sense == "min" else -1
    best, corners = [*also, *filter(scene.is_feasible, scene.sights)], list[np.ndarray]()
    for line in lines:
        if len(side := chord(clipped(world, [o for o in walls if o is not line]), line)):
            first, last = sign * scene.gradient(side) @ (side[1] - side[0])  # the two slopes
            step = np.clip(first / (first - last), 0, 1) if last > first else float(first < 0)
            best.append(side[0] + step * (side[1] - side[0]))
            corners += [*side]
    for row in (row for row in scene.rows if row.is_equality and row.line):
        corners += [at for line in lines for at in _crossings([row.line or line, line], 2)]
    points = [p for p in best if abs(p).max() < FAR / 2]
    points = points or [_foot(np.zeros(2), line) for line in lines]
    centre = np.mean(points, axis=0)
    reach = 2 * np.linalg.norm(points - centre, axis=1).max() + 5

    def near(places: Sequence[np.ndarray]) -> list[np.ndarray]:
        return [place for place in places if np.linalg.norm(place - centre) < reach]

    def share(limits: np.ndarray) -> float:
        return round(area(clipped(rectangle(limits), walls)) / np.ptp(limits, axis=1).prod(), 6)

    points += near(corners)
    wide = max(_windows_round(points + near([_foot(centre, line) for line in lines])), key=share)
    return max(_windows_round(points), key=share) if 0 < share(wide) < _LEAST_SHARE else wide


def _windows_round(points: Sequence[np.ndarray]) -> Iterator[np.ndarray]:
    """Windows with a little room on every side, and with more on some."""
    low, high = np.round([np.min(points, axis=0), np.max(points, axis=0)], 6)
    pad = np.maximum(0.15 * (high - low), min(1, 0.3 * max(high - low)) or 1)
    more = np.maximum(pad, 0.3 * max(high - low))
    for sides in product((0, 1), repeat=4):
        yield np.column_stack([low - pad - more * sides[:2], high + pad + more * sides[2:]])


def _lines(scene: Scene) -> list[Line]:
    lines = [row.line for row in scene.rows if row.line]
    return [line for line in lines if line[0].any() and line[1] < np.inf]


def _crossings(lines: Sequence[Line], dimension: int) -> Iterator[np.ndarray]:
    for chosen in combinations(lines, dimension):
        normals, levels = map(np.array, zip(*chosen, strict=True))
        if abs(np.linalg.det(normals)) > 1e-3 * np.linalg.norm(normals, axis=1).prod():
            yield np.linalg.solve(normals, levels)


def _foot(point: np.ndarray, line: Line) -> np.ndarray:
    """The nearest point of the line."""
    normal, level = line
    return point - (normal @ point - level) / (normal @ normal) * normal
