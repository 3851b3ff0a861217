"""What is read-only stays so in a copy or a pickle, or a stale check could pass on changed data."""

import copy
import pickle

import numpy as np
import pytest
import scipy.sparse as sp

import svmqp
from svmqp.kernels import RBF
from tests.release.examples import examples

# A bare tuple has no hook for copies, SVC follows scikit-learn, and a widget is not copied.
LEFT_OUT = ("QP.sparse", "from_primal", "SVC", "Playground", "CATALOGUE", "Dataset", "optima_of")
COPIERS = {"deepcopy": copy.deepcopy, "pickle": lambda value: pickle.loads(pickle.dumps(value))}


def arrays(value, path, seen):
    """Every array that can be reached from `value`, with the way to it."""
    if id(value) in seen:
        return
    seen.add(id(value))
    if isinstance(value, np.ndarray) or sp.issparse(value):
        yield path, value.data if sp.issparse(value) else value
    elif isinstance(value, tuple | list | dict):
        for key, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from arrays(item, f"{path}[{key}]", seen)
    elif type(value).__module__.startswith("svmqp") and hasattr(value, "__dict__"):
        yield from arrays(vars(value), path, seen)


def objects():
    problem = svmqp.problems.svr([0, 1, 2], [0, 1, 1], kernel=RBF())
    kernel_model = svmqp.fit(svmqp.soft_margin([0, 1, 2], [1, -1, 1], kernel=RBF()))
    qp = svmqp.QP(P=[[2]], G=[[-1]], h=[-1])
    more = {"svr": svmqp.fit(problem), "rbf": kernel_model, "certify QP": svmqp.certify(qp)}
    return {name: make() for name, make in examples().items() if name not in LEFT_OUT} | more


@pytest.mark.parametrize("copier", COPIERS)
def test_a_copy_unlocks_no_array(copier):
    locked, unlocked = [], []
    for name, value in objects().items():
        after = dict(arrays(COPIERS[copier](value), name, set()))
        for path, array in arrays(value, name, set()):
            if not array.flags.writeable and path in after:
                (unlocked if after[path].flags.writeable else locked).append(path)
    assert unlocked == [] and len(locked) > 100


@pytest.mark.parametrize("copier", COPIERS)
def test_the_points_of_a_copy_cannot_be_changed(copier):
    other = COPIERS[copier](svmqp.fit(svmqp.hard_margin([1, 3], [-1, 1])).svm)
    with pytest.raises(ValueError, match="read-only"):
        other.X[:] *= 10
    assert svmqp.check(other, w=[1], b=-2)
