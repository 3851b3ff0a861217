"""The ways to find the optimum of a QP by hand, one in each file. Read `cases` first.

Each takes the instance, its numerals, and the optimum z that `solve_exact` gives, or None.
"""

from svmqp.worked.solving.active_set import active_set
from svmqp.worked.solving.cases import cases
from svmqp.worked.solving.elimination import elimination
from svmqp.worked.solving.simplex import simplex
from svmqp.worked.solving.smo import smo

METHODS = {
    "cases": cases,
    "simplex": simplex,
    "active-set": active_set,
    "elimination": elimination,
    "smo": smo,
}
