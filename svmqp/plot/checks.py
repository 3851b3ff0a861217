"""The evidence for an answer: the staircase of complementary slackness, and the residuals."""

from collections.abc import Mapping, Sequence

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from svmqp.errors import InputError
from svmqp.plot import marks, style
from svmqp.plot.decision import NOT_DRAWABLE, classifier, is_drawable
from svmqp.plot.style import GREEN, INK, SERIES, VERMILION, weight
from svmqp.qp.report import Check, Report
from svmqp.solving.compare import BackendComparison
from svmqp.svm.conditions import SVMReport
from svmqp.svm.model import Model

# The ends of the logarithmic axis. 0 stands at the left one, and NaN at the right one.
_FLOOR = 1e-18
_CEILING = 1e3
_VERDICT_WIDTH = 3.5


def slackness(
    model_or_report: Model | Report, *, ax: Axes | None = None, legend: bool = True
) -> Axes:
    """α against yf. At an optimum every point is on the staircase:

        α = 0 ⇒ yf ≥ 1,   0 < α < C ⇒ yf = 1,   α = C ⇒ yf ≤ 1.

    Points that the report blames are marked. With a C for each point, the height is α/C.
    `model_or_report` is a model, or a report from `check` or `certify`. It draws on `ax`, or on a
    new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "smo")
    >>> slackness(model, ax=Figure().add_subplot()).get_title()
    'All points satisfy the KKT conditions'
    """
    model = marks.as_model(model_or_report)
    svm, ax = model.svm, style.axes(ax)
    unequal = not svm.is_hard and np.ptp(svm.C) > 0
    style.name_axes(ax, "functional margin, yf", "α / C" if unequal else "multiplier, α")
    if not is_drawable(model):
        style.set_title(ax, NOT_DRAWABLE)
        return ax
    at = np.column_stack([model.yf, model.alpha / svm.C if unequal else model.alpha])
    C, tallest = 1.0 if unequal else svm.C[0], abs(at[:, 1]).max()
    # A bound far above every α would press all the points onto the floor.
    bounded = 4 * tallest >= C or (tallest == 0 and not svm.is_hard)
    top = max(C, tallest) if bounded else tallest or 1.0
    left, right = marks.window(np.append(model.yf, [0, 2])[:, None], 0.06)[0]
    steps = [(right, 0), (1, 0), *([(1, C), (left, C)] if bounded else [(1, 2 * top)])]

    marks.draw_classes(ax, svm, at)
    stairs = ax.plot(*np.transpose(steps), color=style.tint(GREEN, 0.35), gid="staircase")[0]
    stairs.set(linewidth=weight(5), solid_joinstyle="miter", label="allowed at an optimum")
    if bounded:
        marks.note(ax, (left, C), "α = C", (5, 7))
    marks.note(ax, (right, 0), "α = 0", (-5, 7))
    # A certificate also holds the lines of its two solves, whose names have a prefix.
    blamed = sorted(
        {i for check in model.report.checks if "." not in check.name for i in check.rows}
    )
    if blamed:
        marks.draw_numbered(ax, at, blamed, "violates a condition", "offenders")
    bottom = min(at[:, 1].min(), 0)
    ax.set(xlim=(left, right), ylim=(bottom - 0.08 * (top - bottom), top + 0.16 * (top - bottom)))
    count = f"{len(blamed):,} of {len(at):,} points do not" if blamed else "All points"
    style.set_title(ax, f"{count} satisfy the KKT conditions")
    style.open_frame(ax)
    style.add_legend(ax, show=legend)
    return ax


