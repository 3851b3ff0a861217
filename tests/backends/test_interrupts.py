import _thread
import signal
import subprocess
import sys
import threading
from types import SimpleNamespace

import pytest
from cvxpy.reductions.solvers.solving_chain import SolvingChain

from svmqp import QP, solve
from svmqp.backends.interrupts import interruptible


@pytest.fixture
def ctrl_c_enabled():
    # A shell starts a background job with SIGINT ignored.
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, before)


def test_ctrl_c_does_not_wait_for_a_solver_that_ignores_it(ctrl_c_enabled):
    release, finished = threading.Event(), []

    def deaf_solver():
        _thread.interrupt_main()
        finished.append(release.wait(60))

    with pytest.raises(KeyboardInterrupt):
        interruptible(deaf_solver)
    assert finished == []
    release.set()


@pytest.mark.parametrize(
    "raw",
    [
        {"info": {"exitFlag": -4}},
        {"info": {"status_val": -5}},
        SimpleNamespace(info=SimpleNamespace(status="interrupted")),
    ],
    ids=["ecos", "scs", "osqp"],
)
def test_a_solver_that_swallowed_ctrl_c_is_not_asked_again(raw, monkeypatch):
    monkeypatch.setattr(SolvingChain, "solve_via_data", lambda *arguments: raw)
    with pytest.raises(KeyboardInterrupt):
        solve(QP(P=[[2]], lb=1))


@pytest.mark.slow
@pytest.mark.skipif(sys.platform == "win32", reason="it sends a POSIX signal")
def test_ctrl_c_during_the_set_up_of_scs_is_not_lost():
    program = """
import os, signal, threading, numpy as np, scs, svmqp
signal.signal(signal.SIGINT, signal.default_int_handler)
set_up = scs.SCS.__init__

def interrupted_set_up(*arguments, **options):
    threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT)).start()
    set_up(*arguments, **options)

scs.SCS.__init__ = interrupted_set_up
G = np.random.default_rng(0).normal(size=(1500, 1500))  # dense, so that its factors take a while
try:
    svmqp.solve(svmqp.QP(P=np.eye(1500), c=G[0], G=G, h=np.ones(1500)), "scs")
except KeyboardInterrupt:
    print("stopped", flush=True)
os._exit(0)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "stopped\n"
