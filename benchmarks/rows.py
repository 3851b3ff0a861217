"""What is compared with what, and the target of each comparison."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from benchmarks import contenders as run
from benchmarks import workloads as load
from benchmarks.contenders import Answer
from benchmarks.workloads import Work


@dataclass(frozen=True)
class Peer:
    """`speedup` is the target for its time over ours. `work` is its own, if not the row's."""

    name: str
    solve: Callable[[Work], Answer]
    speedup: float | None = None
    work: Callable[[], Work] | None = None


@dataclass(frozen=True)
class Row:
    """The last three are our targets. `errors` is the range of test errors, ends included."""

    title: str
    work: Callable[[], Work]
    solve: Callable[[Work], Answer]
    peers: tuple[Peer, ...] = ()
    seconds: float | None = None
    gigabytes: float | None = None
    errors: tuple[int, int] | None = None


IPM, SMO = partial(run.ours, backend="ipm"), partial(run.ours, backend="smo")
CLARABEL = partial(run.ours, backend="clarabel")
SKLEARN = partial(Peer, "scikit-learn SVC", run.sklearn_svc)
INTELEX = partial(Peer, "intelex SVC", run.intelex_svc)


def _svmguide1(scaled: bool, C: float, gamma: float, published: float) -> Row:
    errors = round(4000 * (1 - published / 100))
    return Row(
        f"svmguide1 {'scaled' if scaled else 'raw'}, C = {C}, γ = {gamma}, published {published}%",
        partial(load.svmguide1, scaled, C, gamma),
        run.our_svc,
        (SKLEARN(), Peer("the same, tol = 1e-8", partial(run.sklearn_svc, tol=1e-8)), INTELEX()),
        errors=(errors, errors),
    )


ROWS = {
    "linear": Row(
        "linear, 20,000 × 30, ipm",
        partial(load.linear, 20_000),
        IPM,
        (Peer("cvxpy + Clarabel", run.cvxpy_primal, 20), Peer("LinearSVC", run.linear_svc, 5)),
    ),
    "linear-200k": Row(
        "linear, 200,000 × 30, ipm",
        partial(load.linear, 200_000),
        IPM,
        (Peer("ourselves at 20,000", IPM, 1 / 20, partial(load.linear, 20_000)),),
    ),
    "linear-1m": Row("linear, 1,000,000 × 30, ipm", partial(load.linear, 10**6), IPM, gigabytes=2),
    "working-set": Row(
        "moons, 1,500, working set",
        partial(load.moons, 1500, 1),
        partial(CLARABEL, working_set=True),
        (Peer("cvxpy + Clarabel", run.cvxpy_dual, 10), INTELEX()),
    ),
    "drag": Row(
        "moons, 200, smo", partial(load.moons, 200, 1), SMO, (SKLEARN(), INTELEX()), seconds=0.010
    ),
    "mnist-10k": Row(
        "MNIST, 10,000, odd against even", load.mnist_parity, run.our_svc, (SKLEARN(3), INTELEX())
    ),
    "a9a": Row("a9a", load.a9a, run.our_svc, (SKLEARN(4), INTELEX()), gigabytes=3),
    "usps": Row(
        "USPS, ten classes", load.usps, run.our_svc, (SKLEARN(1), INTELEX()), errors=(93, 95)
    ),
    "mnist": Row(
        "all of MNIST, ten classes",
        load.mnist,
        run.our_svc,
        (INTELEX(1 / 2),),
        gigabytes=6,
        errors=(144, 150),
    ),
    "primal": Row(
        "moons, 500, linear primal on Clarabel",
        partial(load.moons, 500, None),
        CLARABEL,
        (Peer("plain cvxpy", run.cvxpy_primal, 1 / 1.5),),
    ),
    "dual": Row(
        "moons, 500, RBF dual on Clarabel",
        partial(load.moons, 500, 1),
        CLARABEL,
        (Peer("plain cvxpy", run.cvxpy_dual, 1 / 1.5), INTELEX()),
    ),
    "svmguide1-raw": _svmguide1(False, 1, 0.25, 66.925),
    "svmguide1-scaled": _svmguide1(True, 1, 0.25, 96.15),
    "svmguide1-tuned": _svmguide1(True, 2, 2, 96.875),
}
