"""From a file's points and the command's options to a problem."""

import inspect
from argparse import Namespace
from fractions import Fraction
from typing import Any

import numpy as np

from svmqp.arrays import as_positive
from svmqp.data import Dataset
from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.kernels import RBF, Kernel, Linear, Polynomial, Precomputed, Sigmoid
from svmqp.problems import Problem
from svmqp.svm.problem import soft_margin
from svmqp.verify.arguments import KERNEL_OPTIONS, LEARNERS, PARAMETERS, flag, refuse_options

_KERNELS: dict[str, tuple[type[Kernel], tuple[str, ...]]] = {
    "linear": (Linear, ()),
    "poly": (Polynomial, ("gamma", "degree", "coef0")),
    "rbf": (RBF, ("gamma",)),
    "sigmoid": (Sigmoid, ("gamma", "coef0")),
    "precomputed": (Precomputed, ()),
}
_SCALERS = {
    "standard": ("StandardScaler", "mean 0 and variance 1"),
    "minmax": ("MinMaxScaler", "the range [0, 1]"),
}


def target_of(args: Namespace) -> str:
    """What the problem learns from beside the points, as `data.read` calls it."""
    return (args.problem and LEARNERS[args.problem].target) or "classes"


def check_problem_options(args: Namespace) -> None:
    """Refuse an option that the problem does not take, or the lack of one that it needs."""
    if args.problem is None:
        refuse_options(args, PARAMETERS, "is not an option of the SVM. Add --problem NAME.")
        return
    takes = inspect.signature(LEARNERS[args.problem].function).parameters
    needs = {"hard": "C", **dict.fromkeys(KERNEL_OPTIONS, "kernel")}
    options = ("C", *needs, "project", "positive", *PARAMETERS)
    own = ", ".join(map(flag, LEARNERS[args.problem].parameters)) or "none"
    refuse_options(
        args,
        [option for option in options if needs.get(option, option) not in takes],
        f"is not an option of {args.problem}, which takes {own}. Leave it out.",
    )
    for name in LEARNERS[args.problem].parameters:
        if takes[name].default is inspect.Parameter.empty and vars(args)[name] is None:
            raise InputError(f"{args.problem} has no default for {name}. Give {flag(name)}.")


def learning_problem(data: Dataset, args: Namespace, notes: list[str]) -> Problem:
    """The problem that the options make of these points."""
    target = target_of(args)
    if target == "classes" and data.positive is None and len(classes := np.unique(data.y)) > 2:
        raise InputError(
            f"The column {data.label_name!r} has {len(classes)} classes, and an SVM separates two. "
            f"Set one against the rest, as in --positive {classes[0]}, or choose another --label."
        )
    X = _scaled(data.X, args, notes)
    kernel = _kernel(args, X.shape[1], notes)
    given: dict[str, Any] = {**vars(args), "kernel": kernel, "positive": data.positive}
    given |= {"C": np.inf} if args.hard else {}
    if args.problem is None:
        C = 1.0 if given["C"] is None else given["C"]
        svm = soft_margin(X, data.y, C, kernel=kernel, positive=data.positive)
        return svm.projected() if args.project else svm
    entry = LEARNERS[args.problem]
    options = {name: given[name] for name in entry.parameters if given[name] is not None}
    used = entry.parameters | options
    if figures := [f"{name} = {used[name]}" for name in used if name in ("C", *PARAMETERS)]:
        notes.append(f"The problem is {args.problem}, with {listing('', figures)}.")
    return (
        entry.function(X, **options) if target == "none" else entry.function(X, data.y, **options)
    )


def _scaled(X: np.ndarray, args: Namespace, notes: list[str]) -> np.ndarray:
    if args.scale and args.kernel == "precomputed":
        raise InputError("--scale would spoil a precomputed Gram matrix. Leave it out.")
    if args.scale:
        from sklearn import preprocessing  # slow to import

        scaler, effect = _SCALERS[args.scale]
        X = getattr(preprocessing, scaler)().fit_transform(X)
        notes.append(f"Each feature was scaled to {effect}; the answer refers to those.")
        if args.exact:
            notes.append("Scaling rounds to float64, so the exact proof is for the rounded values.")
    return X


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
