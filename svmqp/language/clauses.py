"""Clauses put together: "x, y ≥ 0" is two constraints, and "for all i" joins those before it."""

from dataclasses import replace
from typing import Any

from svmqp.language.building import Labelled
from svmqp.language.indices import free_indices, with_ranges
from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.printing import to_text
from svmqp.language.tree import (
    Branch,
    Call,
    Comparison,
    Declaration,
    Either,
    Indexed,
    Name,
    Node,
    Number,
    Piecewise,
    Range,
    Times,
    Vector,
    names,
)

# A clause, and the separator before it: "," ";" "or", "where" or "st".
Clause = tuple[str, Node]


def line(parts: list[Any]) -> tuple[Node, ...]:
    """What a line states."""
    found = joined(parts)
    head = found[0][1]
    is_function = not isinstance(head, Comparison) or isinstance(head.sides[0], Call)
    if is_function and len(found) > 1 and found[1][0] in ("with", "where", "st"):
        found[:2] = [("", Branch(head, (found[1][1],), at=head.at))]  # type: ignore[arg-type]
    stated: list[Node] = []
    for position, (separator, node) in enumerate(found):
        if isinstance(node, Branch):
            stated.append(_piecewise([each for _, each in found[position:]]))
            break
        if separator == "or":
            before = stated.pop()
            options = before.options if isinstance(before, Either) else (before,)
            node = Either((*options, node), at=before.at)
        stated.append(node)
    return tuple(map(with_ranges, stated))


def joined(parts: list[Any]) -> list[Clause]:
    """The clauses, with each list of names spread out and each "for all" in its place."""
    separators = ["", *(token.text for token in parts[1::2])]
    return _quantified(_distributed(list(zip(separators, parts[::2], strict=True))))


def require_clear_list(entries: tuple[Node, ...]) -> None:
    """Below a min, the bound in "x, y ≥ 0" may be that of y alone. That of a slack ξ is."""
    spread = _distributed([(",", each) for each in entries])
    listed = {"ξ", *(name for each in entries if _is_variable(each) for name in names(each))}
    for k, (typed, (_, row)) in enumerate(zip(entries, spread, strict=True)):
        is_bound = isinstance(row, Comparison) and row != typed
        if is_bound and not (entries[k + 1 :] and {*names(entries[-1])} <= listed):
            both, alone = f"{to_text(row)} too", f"{to_text(typed)} without a bound"
            raise two_readings(f"{both}, written as a constraint", alone, typed.at)


def _is_variable(node: Node) -> bool:
    return isinstance(node, Name | Indexed)


def _distributed(found: list[Clause]) -> list[Clause]:
    """x, y ≥ 0 as x ≥ 0 and y ≥ 0, and likewise 0 ≤ x, y and x, y ∈ ℝ."""
    labels = {k: node for k, (_, node) in enumerate(found) if isinstance(node, Labelled)}
    found = [(each[0], labels[k].inside) if k in labels else each for k, each in enumerate(found)]
    lists: dict[int, list[tuple[int, Node]]] = {}  # under its first place, each place and name
    for k in range(len(found) - 2, -1, -1):
        (before, node), (separator, after) = found[k], found[k + 1]
        if separator in (",", "and") and _is_variable(node):
            if isinstance(after, Declaration):
                found[k] = before, replace(after, name=node, at=node.at)
            elif isinstance(after, Comparison):
                place = 1 if len(after.sides) == 3 and not _is_variable(after.sides[0]) else 0
                if _is_variable(after.sides[place]):
                    sides = (*after.sides[:place], node, *after.sides[place + 1 :])
                    found[k] = before, replace(after, sides=sides, at=node.at)
                    lists[k] = [(k, node), *lists.pop(k + 1, [(k + 1, after.sides[place])])]
    for k, labelled in labels.items():
        if _is_variable(found[k][1]):
            raise TextError(f"A constraint must follow the label {labelled.label}.", labelled.at)
    for first, members in lists.items():
        for number, (k, name) in enumerate(members, 1):
            separator, row = found[k]
            assert isinstance(row, Comparison)
            if label := labels[first].label if first in labels else row.label:
                own = f"{number}" if len(label) == 1 else f" {next(iter(names(name)), number)}"
                found[k] = separator, replace(row, label=label + own)
    for k in range(1, len(found)):
        (_, bound), (separator, node) = found[k - 1], found[k]
        if separator != "," or not isinstance(bound, Comparison) or len(bound.sides) != 2:
            continue
        low, last = bound.sides
        match last, node:  # x + y ≤ 4 x, y ≥ 0
            case Times(Number() as end, name, "", True), Comparison((other, Number())) if (
                _is_variable(name) and _is_variable(other) and other != name
            ):
                raise two_readings(to_text(last), f"a comma after {to_text(end)}", name.at)
        if names(low) or not _is_variable(last) or bound.signs == ("=",):
            continue
        if _is_variable(node):
            found[k] = separator, replace(bound, sides=(low, node), label=None, at=node.at)
        elif isinstance(node, Comparison) and node.signs == bound.signs:
            other = node.sides[0]
            if _is_variable(other) and other != last:
                both = (
                    to_text(Comparison((low, each, node.sides[1]), node.signs * 2))
                    for each in (last, other)
                )
                apart = f"{to_text(bound)}; {to_text(node)}"
                raise two_readings("; ".join(both), apart, bound.at)
    return found


