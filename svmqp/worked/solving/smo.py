"""The updates of `train.smo_steps`, written out. Its pairs are followed again in Fractions."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

import numpy as np

from svmqp.arrays import as_fractions
from svmqp.exact.scaled import ZERO
from svmqp.language.tree import Iterated, Name, Negative, Quotient, Range, Sum
from svmqp.svm.problem import SVM, as_given
from svmqp.train import smo_steps
from svmqp.worked.numbers.arithmetic import Numerals
from svmqp.worked.numbers.data import matrix_table
from svmqp.worked.numbers.instance import Instance
from svmqp.worked.page.items import Item, aside, say, show
from svmqp.worked.page.trees import TWO, equal, letter, product
from svmqp.worked.symbols.terms import Writer

_MOST_UPDATES = 8
_LONGEST_DENOMINATOR = 10**4  # after that, the updates are shown in decimals


def smo(instance: Instance, write: Numerals, z: np.ndarray | None) -> Iterator[Item]:
    """The first updates from α = 0, each with its pair, its step and its clipping."""
    svm, points, first = instance.problem, instance.stated.points, instance.first_index
    assert isinstance(svm, SVM) and points is not None
    if z is None:  # the dual is unbounded, so the updates would never end
        return
    y, K, alpha = as_fractions(svm.y), points.gram.fractions, np.full(len(svm.y), ZERO)
    C = [np.inf] * len(y) if svm.is_hard else as_fractions(as_given(svm)[1])
    yield from _rule(instance, write, K)
    for number, update in enumerate(islice(smo_steps(svm), _MOST_UPDATES), 1):
        (p, q), t = update.pair, y - K @ (alpha * y)
        rooms = [
            C[i] - alpha[i] if rises else alpha[i] for i, rises in ((p, y[p] > 0), (q, y[q] < 0))
        ]
        curvature = K[p, p] + K[q, q] - 2 * K[p, q]
        is_short = max(value.denominator for value in (*alpha, *t)) < _LONGEST_DENOMINATOR
        short = replace(write, exact=write.exact and is_short)
        pair = [equal(Name(name), write.number(i + first)) for name, i in (("p", p), ("q", q))]
        yield say(
            "With {}, we choose {}.",
            equal(Name("t"), short.vector(t)),
            pair,
            title=f"Update {number}",
        )
        step = min(rooms)
        if curvature <= 0:
            text = "The denominator is 0, so we go to the edge of the box: {}."
            yield say(text, equal(Name("η"), short.number(step)))
        else:
            eta = (t[p] - t[q]) / curvature
            quotient = Quotient(short.number(t[p] - t[q]), short.number(curvature))
            text = "The step is {}, which the box " + ("allows." if eta <= step else "clips to {}.")
            step = min(eta, step)
            yield say(text, equal(Name("η"), quotient, short.number(eta)), short.number(step))
        alpha[[p, q]] += y[[p, q]] * [step, -step]
        value = short.number(alpha.sum() - (alpha * y) @ K @ (alpha * y) / 2)
        yield say(
            "Now {}, and the dual's objective is {}.", equal(Name("α"), short.vector(alpha)), value
        )
    text = "These updates go on, and approach an optimum. One optimum is"
    t, beta = y - K @ (alpha * y), alpha * y
    rising = [t[i] for i in range(len(y)) if beta[i] < max(0, y[i] * C[i])]
    if max(rising) <= min(t[i] for i in range(len(y)) if beta[i] > min(0, y[i] * C[i])):
        is_same = list(alpha) == list(instance.values(z)["alpha"])
        text = "No pair can raise the dual's objective, so $α$ is optimal. "
        text += "With the primal's variables," if is_same else "So is this solution:"
    yield say(text, title="The result")
    yield show(*(write.values(z, span) for span in instance.spans.values()))


def _rule(instance: Instance, write: Numerals, K: np.ndarray) -> Iterator[Item]:
    f = product([letter("α", "j"), letter("y", "j"), letter("K", "i", "j")])
    t = equal(letter("t", "i"), Sum((letter("y", "i"), Negative(Iterated("Σ", (Range("j"),), f)))))
    cross = Negative(product([TWO, letter("K", "p", "q")]))
    eta = Quotient(
        Sum((letter("t", "p"), Negative(letter("t", "q")))),
        Sum((letter("K", "p", "p"), letter("K", "q", "q"), cross)),
    )
    yield say(
        "We start with every multiplier at 0, and change two at a time. Of the points whose {} can "
        "rise, $p$ has the largest {}. Of those where it can fall, $q$ has the smallest. We add "
        "$η$ to {} and subtract it from {}, as far as the bounds on $α$ (the box) allow.",
        *(product([letter("α", "i"), letter("y", "i")]), letter("t", "i")),
        *(product([letter("α", i), letter("y", i)]) for i in "pq"),
        title="SMO",
    )
    yield aside([t, equal(Name("η"), eta)])
    if not instance.stated.has_kernel:
        yield say("Here {}:", equal(letter("K", "i", "j"), Writer(instance.stated).gram("i", "j")))
        yield matrix_table(instance, write, "K", K)
