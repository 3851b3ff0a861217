"""Active learning: the learner chooses which labels to ask for."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from svmqp.arrays import ReadOnly, frozen
from svmqp.display.progress import progress
from svmqp.errors import InputError
from svmqp.kernels import Precomputed
from svmqp.solving.fit import fit
from svmqp.svm.model import Model
from svmqp.svm.problem import SVM, require_svm
from svmqp.theory.counts import as_count


@dataclass(frozen=True, kw_only=True, repr=False, eq=False)
class ActiveRun(ReadOnly):
    """`asked` lists the points in the order of asking. `models[j]` knows the first j + 2.

    >>> from svmqp import hard_margin
    >>> run = active_learning(hard_margin(range(8), [-1] * 3 + [1] * 5), 4, backend="smo")
    >>> len(run.asked), len(run.models)
    (4, 3)
    """

    asked: np.ndarray
    models: tuple[Model, ...]

    def __repr__(self) -> str:
        return f"Active learning with {len(self.asked)} labels: {self.models[-1].summary()}"


def active_learning(
    pool: SVM,
    labels: int,
    *,
    strategy: Literal["margin", "random"] = "margin",
    seed: int = 0,
    backend: str | None = None,
) -> ActiveRun:
    """Learn from `labels` points of `pool`, whose labels stay hidden until they are asked for.

    It starts from one random point of each class, chosen by `seed`. Then the `strategy` "margin"
    asks for the point with the least |f(x)|, and "random" for any. Each answer is followed by a
    refit on `backend`, with the C and the kernel of the pool.

    The rule of the margin is that of Schohn and Cohn (2000).

    >>> from svmqp import hard_margin
    >>> x = np.arange(100)
    >>> run = active_learning(hard_margin(x, x >= 37), 9)  # on a line, this is bisection
    >>> round(-run.models[-1].b / float(run.models[-1].w[0]), 6)
    36.5
    """
    require_svm(pool)
    labels = as_count(labels, "labels", 2, len(pool.y))
    if strategy not in ("margin", "random"):
        raise InputError(f"strategy={strategy!r} is unknown. Choose 'margin' or 'random'.")
    rng = np.random.default_rng(as_count(seed, "seed", 0, 2**63))
    asked = [int(rng.choice(np.flatnonzero(pool.y == sign))) for sign in (-1, 1)]
    with progress("Asking for labels"):
        models = [fit(pool.subset(asked), backend)]
        while len(asked) < labels:
            hidden = np.setdiff1d(np.arange(len(pool.y)), asked)
            if strategy == "random":
                asked.append(int(rng.choice(hidden)))
            else:
                X = pool.X[hidden]
                X = X[:, asked] if isinstance(pool.kernel, Precomputed) else X
                asked.append(int(hidden[abs(models[-1].decision_function(X)).argmin()]))
            models.append(fit(pool.subset(asked), backend))
    return ActiveRun(asked=frozen(np.array(asked)), models=tuple(models))
