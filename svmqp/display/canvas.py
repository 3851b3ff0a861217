"""A small plot as TikZ and as SVG. A handout is then one file, and takes no time to draw."""

import re
from collections.abc import Iterable, Sequence
from html import escape
from math import ceil, floor, log10

import numpy as np

from svmqp.display.letters import latex_letter
from svmqp.display.text import latex_text, number, printable

XY = tuple[float, float]

_COLOURS = {
    "grid": "CCCCCC",
    "ink": "333333",
    "plus": "0072B2",
    "minus": "D55E00",
    "region": "DCEBF6",
}
_SVG_PAINTS = {
    "fill": 'fill="#{}"',
    "solid": 'fill="none" stroke="#{}"',
    "thick": 'fill="none" stroke="#{}" stroke-width="2"',
    "dashed": 'fill="none" stroke="#{}" stroke-dasharray="5"',
}
_SIZE_CM, _MOST_CM_A_STEP, _PIXELS_PER_CM = (10.0, 7.0), 2.0, 40
_MOST_STEPS, _MOST_STRETCH = 20, 2.5


class Canvas:
    """A window with a grid and named axes. Shapes are given in its units, and kept in centimetres.

    The window holds `limits`, ((left, right), (bottom, top)), and ends at lines of the grid.
    If `angles_matter`, both axes have one scale, unless that would make the picture very narrow.
    """

    def __init__(
        self,
        limits: np.ndarray,
        axes: Sequence[str],
        *,
        angles_matter: bool = True,
    ) -> None:
        spans = np.ptp(limits, axis=1).tolist()
        is_even = angles_matter and max(spans) <= max(_MOST_STRETCH * min(spans), _MOST_STEPS)
        steps = [_step(max(spans) if is_even else span) for span in spans]
        ticks = [
            [i * step for i in range(floor(a / step), ceil(b / step) + 1)]
            for (a, b), step in zip(limits.tolist(), steps, strict=True)
        ]
        (left, *_, right), (bottom, *_, top) = ticks
        units = [
            min(size / (marks[-1] - marks[0]), _MOST_CM_A_STEP / step)
            for size, marks, step in zip(_SIZE_CM, ticks, steps, strict=True)
        ]
        self._low, self._units = (left, bottom), [min(units)] * 2 if is_even else units
        self.limits = np.array([[left, right], [bottom, top]], float)
        self.size, self.caption = self._cm((right, top)), ""
        self.paths: list[tuple[list[XY], str, str]] = []
        self.dots: list[tuple[XY, str]] = []
        self.words: list[tuple[XY, str, str]] = []
        self.labels: list[tuple[XY, str]] = []
        width, height = self.size
        for x in ticks[0]:
            at = self._cm((x, bottom))[0]
            self.paths.append(([(at, 0), (at, height)], "grid", "solid"))
            room = 0.2 * max(len(number(tick)) for tick in ticks[0]) + 0.15
            if round(x / steps[0]) % ceil(room / (steps[0] * self._units[0])) == 0:
                self.words.append(((at, -0.3), number(x), "ink"))
        for y in ticks[1] if axes[1] else [0]:
            at = self._cm((left, y))[1]
            self.paths.append(([(0, at), (width, at)], "grid", "solid"))
            if axes[1] and round(y / steps[1]) % ceil(0.35 / (steps[1] * self._units[1])) == 0:
                self.words.append(((-0.2 - 0.08 * len(number(y)), at), number(y), "ink"))
        self.words.append(((width / 2, -0.75), axes[0][:30], "ink"))
        self.words.append(((0.08 * len(axes[1][:30]) - 0.3, height + 0.35), axes[1][:30], "ink"))

    def fill(self, polygons: Iterable[np.ndarray]) -> None:
        """Shade a region, under the grid."""
        for polygon in polygons:
            self.paths.insert(0, ([*map(self._cm, polygon.tolist())], "region", "fill"))

    def draw(self, curves: Iterable[np.ndarray], style: str, colour: str = "ink") -> None:
        """Draw curves, whose `style` is "solid", "thick" or "dashed"."""
        self.paths += [([*map(self._cm, curve.tolist())], colour, style) for curve in curves]

    def dot(self, point: Sequence[float], name: str, colour: str) -> None:
        """A point, with its name beside it."""
        x, y = self._cm(point)
        self.dots.append(((x, y), colour))
        self.words.append(((x + 0.12 + 0.07 * len(name), y + 0.2), name, colour))

    def label(self, point: Sequence[float], name: str) -> None:
        """The name of a line, in a small box on that line."""
        self.labels.append((self._cm(point), name))

    def to_tikz(self) -> str:
        """A tikzpicture. The class −1 has open dots, for a printer without colour."""
        lines = [rf"\definecolor{{{name}}}{{HTML}}{{{code}}}%" for name, code in _COLOURS.items()]
        lines.append(r"\begin{tikzpicture}[font=\scriptsize]")
        for points, colour, style in self.paths:
            path = " -- ".join(f"({x:.2f},{y:.2f})" for x, y in points)
            command = rf"\fill[{colour}]" if style == "fill" else rf"\draw[{colour},{style}]"
            lines.append(f"{command} {path};")
        for (x, y), colour in self.dots:
            paint = f"thick,draw={colour},fill={'white' if colour == 'minus' else colour}"
            lines.append(rf"\filldraw[{paint}] ({x:.2f},{y:.2f}) circle (2.2pt);")
        for (x, y), word, colour in self.words:
            stem, index = _indexed(word)
            text = f"${stem}_{{{index}}}$" if index else _in_latex(word)
            lines.append(rf"\node[{colour}] at ({x:.2f},{y:.2f}) {{{text}}};")
        for (x, y), word in self.labels:
            paint = "rounded corners=4pt,draw=ink,fill=white,inner sep=2pt"
            lines.append(rf"\node[{paint}] at ({x:.2f},{y:.2f}) {{{_in_latex(word)}}};")
        return "\n".join([*lines, r"\end{tikzpicture}"])

    def to_svg(self) -> str:
        """An SVG document."""
        shapes = []

        def place(point: XY) -> tuple[float, float]:
            x, y = point[0] + 1.2, self.size[1] + 0.7 - point[1]
            return round(_PIXELS_PER_CM * x, 1), round(_PIXELS_PER_CM * y, 1)

        for points, colour, style in self.paths:
            path = " ".join("{},{}".format(*place(point)) for point in points)
            paint = _SVG_PAINTS[style].format(_COLOURS[colour])
            shapes.append(f'<polyline points="{path}" {paint}/>')
        for point, colour in self.dots:
            (x, y), code = place(point), _COLOURS[colour]
            paint = f'stroke="#{code}" fill="#{"FFF" if colour == "minus" else code}"'
            shapes.append(f'<circle cx="{x}" cy="{y}" r="4" stroke-width="2" {paint}/>')
        for point, word in self.labels:
            (x, y), paint = place(point), f'fill="#FFF" stroke="#{_COLOURS["ink"]}"'
            half = 4 + 4 * len(word)
            box = f'x="{x - half:.1f}" y="{y - 8:.1f}" width="{2 * half}" height="16" rx="8"'
            shapes.append(f"<rect {box} {paint}/>")
        for point, word, colour in [*self.words, *((*label, "ink") for label in self.labels)]:
            (x, y), (stem, index) = place(point), _indexed(word)
            text = escape(printable(word).replace("-", "−"))
            if index:
                text = f'{stem}<tspan dy="3" font-size="10">{index}</tspan>'
            shapes.append(f'<text x="{x}" y="{y + 4.5}" fill="#{_COLOURS[colour]}">{text}</text>')
        width, height = place((self.size[0] + 0.6, -1.1))
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
            f'viewBox="0 0 {width} {height}" role="img" aria-label="A plot of the problem" '
            'font-family="sans-serif" font-size="13" text-anchor="middle">'
            f'<rect width="100%" height="100%" fill="#FFF"/>{"".join(shapes)}</svg>'
        )

    def _cm(self, point: Sequence[float]) -> XY:
        x, y = (
            (v - low) * unit for v, low, unit in zip(point, self._low, self._units, strict=True)
        )
        return round(x, 4), round(y, 4)


def _step(span: float) -> float:
    """1, 2 or 5 times a power of ten. A window of a few units keeps to whole numbers."""
    if 2 <= span <= _MOST_STEPS:
        return 1
    least = span / (_MOST_STEPS if span > 2 else _MOST_STEPS / 2)
    power = 10.0 ** floor(log10(least))
    return next(factor * power for factor in (1, 2, 5, 10) if factor * power >= least)


def _indexed(word: str) -> tuple[str, str]:
    match = re.fullmatch(r"([A-Za-z])_?(\d+)", word)
    return (match[1], match[2]) if match else (word, "")


def _in_latex(word: str) -> str:
    """A number or a name. pdfLaTeX has no font for most scripts, so their letters become ?."""
    if re.fullmatch(r"[-+.,\d]+|[A-Za-zα-ω]", word):
        return f"${latex_letter(word)}$"
    spelled = re.sub(r"[^\x00-\x7f¡-ÿ]", "?", latex_text(word))
    return f"${spelled}$" if word else ""
