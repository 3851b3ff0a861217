"""What is compared with what. Each solver of these rows runs in a process of its own."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from importlib.util import find_spec

from benchmarks import contenders as run
from benchmarks import table
from benchmarks import workloads as load
from benchmarks.contenders import Answer
from benchmarks.measure import measure, measure_imports
from benchmarks.workloads import Work


@dataclass(frozen=True)
class Peer:
    name: str
    solve: Callable[[Work], Answer]
    package: str = "svmqp"  # one that svmqp does not bring, if it needs any


@dataclass(frozen=True)
class Row:
    title: str
    work: Callable[[], Work]
    solve: Callable[[Work], Answer]
    peers: tuple[Peer, ...] = ()

    def __call__(self) -> Iterator[str]:
        peers = [peer for peer in self.peers if find_spec(peer.package)]
        ours, *theirs = measure(self.work, self.solve, *(peer.solve for peer in peers))
        yield table.measured_line(self.title, "svmqp", ours)
        for peer, result in zip(peers, theirs, strict=True):
            yield table.measured_line("", peer.name, result, ours)
        for peer in self.peers:
            if peer not in peers:
                yield table.line("", f"{peer.name} is not installed")


IPM, SMO = partial(run.ours, backend="ipm"), partial(run.ours, backend="smo")
CLARABEL = partial(run.ours, backend="clarabel")
SKLEARN = Peer("scikit-learn SVC", run.sklearn_svc)
INTELEX = Peer("intelex SVC", run.intelex_svc, "sklearnex")


def _svmguide1(scaled: bool, C: float, gamma: float, published: float) -> Row:
    return Row(
        f"svmguide1 {'scaled' if scaled else 'raw'}, C = {C}, γ = {gamma}, published {published}%",
        partial(load.svmguide1, scaled, C, gamma),
        run.our_svc,
        (SKLEARN, Peer("the same, tol = 1e-8", partial(run.sklearn_svc, tol=1e-8)), INTELEX),
    )


def _imports() -> Iterator[str]:
    statements = "import svmqp", "import scipy.linalg, scipy.sparse"
    ours, theirs = measure_imports(*statements)
    yield table.measured_line(f"`{statements[0]}`", "svmqp", ours)
    yield table.measured_line("", f"`{statements[1]}`", theirs, ours)


LINES = {
    "linear": Row(
        "linear, 20,000 × 30, ipm",
        partial(load.linear, 20_000),
        IPM,
        (Peer("cvxpy + Clarabel", run.cvxpy_primal), Peer("LinearSVC", run.linear_svc)),
    ),
    "linear-200k": Row("linear, 200,000 × 30, ipm", partial(load.linear, 200_000), IPM),
    "linear-1m": Row("linear, 1,000,000 × 30, ipm", partial(load.linear, 10**6), IPM),
    "working-set": Row(
        "moons, 1,500, working set",
        partial(load.moons, 1500, 1),
        partial(CLARABEL, working_set=True),
        (Peer("cvxpy + Clarabel", run.cvxpy_dual), INTELEX),
    ),
    "moons-100": Row("moons, 100, smo", partial(load.moons, 100, 1), SMO, (SKLEARN,)),
    "drag": Row("moons, 200, smo", partial(load.moons, 200, 1), SMO, (SKLEARN, INTELEX)),
    "moons-500": Row("moons, 500, smo", partial(load.moons, 500, 1), SMO, (SKLEARN,)),
    "mnist-10k": Row(
        "MNIST, 10,000, odd against even", load.mnist_parity, run.our_svc, (SKLEARN, INTELEX)
    ),
    "a9a": Row("a9a", load.a9a, run.our_svc, (INTELEX, SKLEARN)),
    "usps": Row("USPS, ten classes", load.usps, run.our_svc, (SKLEARN, INTELEX)),
    "mnist": Row("all of MNIST, ten classes", load.mnist, run.our_svc, (INTELEX,)),
    "primal": Row(
        "moons, 500, linear primal on Clarabel",
        partial(load.moons, 500, None),
        CLARABEL,
        (Peer("plain cvxpy", run.cvxpy_primal),),
    ),
    "dual": Row(
        "moons, 500, RBF dual on Clarabel",
        partial(load.moons, 500, 1),
        CLARABEL,
        (Peer("plain cvxpy", run.cvxpy_dual), INTELEX),
    ),
    "svmguide1-raw": _svmguide1(False, 1, 0.25, 66.925),
    "svmguide1-scaled": _svmguide1(True, 1, 0.25, 96.15),
    "svmguide1-tuned": _svmguide1(True, 2, 2, 96.875),
    "import": _imports,
}
