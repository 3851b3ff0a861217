"""The plot on a sheet, as TikZ and as SVG. A sheet is then one file, and takes no time to draw."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from math import ceil, floor, hypot
from typing import Any

from svmqp.homework.planting.variant import Variant

XY = tuple[float, float]

_COLOURS = {
    "grid": "DDDDDD",
    "ink": "333333",
    "plus": "0072B2",
    "minus": "D55E00",
    "region": "E3EEF6",
}
_WIDTH_CM, _HEIGHT_CM, _PIXELS_PER_CM = 10.0, 7.5, 44


@dataclass
class Sketch:
    """Shapes in a window with whole corners. Each has a colour; a path has a style as well."""

    low: tuple[int, int]
    high: tuple[int, int]
    paths: list[tuple[list[XY], str, str]] = field(default_factory=list)
    dots: list[tuple[XY, str]] = field(default_factory=list)
    words: list[tuple[XY, str, str]] = field(default_factory=list)

    @property
    def unit(self) -> float:
        """The side of a square of the grid, in centimetres."""
        width, height = (high - low for low, high in zip(self.low, self.high, strict=True))
        return min(_WIDTH_CM / width, _HEIGHT_CM / height, 0.8)

    @property
    def corners(self) -> list[XY]:
        """The window, as a polygon."""
        (left, bottom), (right, top) = self.low, self.high
        return [(left, bottom), (right, bottom), (right, top), (left, top)]

    def line(self, normal: Sequence[Any], level: Any, style: str, name: str = "") -> None:
        """Draw normal·x = level, where it crosses the window."""
        inside = _clipped(self.corners, normal, level)
        ends = sorted(p for p in inside if abs(_excess(p, normal, level)) < 1e-9)
        if len(set(ends)) > 1:
            self.paths.append(([ends[0], ends[-1]], "ink", style))
            (x, y), (u, v), step = ends[0], ends[-1], 0.25 / self.unit / hypot(*normal)
            at = (u + 0.1 * (x - u) + step * normal[0], v + 0.1 * (y - v) + step * normal[1])
            self.words += [(at, name, "ink")] * bool(name)

    def to_tikz(self) -> str:
        """A tikzpicture. The class −1 has open dots, for a printer without colour."""
        lines = [rf"\definecolor{{{name}}}{{HTML}}{{{code}}}%" for name, code in _COLOURS.items()]
        lines.append(rf"\begin{{tikzpicture}}[x={self.unit:.3f}cm,y={self.unit:.3f}cm]")
        for points, colour, style in self.paths:
            path = " -- ".join(f"({x:.4g},{y:.4g})" for x, y in points)
            lines.append(
                rf"\fill[{colour}] {path};"
                if style == "fill"
                else rf"\draw[{colour},{style}] {path};"
            )
        for (x, y), colour in self.dots:
            fill = "white" if colour == "minus" else colour
            lines.append(
                rf"\filldraw[thick,draw={colour},fill={fill}] ({x:.4g},{y:.4g}) circle (2.2pt);"
            )
        for (x, y), word, colour in self.words:
            lines.append(rf"\node[{colour},font=\scriptsize] at ({x:.4g},{y:.4g}) {{${word}$}};")
        return "\n".join([*lines, r"\end{tikzpicture}"])

    def to_svg(self) -> str:
        """An SVG document."""
        scale, border, shapes = self.unit * _PIXELS_PER_CM, 30, []

        def place(point: XY) -> tuple[int, int]:
            x, y = point[0] - self.low[0], self.high[1] - point[1]
            return round(border + scale * x), round(border + scale * y)

        for points, colour, style in self.paths:
            path = " ".join("{},{}".format(*place(point)) for point in points)
            paint = "fill" if style == "fill" else "stroke"
            shapes.append(f'<polygon points="{path}" {paint}="#{_COLOURS[colour]}"/>')
        for point, colour in self.dots:
            (x, y), code = place(point), _COLOURS[colour]
            paint = (
                f'stroke="#{code}" stroke-width="2" fill="#{"FFF" if colour == "minus" else code}"'
            )
            shapes.append(f'<circle cx="{x}" cy="{y}" r="4" {paint}/>')
        for point, word, colour in self.words:
            x, y = place(point)
            shapes.append(f'<text x="{x}" y="{y + 4}" fill="#{_COLOURS[colour]}">{word}</text>')
        width, height = (size + border for size in place((self.high[0], self.low[1])))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            'font-family="sans-serif" font-size="12" text-anchor="middle">'
            f'<rect width="100%" height="100%" fill="#FFF"/>{"".join(shapes)}</svg>'
        )


def sketch(variant: Variant, *, solved: bool = False) -> tuple[Sketch, str] | None:
    """The data and a caption, or None past two dimensions. Unless `solved`, no answer is used."""
    data, answer = variant.data, variant.answer
    if "X" not in data:
        return _region(data, answer["x"] if solved else None) if len(answer["x"]) == 2 else None
    rows = (
        [[*x, t] for x, t in zip(data["X"], data["t"], strict=True)] if "t" in data else data["X"]
    )
    if len(rows[0]) > 2:
        return None
    points = [(row[0], row[1] if len(row) == 2 else 0) for row in rows]
    plot = _window(points, has_height=len(rows[0]) == 2)
    if solved and "w" in answer:
        normal, band = (*answer["w"], -1 if "t" in data else 0)[:2], data.get("epsilon", 1)
        for side in (-1, 0, 1):
            plot.line(normal, side * band - answer["b"], "dashed" if side else "thick")
    for point in dict.fromkeys(points):
        at = [i for i, other in enumerate(points) if other == point]
        colour = "minus" if "y" in data and data["y"][at[0]] < 0 else "plus"
        _mark(plot, point, ",".join(str(i + 1) for i in at), colour)
    return plot, "Filled points have $y = +1$." if "y" in data else "$t$ against $x$."


def _region(data: dict[str, Any], x: Sequence[Any] | None) -> tuple[Sketch, str]:
    plot = _window([(-5, -5), (5, 5), data.get("point", (0, 0))])
    region, rows = plot.corners, [*zip(data.get("G", []), data.get("h", []), strict=True)]
    for i, (row, limit) in enumerate(rows, start=1):
        region = _clipped(region, row, limit)
        plot.line(row, limit, "solid", str(i))
    plot.paths[:0] = [(region, "region", "fill")] * bool(region)
    for row, limit in zip(data.get("A", []), data.get("k", []), strict=True):
        plot.line(row, limit, "thick", "=")
    if "point" in data:
        _mark(plot, data["point"], "p", "minus")
    if x is not None:
        _mark(plot, (float(x[0]), float(x[1])), "x", "plus")
    return plot, "The shaded region meets every inequality."


def _window(points: Sequence[Sequence[float]], has_height: bool = True) -> Sketch:
    (left, right), (bottom, top) = (
        (floor(min(0, *values)) - 1, ceil(max(0, *values)) + 1)
        for values in zip(*points, strict=True)
    )
    plot = Sketch((left, bottom), (right, top))
    gap, every = 0.3 / plot.unit, ceil(0.45 / plot.unit)
    for x in range(left, right + 1):
        plot.paths.append(([(x, bottom), (x, top)], "grid", "solid"))
        plot.words += [((x, bottom - gap), str(x), "ink")] * (x % every == 0)
    for y in range(bottom, top + 1) if has_height else [0]:
        plot.paths.append(([(left, y), (right, y)], "grid", "solid"))
        plot.words += [((left - gap, y), str(y), "ink")] * (has_height and y % every == 0)
    return plot


def _mark(plot: Sketch, point: XY, name: str, colour: str) -> None:
    gap = 0.2 / plot.unit
    plot.dots.append((point, colour))
    plot.words.append(((point[0] + gap, point[1] + gap), name, colour))


def _excess(point: XY, normal: Sequence[Any], level: Any) -> float:
    return float(normal[0] * point[0] + normal[1] * point[1] - level)


def _clipped(polygon: list[XY], normal: Sequence[Any], level: Any) -> list[XY]:
    """The part of a convex polygon where normal·x ≤ level."""

    def kept(p: XY, q: XY) -> Iterator[XY]:
        here, there = _excess(p, normal, level), _excess(q, normal, level)
        if here <= 0:
            yield p
        if here * there < 0:
            share = here / (here - there)
            yield p[0] + share * (q[0] - p[0]), p[1] + share * (q[1] - p[1])

    return [r for p, q in zip(polygon, polygon[1:] + polygon[:1], strict=True) for r in kept(p, q)]
