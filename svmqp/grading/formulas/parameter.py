"""A value as a function of a parameter, such as w(C).

Between two breakpoints the true function is a polynomial of degree 2 at most. So the answer is
checked at its own breakpoints and at the true ones, and at three values in each stretch between.
"""

import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from itertools import combinations, pairwise
from typing import Any

import numpy as np
import sympy

from svmqp.arrays import as_fraction
from svmqp.errors import InfeasibleError, InputError, UnboundedError
from svmqp.grading.deadline import Undecided, limited, watched
from svmqp.grading.formulas.claims import expanded
from svmqp.grading.formulas.judging import last_side
from svmqp.grading.formulas.regions import FunctionPiece, pieces
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.language import tree
from svmqp.language.arithmetic import symbolic
from svmqp.language.evaluation import HOLDS, evaluate, instances
from svmqp.language.from_sympy import text_of
from svmqp.language.mistakes import TextError, located
from svmqp.language.printing import to_text
from svmqp.language.reading import read_line
from svmqp.problems.problem import Problem
from svmqp.smooth.equations import RealSolutions, real_solutions
from svmqp.solving.path.general import path
from svmqp.solving.path.parameter import allows, parameter_of

MAX_BREAKPOINTS = 40

# The part at one value of the parameter.
PartAt = Callable[[Problem], AnswerPart]


def judge_function(
    problem: Problem, name: str, part_at: PartAt, text: str, submitted: Submitted
) -> Judgement:
    """Judge a formula in the parameter `name`, which may have several cases."""
    parameter, text = parameter_of(problem, name), _with_cases(text)
    nodes = read_line(text, [parameter.letter])
    with located(text), limited(), watched():
        if len(nodes) > 1:
            raise TextError(
                f"Give one formula, or cases as in: 1 if {name} <= 2; 0 otherwise.", nodes[1].at
            )
        formula = last_side(nodes[0])
        own = {*_breakpoints(formula, parameter.letter)}
    if len(own) > MAX_BREAKPOINTS:
        raise InputError(f"This has more than {MAX_BREAKPOINTS} cases. Join those that are alike.")
    ends = sorted({Fraction(0), *own, *map(as_fraction, path(problem, name).breakpoints)})
    inside = (a + (b - a) * Fraction(k, 7) for a, b in pairwise(ends) for k in (1, 3, 6))
    outside = (
        end + side * step for end, side in ((ends[0], -1), (ends[-1], 1)) for step in (1, 7, 1000)
    )
    reading, rules = to_text(formula), Submitted(offset=submitted.offset)
    for value in (each for each in (*inside, *outside, *ends) if allows(parameter, each)):
        part = part_at(parameter.build(value))
        try:
            part.values()
        except (InfeasibleError, UnboundedError):
            continue
        with located(text):
            given = _value(formula, {parameter.letter: value})
        if given is None and value in ends:  # "<" on both sides of a breakpoint is no mistake
            continue
        if given is None or not part.judge(np.ravel(given).tolist(), rules).is_right:
            fault = "has no case for" if given is None else "is wrong at"
            return Judgement(False, reason=f"It {fault} {name} = {value}.", reading=reading)
    return Judgement(True, reading=reading)


def model_function(problem: Problem, name: str, part_at: PartAt) -> str:
    """The formula on each stretch: the parabola through three of its points."""
    parameter = parameter_of(problem, name)
    cases: list[tuple[str, str]] = []
    letter, number = sympy.Symbol(parameter.letter), symbolic().number
    for piece in (each for each in path(problem, name).pieces if each.status == "optimal"):
        low, high = piece.start, piece.end
        low = as_fraction(low if np.isfinite(float(low)) else min(high, 0) - 4)
        high = as_fraction(high if np.isfinite(float(high)) else low + 8)
        if low == high:
            continue
        at = [low + (high - low) * Fraction(k, 4) for k in (1, 2, 3)]
        rows = zip(*(part_at(parameter.build(value)).values() for value in at), strict=True)
        points = ([(number(a), number(b)) for a, b in zip(at, row, strict=True)] for row in rows)
        entries = [text_of(expanded(sympy.interpolate(each, letter))) for each in points]
        formula = f"({', '.join(entries)})" if entries[1:] else entries[0]
        if cases and cases[-1][0] == formula:
            cases.pop()
        cases.append((formula, f"if {letter} ≤ {high}"))
    last = f"{cases[-1][0]} otherwise" if cases[1:] else cases[-1][0]
    return "; ".join([*(" ".join(case) for case in cases[:-1]), last])


def _with_cases(text: Any) -> Any:
    """ "a up to C = 1, and then b" as "a if C <= 1; b otherwise"."""
    if not isinstance(text, str) or not re.search(r"\bup to\b", text):
        return text
    cases = re.split(r"[,;]? *(?:and )?\bthen\b", re.sub(r"\bup to +(\S+?) *=", r"if \1 <=", text))
    return "; ".join(case if " if " in case else f"{case} otherwise" for case in cases)


def _value(formula: tree.Node, values: dict[str, Fraction]) -> Any:
    branches = (
        formula.branches if isinstance(formula, tree.Piecewise) else [tree.Branch(formula, ())]
    )
    for branch in branches:
        found = (each for one in branch.conditions for each in instances(one, values))
        if all(HOLDS[sign](left, right) for left, sign, right in found):
            return evaluate(branch.value, values)
    return None


def _breakpoints(formula: tree.Node, letter: str) -> Iterator[Fraction]:
    """Where a condition changes, or where |·|, max or min has its corner."""
    t = sympy.Symbol(letter, real=True)
    for node in tree.walk(formula):
        sides: tuple[tree.Node, ...] = node.sides if isinstance(node, tree.Comparison) else ()
        if isinstance(node, tree.Call) and node.function in ("abs", "max", "min", "sign"):
            sides = (*node.arguments, tree.numeral(0))
        if isinstance(node, tree.Norm) or (isinstance(node, tree.Call) and node.function == "sqrt"):
            sides = (*tree.children(node), tree.numeral(0))
        values = [v for side in sides for v in np.ravel(evaluate(side, {letter: t}, symbolic()))]
        for a, b in combinations(values[:MAX_BREAKPOINTS], 2):
            for gap, _ in pieces([FunctionPiece(expanded(a - b))]) if (a - b).free_symbols else ():
                found = real_solutions([gap], [t]) if gap.free_symbols else RealSolutions()
                if not found.complete:
                    raise Undecided(f"Write each condition as a bound on {letter}.")
                roots = (point[t] for point in found.points)
                yield from (
                    Fraction(r.p, r.q) if r.is_Rational else as_fraction(float(r)) for r in roots
                )
