"""Read a problem, a formula or a line of comparisons. Text is parsed, and never run.

Each reader takes the names that are `known`, so that 4xy, 2 bread and 3l are split rightly.
"""

import threading
from collections.abc import Iterable
from fractions import Fraction
from functools import cache
from typing import Any

from svmqp.language import clauses
from svmqp.language.building import Builder, Goal, unbracketed
from svmqp.language.grammar import GRAMMAR
from svmqp.language.mistakes import MAX_DEPTH, MAX_EXPONENT, TextError, located
from svmqp.language.programs import program
from svmqp.language.scanning.scanner import Lexeme, Mode
from svmqp.language.scanning.tokens import tokens
from svmqp.language.tree import (
    Branch,
    Call,
    Comparison,
    Declaration,
    Either,
    Iterated,
    Node,
    Number,
    Power,
    Program,
    children,
    walk,
)

_ONE_AT_A_TIME = threading.Lock()  # the parser and its builder are shared


def read_problem(text: str, known: Iterable[str] = ()) -> Program:
    """The tree of a whole problem. `known` holds the names of its data.

    >>> from svmqp.language.printing import to_text
    >>> print(to_text(read_problem("max 8x - x^2 + 4y st x + y <= 2 and x, y >= 0")))
    maximise    8x − x² + 4y
    subject to  x + y ≤ 2
                x ≥ 0
                y ≥ 0
    """
    known = tuple(known)
    with located(text):
        return program(parsed(text, known, "problem"), known)


def read_line(text: str, known: Iterable[str] = ()) -> tuple[Node, ...]:
    """What a line states: comparisons, alternatives (`Either`), or formulas that stand alone.

    >>> from svmqp.language.printing import to_text
    >>> [to_text(each) for each in read_line("dL/dx = 2x - lambda = 0 => x, y >= 0")]
    ['∂L/∂x = 2x − λ = 0', 'x ≥ 0', 'y ≥ 0']
    """
    known = tuple(known)
    with located(text):
        upper, lower = (
            text.replace("+/-", "±  ").replace(r"\pm", "±  ").translate(str.maketrans("±∓", signs))
            for signs in ("+-", "-+")
        )
        first = clauses.line(parsed(upper, known))
        if "±" not in text and "∓" not in text and upper == lower:
            return first
        pairs = zip(first, clauses.line(parsed(lower, known)), strict=True)
        return tuple(a if a == b else Either((a, b), at=a.at) for a, b in pairs)


def read_formula(text: str, known: Iterable[str] = ()) -> Node:
    """One formula, perhaps with a domain. Of "g(λ) = …", it is what follows the last =.

    >>> from svmqp.language.printing import to_text
    >>> to_text(read_formula("g(l) = 3l - 3l^2/8 if l >= 0, -inf otherwise"))
    '3l − 3l²/8 if l ≥ 0; −∞ otherwise'
    """
    first, *others = read_line(text, known)
    with located(text):
        if others or isinstance(first, Either):
            raise TextError("Give one formula here.", (others or [first])[0].at)
        if isinstance(first, Comparison) and {*first.signs} - {"=", "≈"}:
            raise TextError("Give a formula here, and not an inequality.", first.at)
    return first.sides[-1] if isinstance(first, Comparison) else first


def parsed(text: str, known: Iterable[str] = (), mode: Mode = "formula") -> list[Any]:
    """The clauses of the text as nodes, with the token that separates them between each two."""
    if not isinstance(text, str):
        raise TextError(f"This is {type(text).__name__}, and not text. Give text in quotes.")
    found = tokens(text, known, mode)
    if not found:
        raise TextError("The text is empty. Type a formula, such as 2x + y.")
    from lark import Token, UnexpectedToken

    with _ONE_AT_A_TIME:
        parser, builder, kinds = _parser()
        builder.spaced = {token.at for token in found if token.spaced}
        builder.is_problem = mode == "problem"
        state = parser.parse_interactive("")
        for token in (*found, Lexeme("$END", "", len(text.rstrip()))):
            try:
                parts = state.feed_token(Token(kinds.get(token.kind, token.kind), token))
            except UnexpectedToken:
                raise _unexpected(token, text) from None
            except RecursionError:
                raise _too_deep(token.at) from None
    for part in parts[::2]:
        _require_limits(part)
    return [unbracketed(part) if isinstance(part, Node) else part for part in parts]


@cache
def _parser() -> tuple[Any, Builder, dict[str, str]]:
    """Built on first use, so that a QP given as matrices never imports lark."""
    from lark import Lark, Token

    builder = Builder()

    class Rules:
        def __getattr__(self, rule: str) -> Any:
            build = getattr(builder, rule)
            return lambda parts: build([p.value if isinstance(p, Token) else p for p in parts])

    parser = Lark(GRAMMAR, start="text", parser="lalr", lexer="basic", transformer=Rules())
    return parser, builder, {each.pattern.value: each.name for each in parser.terminals}


def _unexpected(token: Lexeme, text: str) -> TextError:
    if token.kind == "$END":
        return TextError("The text ends too soon. Finish the last formula.", token.at)
    if token.kind in ("SEPARATOR", "WHERE", "_CLOSE", "_CLOSE_BAR", "RELATION", ",", ";"):
        return TextError("A number or a name is missing here. Finish the formula.", token.at)
    shown = token.text if token.text.isalpha() and token.text.islower() else text[token.at]
    return TextError(f'"{shown}" is out of place. Check what stands before it.', token.at)


def _too_deep(at: int | None) -> TextError:
    return TextError(f"This is past the limit of {MAX_DEPTH} operations in one another.", at)


def _require_limits(clause: Node) -> None:
    """Refuse a tree that is too deep, or whose powers of powers would be too high."""
    waiting = [(clause, 0, 1.0)]
    while waiting:
        node, depth, power = waiting.pop()
        if depth > MAX_DEPTH:
            raise _too_deep(node.at)
        if isinstance(node, Power):
            numbers = [each.value for each in walk(node.exponent) if isinstance(each, Number)]
            power *= float(min(max([Fraction(1), *numbers]), Fraction(2 * MAX_EXPONENT)))
            if power > MAX_EXPONENT:
                raise TextError(f"This power is past the limit of {MAX_EXPONENT}.", node.at)
        if isinstance(node, Call) and node.function == "∂":
            raise TextError("Write a derivative as in ∂L/∂x.", node.at)
        if isinstance(node, Iterated) and node.operator not in ("Σ", "max", "min"):
            raise TextError('"for" can stand in sum(…), max(…) and min(…) only.', node.at)
        for child in children(node):
            if isinstance(child, Comparison | Declaration) and not isinstance(node, Goal | Branch):
                raise TextError("A comparison cannot stand inside a formula.", child.at)
            waiting.append((child, depth + 1, power))
