"""A lesson's cells, run without a kernel and without rendering their figures.

`python -m tests.notebooks.student LESSON...` runs lessons with no more than a browser has, and
prints what each one showed, as JSON.
"""

import ast
import io
import json
import sys
import threading
import warnings
from contextlib import redirect_stdout

from tests.notebooks.claims import CLAIMS
from tests.notebooks.course import code_of, solutions_of

NOT_IN_A_BROWSER = ("cvxpy", "clarabel", "highspy", "osqp", "scs", "ecos", "pooch")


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


def main(lessons):
    import matplotlib.font_manager  # noqa: F401 (its first import starts a timer)

    sys.modules.update(dict.fromkeys(NOT_IN_A_BROWSER))
    threading.Thread.start = _no_thread
    warnings.simplefilter("error", RuntimeWarning)
    warnings.simplefilter("error", UserWarning)
    shown = {}
    for lesson in lessons:
        namespace = {"__name__": "__main__"}
        shown[lesson] = "".join(run(source, namespace) for source in code_of(lesson))
        exec(CLAIMS[lesson], namespace)
        for source in solutions_of(lesson).values():
            run(f"{source.rstrip()}.assert_passed()", namespace)
    print(json.dumps(shown))


if __name__ == "__main__":
    main(sys.argv[1:])
