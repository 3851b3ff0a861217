"""`check(problem, working=text)`: a verdict on each line of a derivation.

A line is right if it is a true Lagrangian, derivative, dual function, primal or dual, if it follows
from the KKT conditions and the case at hand, or if it holds at an optimum. A line that is none of
these *follows* if it is right given an earlier wrong line. What cannot be decided is *unchecked*.
"""

import re
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from itertools import takewhile

from svmqp.errors import InputError, SolverError
from svmqp.grading.deadline import PROBLEM_SECONDS, Undecided, limited
from svmqp.grading.equivalence.targets import without_diagnosis
from svmqp.grading.formulas.judging import Marker
from svmqp.grading.formulas.programs import judge_program
from svmqp.grading.lines import CheckedLine, LineReport, line_report
from svmqp.grading.working.derivation import StudentDerivation
from svmqp.grading.working.facts import ARITHMETIC, LineVerdict
from svmqp.grading.working.notation import RESERVED
from svmqp.grading.working.prose import TypedLine, lines_of
from svmqp.language import tree
from svmqp.language.mistakes import TextError
from svmqp.language.printing import to_text
from svmqp.language.reading import read_line, read_problem

MAX_PROGRAM_LINES = 30

_IMPLIES = re.compile(r"⇒|(?<![<=])=>|⟹|\\Rightarrow|\\implies")
# The reasons of verdicts that hold whatever point a line is about.
_IN_ANY_PLACE = ("It is ", "It equals", "It follows from the KKT", "Words")
_PROSE = LineVerdict("unchecked", "Words are not checked.")


def check_working(marker: Marker, text: str) -> LineReport:
    """The report on a derivation of the marker's problem."""
    known = (*marker.known, *RESERVED)
    lines = lines_of(text, known)
    known += tuple(
        re.findall(
            r"(?<![A-Za-z])[A-Za-z](?![A-Za-z])(?<![fgLWq])",
            " ".join(line.formula for line in lines),
        )
    )
    read = [
        _read(part, known)
        for line in lines
        for part in (line.assumption, line.formula)
        if not line.starts_program
    ]
    with limited():
        derivation = StudentDerivation(marker, [nodes for nodes in read if nodes])
    checked: list[CheckedLine] = []
    end = time.process_time() + PROBLEM_SECONDS
    while len(checked) < len(lines):
        line, rest = lines[len(checked)], lines[len(checked) + 1 :]
        if time.process_time() > end:
            raise Undecided("The working takes too long to check. Leave out some steps.")
        count, reading = 1, ""
        try:
            if line.starts_program:
                count, reading, found = _program(derivation, [line, *rest], known)
            else:
                reading = "; ".join(
                    to_text(n) for n in _read(line.assumption, known) + _read(line.formula, known)
                )
                found = _judged(derivation, line, known)
        except TextError as error:
            found = LineVerdict("unchecked", f"It could not be read. {error.reason}")
        except (InputError, SolverError) as error:
            found = LineVerdict("unchecked", str(error))
        if found.verdict == "wrong" and line.rejects:
            found = LineVerdict("unchecked", "It does not hold, and your words seem to say so.")
        if line.is_qualified and not found.reason.startswith(_IN_ANY_PLACE):
            found = LineVerdict("unchecked", "The words before the colon may change what it means.")
        first = CheckedLine(
            number=line.number, text=line.text.strip(), reading=reading, **found._asdict()
        )
        checked.append(first)
        for each in rest[: count - 1]:
            verdict = "follows" if first.verdict == "wrong" else first.verdict
            reason = f"It belongs to line {line.number}."
            checked.append(
                CheckedLine(
                    number=each.number, text=each.text.strip(), verdict=verdict, reason=reason
                )
            )
    if all(each.reason == ARITHMETIC.reason for each in checked if each.verdict == "right"):
        idle = {"verdict": "unchecked", "reason": "It says nothing about the problem."}
        checked = [replace(each, **idle) if each.verdict == "right" else each for each in checked]  # type: ignore[arg-type]
    return line_report(f"Your working on: {marker.problem.title}", checked)


@lru_cache(maxsize=1024)  # each line is read to find the letters, to show it, and to judge it
def _read(text: str, known: tuple[str, ...]) -> tuple[tree.Node, ...]:
    try:
        return read_line(text, known) if text else ()
    except TextError:
        return ()


def _judged(derivation: StudentDerivation, line: TypedLine, known: tuple[str, ...]) -> LineVerdict:
    assumption, formula, opens = line.assumption, line.formula, line.opens
    first, *others = _IMPLIES.split(formula, maxsplit=1)
    if others and not opens and derivation.is_premise(read_line(first, known)):
        assumption, formula, opens = first, others[0], "if"
    premises = _read(assumption, known)
    if opens == "if" and any(isinstance(n, tree.Comparison) and n.ranges for n in premises):
        with limited():
            return derivation.judge_rule(premises, read_line(formula, known))
    if opens:
        derivation.assume(premises, opens)
    elif line.concludes:
        derivation.conclude(line.text)
    derivation.facts.is_in_case = bool(opens)
    derivation.facts.is_final = derivation.facts.is_final and line.concludes and not opens
    if not formula:
        return LineVerdict("unchecked", "It is an assumption.") if premises else _PROSE
    return derivation.judge(_read(formula, known) or read_line(formula, known), formula)


def _program(
    derivation: StudentDerivation, lines: list[TypedLine], known: tuple[str, ...]
) -> tuple[int, str, LineVerdict]:
    """A problem may go on over several lines. This gives their number too."""
    rows = [lines[0].formula]
    for line in takewhile(
        lambda each: each.formula and not (each.opens or each.starts_program),
        lines[1:MAX_PROGRAM_LINES],
    ):
        rows.append(line.formula)
    plain = 1 + len([*takewhile(lambda each: each.continues(lines[0]), lines[1 : len(rows)])])
    shown = read_problem("\n".join(rows[:plain]), known)
    is_dual = derivation.is_about_multipliers(shown)
    form = "dual" if is_dual else "primal"
    # A constraint may follow without "subject to", and Wolfe's dual has the variables in it.
    readings = [(count, form) for count in range(plain, len(rows) + 1)]
    for count, name in [*readings, (plain, "primal" if is_dual else "dual")]:
        with suppress(InputError, Undecided), without_diagnosis():
            program = read_problem("\n".join(rows[:count]), known)
            if not (found := judge_program(derivation.marker, program, name)).fault:
                derivation.learn_from_dual(found.convention if name == "dual" else None)
                return count, _one_line(program), LineVerdict("right", f"It is the {name}.")
    found = judge_program(derivation.marker, shown, form)
    return plain, _one_line(shown), derivation.wrong_program(shown, found, is_dual)


def _one_line(program: tree.Program) -> str:
    return " ".join(to_text(program).replace("\n ", "; ").split())
