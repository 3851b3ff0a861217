import _thread
import signal
import threading
from types import SimpleNamespace

import pytest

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
        interruptible(deaf_solver, may_be_long=True)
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
def test_a_solver_that_swallowed_ctrl_c_is_not_asked_again(raw):
    with pytest.raises(KeyboardInterrupt):
        interruptible(lambda: raw, may_be_long=False)
