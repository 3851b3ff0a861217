"""The size of each unknown, from the data that it is added to, multiplied by or indexed with.

Each axis of each name starts as a `Length` of its own. Two that must be equal are joined, so that
w gets the number of columns of X from Xw. Joining two different sizes is a mistake in the text.
"""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import Any, NamedTuple

from svmqp.language import tree
from svmqp.language.algebra import misfit
from svmqp.language.evaluation import evaluate
from svmqp.language.mistakes import TextError, two_readings
from svmqp.language.ranks import OFFSETS, declared_scalars, entrywise_names, ranks_of
from svmqp.language.tree import Indexed, Name, Node, children, name_of, names, walk

MAX_LENGTH = 1_000_000


class Length:
    """The length of one axis. Without a `size`, it is the largest index that is `used`."""

    def __init__(self, size: int | None = None) -> None:
        self.size, self.used, self._same = size, 0, self

    @property
    def root(self) -> "Length":
        """The one that stands for all that were joined with it."""
        while self._same is not self._same._same:
            self._same = self._same._same
        return self._same

    @property
    def value(self) -> int:
        """The length, or 0 if nothing tells it."""
        return self.root.size or self.root.used

    def join(self, other: "Length") -> bool:
        """Make the two one. It is False, and nothing changes, if their sizes differ."""
        first, second = self.root, other.root
        if first.size and second.size and first.size != second.size:
            return False
        first.size, first.used = first.size or second.size, max(first.used, second.used)
        second._same = first
        return True


class Shape(NamedTuple):
    """The axes of a value. A transposed vector `is_row`."""

    axes: tuple[Length, ...] = ()
    is_row: bool = False

    @property
    def sizes(self) -> tuple[int, ...]:
        """As NumPy gives a shape."""
        return tuple(axis.value for axis in self.axes)


def shapes_of(
    nodes: Sequence[Node], known: Mapping[str, tuple[int, ...]]
) -> dict[str, tuple[int, ...]]:
    """The shape of each name that is not `known`. A length that nothing tells is 0.

    >>> from svmqp.language.reading import read_line
    >>> shapes_of(read_line("y_i (w·x_i + b) >= 1 - xi_i"), {"X": (4, 2), "y": (4,)})
    {'w': (2,), 'b': (), 'ξ': (4,)}
    """
    found = Inference(nodes, known).unknowns
    return {name: Shape(axes).sizes for name, axes in found.items()}


