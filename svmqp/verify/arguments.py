"""The command's arguments. The help is plain ASCII, so that any console can print it."""

import argparse
from fractions import Fraction
from typing import NoReturn

from svmqp import __version__
from svmqp.errors import InputError
from svmqp.qp.report import DEFAULT_TOL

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
PROBLEM_OPTIONS = ("hard", "C", "kernel", "gamma", "degree", "coef0", "scale", "project")

_DESCRIPTION = """\
Solve a support vector machine as its primal and as its dual QP, and verify the
KKT conditions and a zero duality gap. Without FILE, verify a built-in suite on
every installed back-end."""

_EPILOG = """\
examples:
  python -m svmqp.verify
  python -m svmqp.verify points.csv --hard --exact
  python -m svmqp.verify points.csv --kernel rbf -C 10 --backend osqp --raw
  python -m svmqp.verify points.csv --solution answer.json
  python -m svmqp.verify points.csv --scale standard --report out.html

exit status:
  0  every check passed
  1  a check failed, or a solver gave no certifiable answer
  2  bad arguments or input
  3  the problem has no solution or is not convex; the certificate is printed"""


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message}. Run with --help for the options.")


def number(text: str) -> float | Fraction:
    """A decimal, or a fraction such as 1/3, which an exact proof keeps as it is."""
    try:
        return Fraction(text) if "/" in text else float(text)
    except ZeroDivisionError as error:
        raise ValueError(text) from error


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
    parser.add_argument(
        "file", nargs="?", metavar="FILE", help="CSV, TSV, xlsx, LIBSVM or npz; - is standard input"
    )
    parser.add_argument("--version", action="version", version=f"svmqp {__version__}")
    _add_reading(parser)
    _add_problem(parser)
    _add_solving(parser)
    add = parser.add_argument_group("output").add_argument
    add("--json", action="store_true", help="print one JSON document and nothing else")
    add("--plot", metavar="FILE", help="save the classifier and its checks as png, pdf or svg")
    add("--report", metavar="FILE", help="save one self-contained HTML page")
    # argparse would take a value such as -1/2 or -1e-3 for an option.
    words = iter(argv)
    return parser.parse_args([f"{w}={next(words, '')}" if w == "--coef0" else w for w in words])


def _add_reading(parser: _Parser) -> None:
    add = parser.add_argument_group(
        "reading FILE (a COLUMN is a name, or a number from 0)"
    ).add_argument
    add("--label", metavar="COLUMN", help="the column of labels (default: the last)")
    add("--positive", metavar="VALUE", help="the class that is +1, against the rest")
    add("--drop", metavar="COLUMN", action="append", help="leave a column out; may be repeated")
    add("--drop-missing", action="store_true", default=None, help="drop rows with a missing cell")
    add("--categorical", metavar="COLUMN", action="append", help="one-hot encode a column")
    add("--numeric", metavar="COLUMN", action="append", help="keep numbers that look like ids")
    add("--header", action=argparse.BooleanOptionalAction, help="whether row 1 names the columns")
    add("--separator", metavar="CHAR", help="the character between cells, or tab, or space")
    add("--decimal", metavar="MARK", help="the decimal mark, . or ,")
    add("--encoding", metavar="NAME", help="the text's encoding, such as shift-jis")
    add("--sheet", metavar="NAME", help="the sheet of a workbook")
    add("--n-features", metavar="N", type=int, help="the width of a LIBSVM file")


def _add_problem(parser: _Parser) -> None:
    group = parser.add_argument_group("the problem")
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


def _add_solving(parser: _Parser) -> None:
    add = parser.add_argument_group("solving and checking").add_argument
    add(
        "--backend",
        metavar="NAME",
        action="append",
        help="clarabel (default), osqp, ecos, scs, highs, smo or ipm; may be repeated",
    )
    add("--tol", metavar="T", type=float, default=DEFAULT_TOL, help="the checks' tolerance (1e-6)")
    add("--time-limit", metavar="SECONDS", type=float, help="for each solve")
    add("--raw", action="store_true", help="show the solver's answer without polishing it")
    add("--exact", action="store_true", help="also prove the optimum in fractions")
    add("--solution", metavar="FILE", help="check your own w, b, alpha or xi, given as JSON")
    add("--offset", choices=("plus", "minus"), help="minus if your solution means w.x - b")
