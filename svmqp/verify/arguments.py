"""The command's arguments. The help is plain ASCII, so that any console can print it."""

import argparse
from collections.abc import Iterable
from fractions import Fraction
from typing import Any, NoReturn

from svmqp import __version__
from svmqp.errors import InputError
from svmqp.problems import CATALOGUE
from svmqp.tolerances import DEFAULT_TOL

# These go to svmqp.data.read under the same names.
READER_OPTIONS = (
    "label",
    "positive",
    "drop",
    "drop_missing",
    "categorical",
    "numeric",
    "header",
    "separator",
    "decimal",
    "encoding",
    "sheet",
    "n_features",
)
KERNEL_OPTIONS = ("kernel", "gamma", "degree", "coef0")
_SVM_OPTIONS = ("hard", "C", *KERNEL_OPTIONS, "scale", "project")
# Each argument of a problem that learns from points is an option, under the same name.
LEARNERS = {name: entry for name, entry in CATALOGUE.items() if entry.target}
PARAMETERS = tuple(
    dict.fromkeys(
        parameter
        for entry in LEARNERS.values()
        for parameter in entry.parameters
        if parameter not in (*READER_OPTIONS, *_SVM_OPTIONS)
    )
)
PROBLEM_OPTIONS = ("problem", *_SVM_OPTIONS, *PARAMETERS)

_DESCRIPTION = """\
Solve a problem as its primal and as its dual, and verify the KKT conditions and
a zero duality gap. FILE holds a problem as you write it on paper, a QP, or
points for a support vector machine or another --problem. You can also type the
problem, in quotes, in place of FILE. Without FILE, verify a built-in suite on
every installed back-end."""

_EPILOG = """\
examples:
  python -m svmqp.verify
  python -m svmqp.verify "max 3x + 2y st 2x + y <= 10; x + 3y <= 15" --exact
  python -m svmqp.verify points.csv --hard --exact
  python -m svmqp.verify points.csv --kernel rbf -C 10 --backend osqp --raw
  python -m svmqp.verify points.csv --solution answer.json
  python -m svmqp.verify points.csv --scale standard --report out.html
  python -m svmqp.verify prices.csv --problem svr --epsilon 0.5
  python -m svmqp.verify problem.qps --exact

exit status:
  0    every check passed
  1    a check failed, or a solver gave no certifiable answer
  2    bad arguments or input
  3    the problem has no solution or is not convex; the certificate is printed
  130  stopped by Ctrl-C"""


class _Once(argparse.Action):
    """argparse would keep the last of two values, and drop the other without a word."""

    def __call__(self, parser: Any, args: Any, value: Any, flag: str | None = None) -> None:
        if self.nargs == 0:
            value = not str(flag).startswith("--no-")
        if getattr(args, self.dest) not in (None, value):
            raise argparse.ArgumentError(self, "given twice, with different values. Give it once")
        setattr(args, self.dest, value)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. Run with --help for the options.")


def number(text: str) -> float | Fraction:
    """A decimal, or a fraction such as 1/3, which an exact proof keeps as it is."""
    try:
        return Fraction(text) if "/" in text else float(text)
    except ZeroDivisionError as error:
        raise ValueError(text) from error


def problem_name(text: str) -> str:
    """The name of a problem that learns from points, which may be typed as Nu-SVM."""
    name = text.lower().replace("-", "_")
    if name not in LEARNERS:
        fault = "learns from no points" if name in CATALOGUE else "is unknown"
        raise argparse.ArgumentTypeError(
            f"{text!r} {fault}. Choose from {', '.join(LEARNERS)}; leave it out for the SVM; or "
            "give any other problem as a QP's file"
        )
    return name