def residuals(report: Report, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """Each relative residual of a report against its tolerance, with the verdicts.

    It draws on `ax`, or on a new figure. `legend=False` hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import check, hard_margin
    >>> report = check(hard_margin([1, 3], [-1, 1]), w=1, b=2)
    >>> residuals(report, ax=Figure().add_subplot()).get_title()
    '2 of 6 checks fail'
    """
    if not isinstance(report, Report):
        raise InputError(f"Expected a report, not {type(report).__name__}. Give model.report.")
    series: dict[str, list[Check]] = {}
    for check in report.checks:
        series.setdefault(check.section or "residual", []).append(check)
    ax = style.axes(ax, (10, 4.2))
    _draw_checks(ax, series)
    failed = len(report.failures)
    title = f"{failed} of {len(report.checks)} checks fail" if failed else "Every check holds"
    style.set_title(ax, title)
    style.add_legend(ax, show=legend, gap=_VERDICT_WIDTH)
    return ax


def backends(comparison: BackendComparison, *, ax: Axes | None = None, legend: bool = True) -> Axes:
    """The residuals of the back-ends side by side, from `compare_backends`.

    `comparison` is that function's result. It draws on `ax`, or on a new figure. `legend=False`
    hides the legend.

    >>> from matplotlib.figure import Figure
    >>> from svmqp import compare_backends, hard_margin
    >>> both = compare_backends(hard_margin([1, 3], [-1, 1]), ["active-set", "smo"])
    >>> backends(both, ax=Figure().add_subplot()).get_title()
    'One problem on each back-end'
    """
    if not isinstance(comparison, BackendComparison):
        raise InputError("Expected a comparison. Give the result of svmqp.compare_backends.")
    series: dict[str, Sequence[Check]] = {}
    for name, result in comparison.results.items():
        if isinstance(result, Exception):
            series[f"{name}: no answer"] = ()
        else:
            series[name if result.report else f"{name}: fails"] = result.report.checks
    ax = style.axes(ax, (10, 4.8))
    _draw_checks(ax, series)
    style.set_title(ax, "One problem on each back-end")
    style.add_legend(ax, show=legend, gap=_VERDICT_WIDTH)
    return ax


def overview(result: Model | SVMReport, *, feature_names: Sequence[str] | None = None) -> Figure:
    """The classifier, the staircase and the checks on one figure, for `figure.savefig`.

    `result` is a model, a certificate, or a report from `check`. pyplot is not used.
    `feature_names` label the axes.

    >>> from svmqp import fit, hard_margin
    >>> model = fit(hard_margin([[0, 0], [2, 0], [0, 2]], [-1, 1, 1]), "smo")
    >>> len(overview(model).axes)
    3
    """
    model = marks.as_model(result)
    scale = style.font_size() / 10
    figure = Figure(figsize=(11 * scale, 9 * scale), layout="constrained")
    rows = figure.add_gridspec(2, height_ratios=(7, 4))
    upper, lower = figure.add_subfigure(rows[0]), figure.add_subfigure(rows[1])
    left, right = upper.subplots(1, 2, width_ratios=(5, 4))
    classifier(model, ax=left, feature_names=feature_names)
    slackness(model, ax=right)
    residuals(model.report, ax=lower.subplots())
    verdict = "PASSED" if model.report else "NOT PASSED"
    title = f"{verdict}: {style.words(model.report.title, 100)}"
    figure.suptitle(title, parse_math=False, color=INK if model.report else VERMILION)
    return figure


def _draw_checks(ax: Axes, series: Mapping[str, Sequence[Check]]) -> None:
    """A row for each kind of check, and in it a mark for each series."""
    rows: dict[str, list[Check]] = {}
    for checks in series.values():
        for check in checks:
            rows.setdefault(check.label, []).append(check)
    row_of = {label: row for row, label in enumerate(rows)}
    spacing = min(0.22, 0.8 / max(len(series), 1))
    for index, (name, checks) in enumerate(series.items()):
        colour, marker = SERIES[index % len(SERIES)]
        y = [row_of[check.label] + spacing * (index - (len(series) - 1) / 2) for check in checks]
        x = [_place(check.relative) for check in checks]
        ax.hlines(y, _FLOOR, x, color=style.tint(colour, 0.4), linewidth=weight(1))
        dots = ax.plot(x, y, marker, color=colour, ms=weight(5.5), label=style.words(name, 48))
        dots[0].set(gid=name, zorder=4)

    limits = [_place(checks[0].tolerance) for checks in rows.values()]
    edges = np.arange(len(rows) + 1) - 0.5
    if rows:
        x, y = np.repeat(limits, 2).tolist(), np.repeat(edges, 2)[1:-1].tolist()
        ax.fill_betweenx(y, x, 10 * _CEILING, color=style.tint(VERMILION, 0.1), lw=0, zorder=0)
        ax.plot(x, y, "--", color=INK, linewidth=weight(1.3), label="tolerance", gid="tolerance")
    for row, checks in enumerate(rows.values()):
        word, colour = ("pass", GREEN) if all(checks) else ("FAIL", VERMILION)
        verdict = ax.text(1.015, row, word, transform=ax.get_yaxis_transform(), gid="verdict")
        verdict.set(color=colour, fontweight="bold", va="center")
    ax.set(xscale="log", xlim=(_FLOOR / 5, 5 * _CEILING), ylim=(max(edges[-1], 0.5), -0.5))
    powers = range(-15, 1, 3)
    labels = ["0", *(f"$10^{{{power}}}$" for power in powers), "$\\geq\\!10^3$"]
    ax.set_xticks([_FLOOR, *(10.0**power for power in powers), _CEILING], labels)
    ax.minorticks_off()
    ax.tick_params("x", labelsize="small")
    names = [style.words(label, 36) for label in rows]
    ax.set_yticks(range(len(rows)), names, parse_math=False)
    style.open_frame(ax)
    ax.grid(False, axis="y")
    style.name_axes(ax, "relative residual", "")


def _place(value: float) -> float:
    return _CEILING if np.isnan(value) else float(np.clip(value, _FLOOR, _CEILING))
