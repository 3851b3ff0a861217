"""The clauses of a problem, sorted into its objective, constraints, declarations and data."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from svmqp.display.letters import symbol_of
from svmqp.language import tree
from svmqp.language.building import Goal
from svmqp.language.clauses import joined, require_clear_list
from svmqp.language.indices import free_indices, with_all_ranges
from svmqp.language.mistakes import STRICT, TextError, two_readings
from svmqp.language.printing import to_text
from svmqp.language.tree import (
    Call,
    Comparison,
    Declaration,
    Indexed,
    Name,
    Node,
    Times,
    Vector,
    name_of,
    names,
    numeral,
    walk,
    with_children,
)

_BEFORE_DATA = ("where", "given", "let")


def program(parts: list[Any], known: Iterable[str]) -> tree.Program:
    """The problem that the clauses state. The names that are `known` are data."""
    found, given = joined(parts), {symbol_of(name) for name in known}
    goal = next((node for _, node in found if isinstance(node, Goal)), None)
    if goal is None:
        raise TextError("A problem begins with min or max, as in: min x^2 st x >= 1.", 0)
    objective, found = _written_out(goal, [each for each in found if each[1] is not goal], given)
    require_clear_list(goal.unknowns)
    listed = [each.name if isinstance(each, Declaration) else each for each in goal.unknowns]
    below = [name for each in listed for name in names(each)]
    match goal.objective:
        case Comparison((Call() as head, _)) if not below:  # f(x) = … lists those of the objective
            others = names(Vector(tuple(node for _, node in found)))
            below = [*names(head), *(name for name in others if name not in names(objective))]
    declarations = [
        Declaration(each.base if not name_of(each) else each, at=each.at)  # type: ignore[union-attr]
        for each in goal.unknowns
        if isinstance(each, Name | Indexed)
    ]
    found += [(";", each) for each in goal.unknowns if not isinstance(each, Name | Indexed)]
    rows: list[Comparison] = []
    definitions: list[Comparison] = []
    is_data, coefficients = False, _coefficients(objective, (node for _, node in found))
    for separator, node in found:
        is_data = separator in _BEFORE_DATA or (is_data and separator in (",", ";", "and"))
        if separator == "or" or isinstance(node, tree.Branch):
            raise TextError('All constraints must hold, so "or" and "if" cannot be used.', node.at)
        if not isinstance(node, Comparison | Declaration):
            raise TextError("This is not a constraint. Compare it by <=, >= or =.", node.at)
        node = _plainly(node) if isinstance(node, Comparison) else node
        if isinstance(node, Declaration):
            declarations.append(node)
        elif _defines(node, is_data or _is_left_out(node.sides[0], below), coefficients):
            definitions.append(node)
        else:
            rows.append(node)
            is_data = False  # "where" began the constraints
    given |= {name for each in definitions for name in names(each.sides[0])}
    data = {"I", *given}
    for row in [each for each in rows if _follows_from(each, data, coefficients)]:
        put_in = partial(_with_value, row.sides[0], row.sides[1])
        objective = put_in(objective)
        rows = [with_children(each, put_in) for each in rows if each.at != row.at]
    unknowns = [n for n in names(Vector((objective, *rows))) if n not in {"all", *given}]
    constraints = [_checked(each, given) for row in rows for each in _for_every(row, unknowns)]
    stated = tuple(constraints), tuple(declarations), tuple(definitions), tuple(below)
    own = name_of(goal.objective.sides[0]) if isinstance(goal.objective, Comparison) else None
    own = None if own in {*unknowns, *given} else own
    whole = _by_two_indices(tree.Program(goal.sense, objective, *stated, own), given)
    whole = with_all_ranges(whole, given)
    _require_clear_sums(whole)
    return whole


def _written_out(
    goal: Goal, found: list[tuple[str, Node]], given: set[str]
) -> tuple[Node, list[tuple[str, Node]]]:
    """The objective and the other clauses, with the z of "max z = 3x" and each f(x) put in."""
    objective, named = goal.objective, []
    if isinstance(objective, Comparison):
        head = objective.sides[0]
        if objective.signs != ("=",) or not (isinstance(head, Call) or name_of(head)):
            raise TextError('Write "subject to" or a comma before the first constraint.', goal.at)
        objective = objective.sides[1]
        if (name := name_of(head)) and name not in {*names(objective), *given}:
            named.append((head, objective))
            other = name.swapcase()
            users = [node for node in (objective, *(n for _, n in found)) if other in names(node)]
            if len(users) == 1 and Name(other) in getattr(users[0], "sides", ()):
                raise two_readings(f"the objective {name}", f"an unknown {other}", users[0].at)
    for clause in found[:]:
        match clause:
            case ("where" | "let", Comparison((Call() as head, value), ("=",))):
                nodes = walk(Vector((objective, *(node for _, node in found))))
                is_used = sum(getattr(n, "function", "") == head.function for n in nodes) > 1
                if is_used and len(head.function) == 1 and all(map(name_of, head.arguments)):
                    named.append((head, value))
                    found.remove(clause)
    for head, value in named:
        objective = _with_value(head, value, objective)
        found = [
            (word, _with_value(head, value, node) if isinstance(node, Comparison) else node)
            for word, node in found
        ]
    return objective, found


def _with_value(head: Node, value: Node, node: Node) -> Node:
    node = with_children(node, partial(_with_value, head, value))
    match head, node:
        case Call(f, letters), Call(g, arguments) if f == g and len(letters) == len(arguments):
            return _with_arguments(value, dict(zip(letters, arguments, strict=True)))
    return value if node == head else node


def _with_arguments(node: Node, arguments: dict[Node, Node]) -> Node:
    return arguments.get(node) or with_children(node, lambda n: _with_arguments(n, arguments))


def _plainly(row: Comparison) -> Comparison | Declaration:
    """The row without what says nothing: the g(x) of g(x) = x − 1 ≤ 0, and a bound of ∞."""
    sides, signs = list(row.sides), list(row.signs)
    if isinstance(sides[0], Call) and len(sides[0].function) == 1 and signs[1:] and signs[0] == "=":
        del sides[0], signs[0]
    for end, below in ((0, "≤<"), (-1, "≥>")):
        bound = tree.Negative(tree.INFINITY) if signs and signs[end] in below else tree.INFINITY
        if signs and sides[end] == bound and signs[end] != "=":
            del sides[end], signs[end]
    match sides, signs:
        case [alone], [] if name_of(alone):
            return Declaration(alone, at=row.at)
        case _, []:
            return row
        case [tree.Transpose(Name() as name), value], ["="] if not names(value):  # cᵀ = (1, 2)
            sides = [name, tree.Transpose(value, at=value.at)]
        case [Name(x), Vector(entries) | tree.Transpose(Vector(entries))], ["="] if [
            *map(name_of, entries)
        ] == [f"{x}{k + 1}" for k in range(len(entries))]:  # x = (x₁, x₂)
            return Declaration(sides[0], numeral(len(entries)), at=row.at)
    return replace(row, sides=tuple(sides), signs=tuple(signs))


def _is_left_out(name: Node, below: list[str]) -> bool:
    """Whether the unknowns are listed below the min, and this letter is not among them."""
    return bool(below) and isinstance(name, Name) and name.text not in below


def _defines(row: Comparison, is_data: bool, coefficients: set[Node]) -> bool:
    """Whether name = numbers gives data. For a single number it may also be a constraint."""
    name, value = row.sides[0], row.sides[-1]
    if row.signs != ("=",) or row.label or names(value) or not name_of(name):
        return False
    value = value.inside if isinstance(value, tree.Transpose) else value
    is_array = isinstance(value, Vector) or (isinstance(value, Call) and value.function == "diag")
    return is_data or is_array or name in coefficients


def _follows_from(row: Comparison, given: set[str], coefficients: set[Node]) -> bool:
    """Whether it gives a coefficient by other data, as Q = AᵀA does."""
    name, value = row.sides[0], row.sides[-1]
    is_stated = row.signs == ("=",) and not row.label and name_of(name) not in given
    return is_stated and {*names(value)} <= given and name in coefficients


def _coefficients(objective: Node, clauses: Iterable[Node]) -> set[Node]:
    """The letters that multiply another name, as C does in CΣξ. The a of min a² + ab is none."""
    products = (n for each in (objective, *clauses) for n in walk(each) if isinstance(n, Times))
    pairs = ((names(n.left)[-1:], names(n.right)) for n in products)
    found = {left[0] for left, right in pairs if left and right not in ([], left)} - {*"xyz"}
    squared = {n.base for n in walk(objective) if isinstance(n, tree.Power)}
    return {Name(name) for name in found if Name(name) not in squared}


def _for_every(row: Comparison, unknowns: list[str]) -> Iterator[Comparison]:
    """ "all ≥ 0" for each unknown."""
    if row.sides[0] != Name("all"):
        yield row
    else:
        yield from (replace(row, sides=(tree.named(name), *row.sides[1:])) for name in unknowns)


def _checked(row: Comparison, given: set[str]) -> Comparison:
    """The row, once its signs are those of a constraint, and it has lost no comma."""
    signs, first = {*row.signs}, row.sides[0]
    if strict := signs & {"<", ">"}:
        if {*names(row)} <= given:
            raise TextError("This constraint has no unknown. Leave it out.", row.at)
        raise TextError(f"{STRICT} Write {min(strict)}= in place of {min(strict)}.", row.at)
    if signs & {"≠", "≈"}:
        raise TextError("A constraint compares by <=, >= or =. Use one of them.", row.at)
    if {"≤", "≥"} <= signs:
        raise TextError(
            "This chain has both <= and >=. Put a comma between two constraints.", row.at
        )
    if len(row.sides) > 2 and {*names(first)} - given and {*names(row.sides[2])} <= given:
        _require_one_chain(row.sides[1])
    if signs == {"="} or numeral(0) not in row.sides:
        return row
    return replace(row, sides=tuple(_no_list(side, given) for side in row.sides))


def _no_list(side: Node, given: set[str]) -> Node:
    """In x y ≥ 0, a comma may have been lost. If not, the product is printed so that it shows."""
    letters = [name_of(each) or "" for each in tree.factors(side)]
    is_product = all(letters) and not given & {*letters} and len({*map(str.islower, letters)}) == 1
    if not (isinstance(side, Times) and is_product):
        return side
    if side.is_spaced:
        raise two_readings(f"the list {', '.join(letters)}", "*".join(letters), side.at)
    return replace(side, sign="·") if " " in to_text(side) else side


def _require_one_chain(middle: Node) -> None:
    """x + y ≤ 4 − x + y ≤ 5 may have lost the comma after its 4, and so may x ≤ 4 chairs ≤ 5."""
    lead, *rest = middle.terms if isinstance(middle, tree.Sum) else (middle,)
    if isinstance(lead, Times) and name_of(lead.right) and " " in to_text(lead):
        rest, lead = [lead.right], lead.left
    if rest and names(rest[0]) and not names(lead):
        raise two_readings(
            f"two constraints, with a comma after {to_text(lead)}",
            "one chain, which you can also write as two constraints",
            rest[0].at,
        )


def _by_two_indices(whole: tree.Program, given: set[str]) -> tree.Program:
    """x12 is x₁,₂ in a problem that also has xᵢⱼ."""
    pairs = (n for n in walk(whole) if isinstance(n, Indexed) and len(n.indices) == 2)
    matrices = {name_of(each.base) for each in pairs if not name_of(each)} - given

    def split(node: Node) -> Node:
        match node:
            case Indexed(Name(stem), (tree.Number(value),)) if (
                stem in matrices and 10 < value < 100
            ):
                return replace(node, indices=tuple(map(numeral, divmod(int(value), 10))))
        return with_children(node, split)

    return with_children(whole, split) if matrices else whole


def _require_clear_sums(whole: Node) -> None:
    """In Σᵢxᵢ + yᵢ, the Σ may be meant to reach over the +."""
    for node in walk(whole):
        taken: set[str] = set()
        for term in node.terms if isinstance(node, tree.Sum) else ():
            if taken and (index := next((i for i in free_indices(term) if i in taken), None)):
                raise two_readings(
                    "one sum, with brackets around all its terms",
                    f"a term outside the sum, with another index than {index}",
                    term.at,
                )
            last = tree.factors(term.inside if isinstance(term, tree.Negative) else term)[-1]
            taken |= {each.index for each in getattr(last, "ranges", ())}
