"""Whether a wrong part follows correctly from the student's own earlier mistake."""

from collections.abc import Collection, Iterable

import numpy as np

from svmqp.grading.key import AnswerKey
from svmqp.grading.quantities import Values
from svmqp.grading.sets import SETS
from svmqp.homework.marking.rules import FollowingRule, rules
from svmqp.tolerances import NEGLIGIBLE


def followers(
    key: AnswerKey, given: Values, wrong: Collection[str], decimals: int
) -> dict[str, str]:
    """For each wrong part that follows, the wrong part that it follows from.

    Two parts that agree with each other hold one mistake, so only one of them follows.
    """
    given = {name: values for name, values in given.items() if np.all(abs(values) < 1e50)}
    found: dict[str, str] = {}
    if sum(name in given for name in wrong) < 2:
        return found
    for rule in rules(key, given):
        name = rule.part
        if name not in wrong or name in found or not {name, *rule.sources} <= given.keys():
            continue
        slips = [s for s in rule.sources if s in wrong and not _is_trivial(s, given)]
        if all(len(given[s]) == 1 for s in rule.sources) and rule.sources[1:]:
            # Variables that are asked one by one are as trivial as the vector that they make up.
            together = {"": np.concatenate([given[s] for s in rule.sources])}
            slips = [] if _is_trivial("", together) else slips
        if (
            slips
            and not any(found.get(source) == name for source in rule.sources)
            and not any(s in wrong and len(given[s]) > 1 and s not in slips for s in rule.sources)
            and given[name].any()
            and not (name in SETS and _is_trivial(name, given))
            and _agrees(rule, given, decimals)
        ):
            found[name] = slips[0]
    return found


def _is_trivial(name: str, given: Values) -> bool:
    """Whether a part can be written down without a look at the problem."""
    values = given[name]
    # A classifier has support vectors in both classes.
    is_lone = name == "alpha" and "alpha_star" not in given and np.count_nonzero(values) == 1
    is_level = len(values) > 1 and np.ptp(values) == 0 and (len(values) > 2 or values[0] == 1)
    return bool(is_lone or is_level or not values.any())


def _agrees(rule: FollowingRule, given: Values, decimals: int) -> bool:
    def results(sources: Iterable[np.ndarray]) -> np.ndarray:
        return np.reshape(rule.results(*sources), (-1, len(given[rule.part]))).astype(float)

    sources, unit = [given[name] for name in rule.sources], 10.0**-decimals
    with np.errstate(all="ignore"):
        expected = results(sources)
        room = np.full(expected.shape, unit * (1 - NEGLIGIBLE))
        # The student may have gone on with more digits than they wrote down.
        for i, values in enumerate(sources if rule.part not in SETS else []):
            for j in np.flatnonzero(values.round(decimals - 1) != values)[:100]:
                nudged = values + unit / 2 * (np.arange(len(values)) == j)
                moved = results([*sources[:i], nudged, *sources[i + 1 :]])
                room += abs(moved - expected) if moved.shape == expected.shape else 0
        return bool((abs(expected - given[rule.part]) <= room).all(axis=1).any())