def _quantified(found: list[Clause]) -> list[Clause]:
    """Each "for all i" goes to the comparisons of its line that use i, or else to the last one."""
    kept: list[Clause] = []
    lines, ranges, number = [], [], 0
    for separator, node in found:
        number += separator not in (",", "and")
        if isinstance(node, Vector) and isinstance(node.entries[0], Range):
            ranges += [(number, len(kept), each) for each in node.entries]
        else:
            kept.append((separator, node))
            lines.append(number)
    for number, position, each in ranges:
        assert isinstance(each, Range)
        users = [
            k
            for k, (_, node) in enumerate(kept)
            if isinstance(node, Comparison | Branch) and _takes(node, each.index)
        ]
        before = [k for k in users if k < position]
        chosen = [k for k in before if lines[k] == number] or [
            k for k in users if lines[k] == number
        ]
        if not (chosen or before) and each.first is not None:
            raise TextError(f"No constraint here has the index {each.index}.", each.at)
        for k in chosen or before:
            separator, node = kept[k]
            kept[k] = separator, _with_range(node, each)
    if not kept:
        raise TextError('"for all" needs a comparison, as in x_i >= 0 for all i.', 0)
    return kept


def _takes(node: Comparison | Branch, index: str) -> bool:
    """In "g = 0 if λᵢ ≥ 0", i belongs to the condition, because the value does not have it."""
    is_in_value = isinstance(node, Branch) and index in free_indices(node.value)
    return index in free_indices(node) and not is_in_value


def _with_range(node: Node, values: Range) -> Node:
    if isinstance(node, Branch):
        return replace(node, conditions=tuple(_with_range(c, values) for c in node.conditions))  # type: ignore[misc]
    return replace(node, ranges=(*node.ranges, values)) if isinstance(node, Comparison) else node


def _piecewise(nodes: list[Node]) -> Node:
    """ "g = a if p, q; b otherwise" as one comparison, whose last side has the branches."""
    branches: list[Branch] = []
    for node in nodes:
        if isinstance(node, Branch):
            value = node.value.sides[-1] if isinstance(node.value, Comparison) else node.value
            branches.append(replace(node, value=value))
        else:
            branches[-1] = replace(branches[-1], conditions=(*branches[-1].conditions, node))  # type: ignore[arg-type]
    for position, branch in enumerate(branches):
        conditions = [node for _, node in _distributed([(",", c) for c in branch.conditions])]
        for node in conditions:
            if not isinstance(node, Comparison):
                raise TextError("This is not a condition. Compare it by <=, >= or =.", node.at)
        branches[position] = replace(branch, conditions=tuple(conditions))  # type: ignore[arg-type]
    whole, head = Piecewise(tuple(branches), at=nodes[0].at), nodes[0].value  # type: ignore[attr-defined]
    return replace(head, sides=(*head.sides[:-1], whole)) if isinstance(head, Comparison) else whole
