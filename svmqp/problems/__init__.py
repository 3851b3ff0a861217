"""`Problem`, its answers, and the ten problems that a course sets beside the SVM.

Read `problem.py` first, then `conversion.py`, where a text, a QP or a cvxpy program becomes a
`Problem`, and `answer.py`. A file such as `lasso.py` states one problem, and no more.
"""

from svmqp.problems.catalogue import CATALOGUE
from svmqp.problems.enclosing_ball import enclosing_ball
from svmqp.problems.exact_solution import ExactProblemSolution
from svmqp.problems.l1_svm import l1_svm
from svmqp.problems.lasso import lasso
from svmqp.problems.model import ProblemModel
from svmqp.problems.nu_svm import nu_svm
from svmqp.problems.one_class import one_class
from svmqp.problems.origin_svm import origin_svm
from svmqp.problems.portfolio import portfolio
from svmqp.problems.problem import Problem
from svmqp.problems.projection import projection
from svmqp.problems.squared_hinge import squared_hinge
from svmqp.problems.svr import svr

__all__ = [
    "CATALOGUE",
    "ExactProblemSolution",
    "Problem",
    "ProblemModel",
    "enclosing_ball",
    "l1_svm",
    "lasso",
    "nu_svm",
    "one_class",
    "origin_svm",
    "portfolio",
    "projection",
    "squared_hinge",
    "svr",
]
