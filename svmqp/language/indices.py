"""Which Σ each index belongs to, where the text leaves that to the reader, as in Σαᵢyᵢ."""

from collections.abc import Iterator
from dataclasses import replace

from svmqp.language.mistakes import two_readings
from svmqp.language.tree import (
    AnyNode,
    Branch,
    Comparison,
    Indexed,
    Iterated,
    Name,
    Node,
    Program,
    Range,
    children,
    name_of,
    walk,
    with_children,
)

# In x_n these stand for the length of x, unless a Σ or a "for" names them.
LENGTHS = frozenset("mnN")


def free_indices(node: Node) -> list[str]:
    """The indices in a node that no Σ or "for all" inside it takes."""

    def found(node: Node) -> Iterator[str]:
        if isinstance(node, Iterated | Comparison):
            taken = {each.index for each in node.ranges}
            if node.ranges or isinstance(node, Comparison):
                yield from (i for child in children(node) for i in found(child) if i not in taken)
        elif isinstance(node, Indexed):
            yield from found(node.base)
            yield from (n.text for i in node.indices for n in walk(i) if isinstance(n, Name))
        else:
            for child in children(node):
                yield from found(child)

    return list(dict.fromkeys(found(node)))


def with_ranges(node: AnyNode, fixed: frozenset[str] = LENGTHS) -> AnyNode:
    """The node with every index named: by its Σ, or else by the comparison that it stands in.

    The `fixed` letters have a value already.
    """
    if not any(isinstance(each, Indexed) and not name_of(each) for each in walk(node)):
        return node
    if isinstance(node, Comparison):
        new = [i for i in free_indices(_without_conditions(node)) if i not in fixed]
        node = replace(node, ranges=node.ranges + tuple(Range(i, at=node.at) for i in new))
    elif isinstance(node, Iterated) and not node.ranges:
        if isinstance(node.body, Iterated) and not node.body.ranges:  # ΣΣ
            return with_ranges(node.body, fixed)  # type: ignore[return-value]
        inside = free_indices(node.body)
        new = [i for i in inside if i not in fixed] or inside
        node = replace(node, ranges=tuple(Range(i, at=node.at) for i in new))
    if isinstance(node, Comparison | Iterated):
        fixed |= {each.index for each in node.ranges}
    return with_children(node, lambda child: with_ranges(child, fixed))


def with_all_ranges(whole: Program, given: set[str]) -> Program:
    """The same for a problem. Its n is an index in each row, if it is one anywhere."""
    ranged = with_ranges(whole, LENGTHS | given)
    nodes = [*walk(ranged)]
    named = {node.index for node in nodes if isinstance(node, Range)}
    if named & LENGTHS:
        return with_ranges(whole, LENGTHS - named | given)
    is_last = named or any(isinstance(n, Indexed) and name_of(n) for n in nodes)
    for row in () if is_last else ranged.constraints:
        if loose := {*free_indices(row)} - given:
            n = min(loose)
            raise two_readings(
                f'each entry, with "for all {n}"', "the last entry, by its number", row.at
            )
    return ranged


def _without_conditions(node: Node) -> Node:
    """An index that occurs only after "if" belongs to that condition."""
    return node.value if isinstance(node, Branch) else with_children(node, _without_conditions)


def uses(node: Node, index: str) -> Iterator[tuple[Indexed, int]]:
    """Each indexed name in which this index is free, with the axis that it runs along."""
    if isinstance(node, Indexed):
        for axis, each in enumerate(node.indices):
            if Name(index) in walk(each):
                yield node, axis
    if not (isinstance(node, Iterated) and any(each.index == index for each in node.ranges)):
        for child in children(node):
            yield from uses(child, index)
