"""Verifying the problem in a user's file."""

import json
from argparse import Namespace
from fractions import Fraction
from pathlib import Path
from typing import Any

import numpy as np
from sklearn.preprocessing import MinMaxScaler, StandardScaler

import svmqp
from svmqp.arrays import as_positive
from svmqp.data import Dataset, read
from svmqp.display.table import FAIL, PASS, Table
from svmqp.display.text import number
from svmqp.errors import InputError, SolverError
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Precomputed, Sigmoid
from svmqp.qp.report import short
from svmqp.svm.conditions import SVMReport
from svmqp.verify.arguments import READER_OPTIONS
from svmqp.verify.outcome import Outcome, run_backend, run_document

MAX_SOLUTION_BYTES = 64 * 2**20

_KERNELS: dict[str, tuple[type[Kernel], tuple[str, ...]]] = {
    "linear": (Linear, ()),
    "poly": (Polynomial, ("gamma", "degree", "coef0")),
    "rbf": (RBF, ("gamma",)),
    "sigmoid": (Sigmoid, ("gamma", "coef0")),
    "precomputed": (Precomputed, ()),
}
_SCALERS = {
    "standard": (StandardScaler, "mean 0 and variance 1"),
    "minmax": (MinMaxScaler, "the range [0, 1]"),
}


def verify_file(args: Namespace, backends: list[str], notes: list[str]) -> Outcome:
    """Read, solve and check. How the file was read goes into `notes`, which outlive an error."""
    options = {name: getattr(args, name) for name in READER_OPTIONS}
    data = read(args.file, **{name: value for name, value in options.items() if value is not None})
    notes += data.notes
    svm = _problem(data, args, notes)

    runs: dict[str, SVMReport | SolverError] = {}
    if args.solution:
        answer = _read_solution(args.solution)
        runs["solution"] = svmqp.check(svm, answer, offset=args.offset or "plus", tol=args.tol)
    exact = svmqp.solve_exact(svm) if args.exact else None
    runs |= {name: run_backend(svm, name, args) for name in backends}
    reports = [run for run in runs.values() if isinstance(run, SVMReport)]
    if not reports and exact is None:
        raise SolverError(" ".join(map(str, runs.values())))

    # The first report is shown in full, and any other only if it has a failure to show.
    blocks: list[str | Table] = [*notes, ""]
    for run in runs.values():
        if isinstance(run, SolverError):
            blocks.append(str(run))
        elif run is reports[0] or not run.passed:
            blocks += run.blocks()
    if len(runs) > 1:
        blocks.append(_side_by_side(runs))
    extras = [] if exact is None else ["", *exact.blocks()]
    document = {"input": notes, "runs": [run_document(*item) for item in runs.items()]}
    return Outcome(
        passed=len(reports) == len(runs) and all(reports) and (not exact or exact.report.passed),
        blocks=blocks + extras,
        document=document | ({} if exact is None else {"exact": exact.to_dict()}),
        data=data,
        notes=notes,
        reports=reports,
        extras=extras,
    )


def _problem(data: Dataset, args: Namespace, notes: list[str]) -> svmqp.SVM:
    if data.positive is None and len(classes := np.unique(data.y)) > 2:
        raise InputError(
            f"The column {data.label_name!r} has {len(classes)} classes, and an SVM separates two. "
            f"Set one against the rest, as in --positive {classes[0]}, or choose another --label."
        )
    X = data.X
    if args.scale and args.kernel == "precomputed":
        raise InputError("--scale would spoil a precomputed Gram matrix. Leave it out.")
    if args.scale:
        scaler, effect = _SCALERS[args.scale]
        X = scaler().fit_transform(X)
        notes.append(f"Each feature was scaled to {effect}; w and b refer to the scaled features.")
        if args.exact:
            notes.append("Scaling rounds to float64, so the exact proof is for the rounded values.")
    C = np.inf if args.hard else 1.0 if args.C is None else args.C
    kernel = _kernel(args, X.shape[1], notes)
    svm = svmqp.soft_margin(X, data.y, C, kernel=kernel, positive=data.positive)
    return svm.projected() if args.project else svm


def _kernel(args: Namespace, n: int, notes: list[str]) -> Kernel:
    name = args.kernel or "linear"
    kind, takes = _KERNELS[name]
    if args.gamma is not None:
        as_positive(args.gamma, "gamma")
    parameters: dict[str, Any] = {}
    if "gamma" in takes:
        parameters["gamma"] = Fraction(1, n) if args.exact else 1 / n
    for parameter in ("gamma", "degree", "coef0"):
        if (value := getattr(args, parameter)) is not None and parameter in takes:
            parameters[parameter] = value
        elif value is not None:
            notes.append(f"--{parameter} has no effect on the {name} kernel.")
    return kind(**parameters)


def _read_solution(name: str) -> dict[str, Any]:
    example = 'Write it as {"w": [1, 0], "b": -1}, with any of w, b, alpha and xi.'
    try:
        with Path(name).open("rb") as file:
            content = file.read(MAX_SOLUTION_BYTES + 1)
        if len(content) > MAX_SOLUTION_BYTES:
            raise ValueError("it is past the limit of 64 MiB")
        # From bytes, json recognises UTF-8 with a byte order mark and UTF-16.
        answer = json.loads(content)
    except (OSError, ValueError, RecursionError) as error:
        raise InputError(f"Cannot read {name!r} as JSON: {error}. {example}") from error
    if not isinstance(answer, dict):
        raise InputError(f"{name!r} does not hold a JSON object. {example}")
    return answer


def _side_by_side(runs: dict[str, SVMReport | SolverError]) -> Table:
    rows = []
    for name, run in runs.items():
        figures = [""] * 5
        if isinstance(run, SVMReport):
            support = run.candidate.support.sum()
            objectives = (number(run.primal_objective, 9), number(run.dual_objective, 9))
            figures = [*objectives, short(run.worst), number(run.candidate.b), str(support)]
        rows.append((name, *figures, PASS if isinstance(run, SVMReport) and run else FAIL))
    columns = ("back-end", "primal", "dual", "worst residual", "b", "support", "verdict")
    return Table(columns, tuple(rows), "Side by side")