def parse(argv: list[str]) -> argparse.Namespace:
    """The arguments. An option that was not given is None."""
    parser = _Parser(
        prog="python -m svmqp.verify",
        usage="%(prog)s [FILE] [options]",
        description=_DESCRIPTION,
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    parser.register("action", None, _Once)
    parser.add_argument(
        "file",
        nargs="?",
        metavar="FILE",
        help="a typed problem; points in CSV, TSV, xlsx, ARFF, LIBSVM, npz or MAT; or a QP in "
        "npz, JSON, MAT, MPS, QPS or LP; - is standard input",
    )
    parser.add_argument("--version", action="version", version=f"svmqp {__version__}")
    _add_reading(parser)
    _add_problem(parser)
    _add_solving(parser)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON document and nothing else")
    add("--plot", metavar="FILE", help="save the answer and its checks as png, pdf or svg")
    add("--report", metavar="FILE", help="save one self-contained HTML page")
    add("--worked", metavar="FILE", help="save the derivation and a worked solution as tex or md")
    # argparse would take a value such as -1/2 or -1e-3 for an option.
    words = iter(argv)
    signed = {flag(name) for name in ("coef0", *PARAMETERS)}
    args = parser.parse_args([f"{w}={next(words, '')}" if w in signed else w for w in words])
    args.tol = DEFAULT_TOL if args.tol is None else args.tol
    return args


def flag(name: str) -> str:
    """An option as it is typed."""
    return "-C" if name == "C" else f"--{name.replace('_', '-')}"


def refuse_options(args: argparse.Namespace, names: Iterable[str], reason: str) -> None:
    """Refuse the first of these options that was given, since it would be ignored."""
    for name in names:
        if vars(args)[name] is not None:
            raise InputError(f"{flag(name)} {reason}")


def _add_reading(parser: _Parser) -> None:
    add = parser.add_argument_group(
        "reading points (a COLUMN is a name, or a number from 0)"
    ).add_argument
    add("--label", metavar="COLUMN", help="the column of labels or targets (default: the last)")
    add("--positive", metavar="VALUE", help="the class that is +1, against the rest")
    add("--drop", metavar="COLUMN", action="append", help="leave a column out; may be repeated")
    add("--drop-missing", action="store_true", default=None, help="drop rows with a missing cell")
    add("--categorical", metavar="COLUMN", action="append", help="one-hot encode a column")
    add("--numeric", metavar="COLUMN", action="append", help="keep numbers that look like ids")
    add("--header", "--no-header", nargs=0, help="whether row 1 names the columns")
    add("--separator", metavar="CHAR", help="the character between cells, or tab, or space")
    add("--decimal", metavar="MARK", help="the decimal mark, . or ,")
    add("--encoding", metavar="NAME", help="the text's encoding, such as shift-jis")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--n-features", metavar="N", type=int, help="the width of a LIBSVM file")


def _add_problem(parser: _Parser) -> None:
    group = parser.add_argument_group("the problem to make of the points")
    group.add_argument(
        "--problem",
        metavar="NAME",
        type=problem_name,
        help=f"{', '.join(LEARNERS)} (default: the SVM)",
    )
    margin = group.add_mutually_exclusive_group()
    margin.add_argument("--hard", action="store_true", default=None, help="a hard margin")
    margin.add_argument("-C", type=number, help="the price of slack in a soft margin (default: 1)")
    add = group.add_argument
    add(
        "--kernel",
        choices=("linear", "poly", "rbf", "sigmoid", "precomputed"),
        help="default: linear",
    )
    add("--gamma", metavar="G", type=number, help="for poly, rbf, sigmoid (default: 1/features)")
    add("--degree", metavar="D", type=int, help="for poly (default: 3)")
    add("--coef0", metavar="R", type=number, help="for poly (default: 1) and sigmoid (default: 0)")
    add(
        "--scale",
        choices=("standard", "minmax"),
        help="scale each feature to mean 0 and variance 1, or to [0, 1] (default: neither)",
    )
    add(
        "--project",
        action="store_true",
        default=None,
        help="replace a kernel matrix that is not semidefinite by the nearest one that is",
    )
    for parameter in PARAMETERS:
        uses = [
            name if default is None else f"{name} (default: {default})"
            for name, entry in LEARNERS.items()
            for key, default in entry.parameters.items()
            if key == parameter
        ]
        add(flag(parameter), metavar="VALUE", type=number, help=f"for {', '.join(uses)}")


def _add_solving(parser: _Parser) -> None:
    add = parser.add_argument_group("solving and checking").add_argument
    add(
        "--backend",
        metavar="NAME",
        action="append",
        help="clarabel (default), osqp, ecos, scs, highs or active-set, and for an SVM also smo or "
        "ipm; may be repeated",
    )
    add("--tol", metavar="T", type=float, help="the checks' tolerance (1e-6)")
    add("--time-limit", metavar="SECONDS", type=float, help="for each solve")
    add("--raw", action="store_true", help="show the solver's answer without polishing it")
    add("--exact", action="store_true", default=None, help="also prove the optimum in fractions")
    add(
        "--solution",
        metavar="FILE",
        action="append",
        help="check your own answer in JSON, such as w, b and alpha, or for a QP x, lam and nu; "
        "may be repeated",
    )
    add("--offset", choices=("plus", "minus"), help="minus if your solution means w.x - b")
