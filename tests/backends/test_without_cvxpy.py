"""A browser has no cvxpy and no threads."""

import subprocess
import sys

PROGRAM = """
import sys, threading

def refuse(thread):
    raise RuntimeError("can't start new thread")

sys.modules["cvxpy"], threading.Thread.start = None, refuse
sys.stderr.isatty = lambda: True  # a terminal asks for a progress line
import svmqp
from svmqp.kernels import RBF

assert svmqp.available_backends() == ("active-set",)
qp = svmqp.QP(P=[[2]], G=[[-1]], h=[-1])
assert "active-set" in str(svmqp.solve(qp)) and svmqp.solve_exact(qp).lam == (2,)
report = svmqp.certify(svmqp.soft_margin([0, 1, 2, 3], [1, -1, 1, 1], kernel=RBF()))
assert report.passed and "on active-set" in str(report) and svmqp.certify(qp).passed
assert abs(svmqp.fit(svmqp.hard_margin([1, 3], [-1, 1])).b + 2) < 1e-12
try:
    svmqp.solve(qp, "clarabel")
except svmqp.InputError as error:
    print(error)

# A student's own import brings cvxpy later, with an old HiGHS.
del sys.modules["cvxpy"]
import highspy
highspy.HIGHS_VERSION_MINOR = 13
assert "clarabel" in svmqp.available_backends() and "highs" not in svmqp.available_backends()
"""


def test_active_set_is_the_default_and_every_verb_works():
    printed = subprocess.check_output([sys.executable, "-c", PROGRAM], text=True)
    assert "needs cvxpy" in printed and "backend='active-set'" in printed
