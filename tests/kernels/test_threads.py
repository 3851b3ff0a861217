"""Threads, and the lack of them."""

import os
import sys
import threading

import numpy as np
import pytest

import svmqp
from svmqp.kernels import RBF, threads
from tests.problems import blobs


@pytest.fixture
def unseen_blas(monkeypatch):
    """Four cores, and a BLAS that threadpoolctl cannot see."""
    monkeypatch.setattr(threads, "_blas_libraries", list)
    monkeypatch.setattr(os, "cpu_count", lambda: 4)
    for name in ("VECLIB_MAXIMUM_THREADS", "OMP_NUM_THREADS"):
        monkeypatch.delenv(name, raising=False)


@pytest.mark.parametrize(("limit", "expected"), [("", 4), ("2", 2)])
def test_without_a_visible_blas_every_allowed_core_works(unseen_blas, monkeypatch, limit, expected):
    monkeypatch.setenv("VECLIB_MAXIMUM_THREADS", limit)
    together, workers = threading.Barrier(expected, timeout=60), set()

    def work(_):
        together.wait()
        workers.add(threading.get_ident())

    threads.spread(work, range(8))
    assert len(workers) == expected


def test_an_error_in_any_thread_reaches_the_caller(unseen_blas):
    with pytest.raises(ZeroDivisionError):
        threads.spread(lambda part: 1 / (part - 5), range(8))


def test_threadpoolctl_may_be_missing(monkeypatch):
    monkeypatch.setitem(sys.modules, "threadpoolctl", None)
    assert threads._blas_libraries.__wrapped__() == []


def test_training_needs_no_thread(unseen_blas, monkeypatch):
    def refuse(_):
        raise RuntimeError("can't start new thread")

    monkeypatch.setattr(threading.Thread, "start", refuse)
    X, y = blobs(1200, 12, gap=3)
    assert svmqp.fit(svmqp.soft_margin(X, y, kernel=RBF(gamma=0.1)), "smo").report.passed
    assert svmqp.fit(svmqp.soft_margin(X, y), "ipm").report.passed
    labels = np.where(X[:, 1] > 1, 0, y)
    assert svmqp.SVC().fit(X, labels).score(X, labels) > 0.8
