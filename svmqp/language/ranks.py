"""Which unknowns are vectors: those that the text uses as one, as in ‖w‖, Ax, cᵀx or xᵢ."""

from collections.abc import Iterator, Mapping, Sequence

from svmqp.language.mistakes import two_readings
from svmqp.language.tree import (
    Call,
    Declaration,
    Indexed,
    Iterated,
    Name,
    Node,
    Norm,
    Sum,
    Times,
    Transpose,
    Vector,
    children,
    factors,
    name_of,
    names,
    numeral,
    unsigned_terms,
    walk,
)

OFFSETS = {"b", "ρ"}  # by custom one number, which is added to each entry


def ranks_of(nodes: Sequence[Node], known: Mapping[str, int], scalars: set[str]) -> dict[str, int]:
    """The number of axes of the `known` names and of each unknown that has any.

    The `scalars` stay so unless a product or an index says otherwise.
    """
    ranks, everything = dict(known), [each for node in nodes for each in walk(node)]
    doubtful: list[Node] = []

    def mark(node: Node, spared: set[str]) -> None:
        is_explained = rank(node, ranks) and any(n in ranks and n not in known for n in names(node))
        scaling = [each for each in _factors_of_vectors(node, ranks) if name_of(each) not in known]
        if scaling and not is_explained:
            doubtful.extend(scaling)
            return
        found = [] if is_explained else [n for n in entrywise_names(node, ranks) if n not in known]
        for name in found:
            if name not in spared and not (name in OFFSETS and {*names(node)} - {name, *known}):
                ranks.setdefault(name, 1)

    for node in everything:
        match node:
            case Indexed(Name(name), indices) if not name_of(node):
                ranks.setdefault(name, len(indices))
            case Declaration(Name(name), size) if size not in (None, numeral(0)):
                ranks.setdefault(name, 1)
            case Transpose(Name(name)) if name != "I":
                ranks.setdefault(name, 1)
    gathered = sorted(filter(None, map(_gathered, everything)), key=lambda n: len(names(n)))
    for group in ([], gathered, []):
        for node in group:
            mark(node, scalars)
        for node in everything[::-1]:  # Xw comes before diag(y)(Xw + b)
            if isinstance(node, Times) and node.sign != "∘":
                left, right = rank(node.left, ranks), rank(node.right, ranks)
                if left == 2 or (left and (node.sign or _is_row(node.left))):
                    mark(node.right, set())
                elif right and (node.sign or isinstance(node.right, Indexed)):  # w·c, and w xᵢ
                    last = node.left.right if isinstance(node.left, Times) else node.left
                    mark(last if isinstance(last, Name) else numeral(0), scalars)
    for each in doubtful:
        if (t := name_of(each)) not in {*ranks, *scalars}:
            raise two_readings(f"{t} in R", f"{t} in R^n, entry by entry", each.at)
    return ranks


def declared_scalars(nodes: Sequence[Node]) -> set[str]:
    """The names that are declared as in t ∈ ℝ."""
    declared = (each for node in nodes for each in walk(node) if isinstance(each, Declaration))
    return {d.name.text for d in declared if isinstance(d.name, Name) and d.size == numeral(0)}


def rank(node: Node, ranks: Mapping[str, int]) -> int:
    """0 for a scalar, 1 for a vector and 2 for a matrix, by what is known so far."""
    match node:
        case Name(name):
            return ranks.get(name, 0)
        case Indexed(base, indices):
            return max(rank(base, ranks) - len(indices), 0)
        case Transpose(inside):
            return max(rank(inside, ranks), 1)
        case Vector(entries):
            return 2 if isinstance(entries[0], Vector) else 1
        case Call("diag", arguments):
            return 1 if rank(arguments[0], ranks) == 2 else 2
        case Times(left, right, sign):
            both = sorted([rank(left, ranks), rank(right, ranks)])
            if both == [1, 1] and (sign == "·" or _is_row(left)):
                return 0
            return both[0] or both[1]
    return 0 if _gathered(node) else max((rank(n, ranks) for n in children(node)), default=0)


def entrywise_names(node: Node, ranks: Mapping[str, int]) -> Iterator[str]:
    """The names that give the node its length, if they are vectors."""
    if isinstance(node, Name):
        yield from names(node)
    elif isinstance(node, Times) and _is_contraction(node, ranks):
        return
    elif isinstance(node, Iterated) and node.ranges:
        indices = {each.index for each in node.ranges}
        yield from (name for name in entrywise_names(node.body, ranks) if name not in indices)
    elif not (_gathered(node) or isinstance(node, Indexed | Transpose | Vector)):
        for child in children(node):
            yield from entrywise_names(child, ranks)


def _factors_of_vectors(node: Node, ranks: Mapping[str, int]) -> Iterator[Node]:
    """The t of a + t b. One t for all entries makes as much sense as one for each."""
    sums = (each for each in walk(node) if isinstance(each, Sum))
    for term in (term for each in sums for term in unsigned_terms(each)):
        if isinstance(term, Times) and not term.sign and rank(term, ranks) == 1:
            for factor in (each for each in factors(term) if not rank(each, ranks)):
                own = {*entrywise_names(factor, ranks)}
                yield from (each for each in walk(factor) if name_of(each) in own)


def _is_contraction(node: Times, ranks: Mapping[str, int]) -> bool:
    """Whether the product adds up entries, as Ax, cᵀx and w·w do."""
    left, right = rank(node.left, ranks), rank(node.right, ranks)
    last = node.left.right if isinstance(node.left, Times) else node.left
    is_inner = node.sign == "·" and bool(left or right or last == node.right)
    return left == 2 or is_inner or _is_row(node.left)


def _gathered(node: Node) -> Node | None:
    """What a norm, a Σ or a max makes one number of."""
    match node:
        case Norm(inside) | Iterated(_, (), inside) | Call("max" | "min", (inside,)):
            return inside
    return None


def _is_row(node: Node) -> bool:
    """Whether a product has a transpose in it, as ½xᵀQ has."""
    if isinstance(node, Times):
        return _is_row(node.left) or _is_row(node.right)
    return isinstance(node, Transpose)
