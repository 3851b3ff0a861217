"""A lesson's cells, run without a kernel and without rendering their figures.

`python -m tests.notebooks.student LESSON` runs a lesson with no more than a browser has. It checks
the claims and the solutions, runs the cells again, and prints what the lesson showed.
"""

import ast
import io
import re
import sys
import threading
import warnings
from contextlib import redirect_stdout

from tests.notebooks.claims import CLAIMS
from tests.notebooks.course import code_of, solutions_of

NOT_IN_A_BROWSER = ("cvxpy", "clarabel", "highspy", "osqp", "scs", "ecos", "pooch")


# 5e-01 for 0.5, a rounding error for 0, and a zero with a sign.
BADLY_WRITTEN = r"\d\.?e[-+]0[0-2]\b|= -?\d\.\d{4,}e-1[5-9]|(?<![\w.])-0\.?0*(?![\d./])"


def run(source, namespace):
    """The text that a cell shows: what it prints, and the value of its last line."""
    from matplotlib import pyplot

    statements = ast.parse(source).body
    last = statements.pop().value if isinstance(statements[-1], ast.Expr) else ast.Constant(None)
    with redirect_stdout(io.StringIO()) as shown, pyplot.rc_context({"backend": "agg"}):
        try:
            exec(compile(ast.Module(statements, []), "cell", "exec"), namespace)
            value = eval(ast.unparse(last), namespace)
            if value is not None and not source.rstrip().endswith(";"):
                print(repr(value))
            figures = map(pyplot.figure, pyplot.get_fignums())
            print(*(ax.get_title() for figure in figures for ax in figure.axes), sep="\n")
        finally:
            pyplot.close("all")
    return shown.getvalue()


def _no_thread(thread):
    raise RuntimeError("can't start new thread")


def main(lesson):
    import matplotlib.font_manager  # noqa: F401 (its first import starts a timer)

    sys.modules.update(dict.fromkeys(NOT_IN_A_BROWSER))
    threading.Thread.start = _no_thread
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("error", UserWarning)
    namespace = {"__name__": "__main__"}
    shown = {cell: run(cell, namespace) for cell in code_of(lesson)}
    for text in shown.values():
        assert not re.search(BADLY_WRITTEN, text), text
    exec(CLAIMS[lesson], dict(namespace))
    for solution in solutions_of(lesson).values():
        run(f"{solution.rstrip()}.assert_passed()", namespace)
    # Backwards, so that each cell meets whatever all the later ones have left.
    for cell in reversed(code_of(lesson, without=["exercise", "slow"])):
        again = run(cell, namespace)
        assert again == shown[cell] or "seconds" in again, (cell, shown[cell], again)
    print(*shown.values())


if __name__ == "__main__":
    main(sys.argv[1])