class Inference:
    """The `axes` of every name, and of the `unknowns` among them.

    `numbers` are the values of the known scalars, which may be limits. With an `objective`, a name
    that could be a number or a vector is refused.
    """

    def __init__(
        self,
        nodes: Sequence[Node],
        known: Mapping[str, tuple[int, ...]],
        numbers: Mapping[str, Any] | None = None,
        objective: Node | None = None,
    ) -> None:
        everything = [each for node in nodes for each in walk(node)]
        self.axes = {name: tuple(map(Length, shape)) for name, shape in known.items()}
        self.rows = _rows_of_matrices(everything, known)
        self.axes |= {row: self.axes[matrix] for row, matrix in self.rows.items()}
        self.has_identity = "I" not in known and any(len(s) == 2 for s in known.values())
        ranks = {name: len(axes) for name, axes in self.axes.items()}
        ranks |= {"I": 2} if self.has_identity else {}
        self.declared = declared_scalars(nodes)
        self.scalars = self.declared | {*(entrywise_names(objective, ranks) if objective else ())}
        self.ranks = ranks_of(nodes, ranks, self.scalars)
        self.numbers, self.is_strict = dict(numbers or {}), objective is not None
        self.unknowns: dict[str, tuple[Length, ...]] = {}
        self.indices: dict[str, tuple[Length, int | None]] = {}  # its axis, and its last value
        for node in nodes:
            self.shape(node)

    def shape(self, node: Node) -> Shape:
        """The shape of a node. Whatever must be equal in it is joined."""
        match node:
            case Name():
                return self._name(node)
            case Indexed():
                return self._indexed(node)
            case tree.Times():
                return self._product(node)
            case tree.Transpose(inside):
                axes, is_row = self.shape(inside)
                if not axes and isinstance(inside, tree.Number):
                    axes = (Length(),)
                return Shape(axes[::-1], len(axes) == 1 and not is_row)
            case tree.Iterated() | tree.Comparison():
                return self._over_ranges(node)
            case tree.Norm(inside) | tree.Call("max" | "min", (inside,)):
                self.shape(inside)
                return Shape()
            case tree.Vector(entries):
                parts = [self.shape(entry) for entry in entries]
                if isinstance(entries[0], tree.Vector):
                    return Shape((Length(len(parts)), *parts[0].axes))
                return Shape((Length(sum((*part.sizes, 1)[0] for part in parts)),))
            case tree.Call("diag", arguments):
                axes = self.shape(tree.Vector(arguments) if arguments[1:] else arguments[0]).axes
                return Shape(axes[:1] if len(axes) == 2 else (axes or (Length(1),)) * 2)
            case tree.Call(function, arguments) if len(function) == 1:
                parts = [self.shape(each) for each in arguments]
                return parts[0] if function in "φΦ" else Shape()
            case tree.Declaration(name, size):
                axes = self.shape(name).axes if size or name_of(name) in self.axes else ()
                length = self._number(size) if size else None
                if axes and length and not axes[0].join(Length(length)):
                    raise TextError(f"The data gives this the length {axes[0].value}.", node.at)
                return Shape()
        return self._alike(list(children(node)), "adds", node)

    def _name(self, node: Name) -> Shape:
        name = node.text
        if name in self.indices or not names(node):
            return Shape()
        if name == "I" and self.has_identity:
            return Shape((Length(),) * 2)
        if name not in self.axes:
            self.axes[name] = tuple(Length() for _ in range(self.ranks.get(name, 0)))
            self.unknowns[name] = self.axes[name]
        return Shape(self.axes[name])

    def _indexed(self, node: Indexed) -> Shape:
        flat, stem = name_of(node), name_of(node.base)
        if flat and (flat in self.axes or stem not in self.ranks or flat == f"{stem}0"):
            return self._name(Name(flat))  # x₁ is a number of its own
        axes = self.shape(node.base).axes
        if flat and not axes:
            return self._name(Name(flat))
        for axis, index in zip(axes, node.indices, strict=False):
            lasts = {n: self.indices[n][1] for n in names(index) if n in self.indices}
            if isinstance(index, Name) and index.text in lasts:
                own, last = self.indices[index.text]
                is_whole = last is None or last == axis.root.size
                if is_whole and not own.join(axis):
                    raise TextError(
                        f"{index.text} indexes vectors of the lengths {own.value} and "
                        f"{axis.value}. Give them one length, or give the range.",
                        node.at,
                    )
            if None not in lasts.values() and (largest := self._number(index, lasts)):
                axis.root.used = max(axis.root.used, largest)
        if flat and len(axes) == 2 and len(node.indices) == 1 and int(flat[len(stem or "") :]) > 10:
            return Shape()  # Q12
        return Shape(axes[len(node.indices) :])

    def _number(self, node: Node, more: Mapping[str, Any] | None = None) -> int | None:
        values = self.numbers | dict(more or {})
        if not {*names(node)} <= values.keys():
            return None
        value = evaluate(node, values)
        if not isinstance(value, Fraction | float) or value % 1 != 0 or value > MAX_LENGTH:
            raise TextError(f"This must be a whole number up to {MAX_LENGTH:,}.", node.at)
        return int(value)

    def _over_ranges(self, node: tree.Iterated | tree.Comparison) -> Shape:
        before = self.indices
        for each in node.ranges:
            last = self._number(each.last) if each.last else None
            self.indices = self.indices | {each.index: (Length(), last)}
        if isinstance(node, tree.Comparison):
            shape = self._alike(node.sides, "compares", node)
        else:
            shape = self.shape(node.body)
        self.indices = before
        return shape if node.ranges else Shape(shape.axes[1:])

    def _alike(self, parts: Sequence[Node], verb: str, whole: Node) -> Shape:
        """The shape of what goes entry by entry. A scalar goes with anything."""
        shapes = [self.shape(part) for part in parts]
        first = next((shape for shape in shapes if shape.axes), Shape())
        for part, shape in zip(parts, shapes, strict=True):
            if shape.axes:
                self._join(first.axes, shape.axes, verb, first, shape, whole)
            elif first.axes and self.is_strict and isinstance(whole, tree.Sum | tree.Comparison):
                for name in entrywise_names(part, self.ranks):
                    if self.unknowns.get(name) == () and name not in self.scalars | OFFSETS:
                        size = first.sizes[0] or "n"
                        raise two_readings(f"{name} in R", f"{name} in R^{size}", part.at)
        return first

    def _join(self, one: Any, other: Any, verb: str, left: Shape, right: Shape, at: Node) -> None:
        if len(one) != len(other) or not all(map(Length.join, one, other)):
            raise TextError(misfit(verb, left.sizes, right.sizes).reason, at.at)

    def _product(self, node: tree.Times) -> Shape:
        left, right = self.shape(node.left), self.shape(node.right)
        if not (left.axes and right.axes):
            self._require_no_normal(node, left if left.axes else right)
            return left if left.axes else right
        are_vectors = len(left.axes) == len(right.axes) == 1
        if are_vectors and right.is_row and not (left.is_row or node.sign):
            return Shape(left.axes + right.axes)
        is_inner = node.sign == "·" or left.is_row or has_point(node)
        if node.sign == "∘" or (are_vectors and not is_inner):
            self._join(left.axes, right.axes, "multiplies", left, right, node)
            return left
        self._join(left.axes[-1:], right.axes[:1], "multiplies", left, right, node)
        return Shape(left.axes[:-1] + right.axes[1:], len(left.axes) < len(right.axes))

    def _require_no_normal(self, node: tree.Times, shape: Shape) -> None:
        """In w·xᵢ, w is meant as a vector, even if the objective has w² for ‖w‖²."""
        pair = {type(each): each for each in (tree.factors(node.left)[-1], node.right)}
        if self.is_strict and pair.keys() == {Name, Indexed} and shape.sizes > (1,):
            name, point = name_of(pair[Name]) or "", names(pair[Indexed])[0]
            is_row = len(self.axes.get(point, ())) == 2
            if self.unknowns.get(name) == () and is_row and name not in self.declared:
                vector = f"{name} in R^{shape.sizes[0]}, whose square is ||{name}||^2"
                raise two_readings(vector, f"{name} in R", pair[Name].at)


def has_point(node: tree.Times) -> bool:
    """Whether a row such as xᵢ is beside the sign. Then w xᵢ is an inner product."""
    last = node.left.right if isinstance(node.left, tree.Times) else node.left
    return any(isinstance(each, Indexed) for each in (last, node.right))


def _rows_of_matrices(nodes: list[Node], known: Mapping[str, tuple[int, ...]]) -> dict[str, str]:
    """x for X, where xᵢ occurs and x alone does not."""
    indexed = [node for node in nodes if isinstance(node, Indexed)]
    bases = {id(node.base) for node in indexed}
    alone = {node.text for node in nodes if isinstance(node, Name) and id(node) not in bases}
    stems = {name_of(node.base) or "" for node in indexed if not name_of(node)}
    return {s: s.upper() for s in stems - alone - known.keys() if known.get(s.upper())}
