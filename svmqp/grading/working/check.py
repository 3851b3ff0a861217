"""`check(problem, working=text)`: a verdict on each line of a derivation.

A line is right if it is a true Lagrangian, derivative, dual function, primal or dual, if it follows
from the KKT conditions and the case at hand, or if it holds at an optimum. A line that is none of
these *follows* if it is right given an earlier wrong line. What cannot be decided is *unchecked*.
"""

import re
import time
from contextlib import suppress
from itertools import takewhile

from svmqp.errors import InputError, SolverError
from svmqp.grading.deadline import PROBLEM_SECONDS, Undecided, limited
from svmqp.grading.equivalence.targets import without_diagnosis
from svmqp.grading.formulas.judging import Marker
from svmqp.grading.formulas.programs import judge_program
from svmqp.grading.formulas.reader import used_names
from svmqp.grading.lines import CheckedLine, LineReport, line_report
from svmqp.grading.working.consequences import ARITHMETIC, CONSTRAINT, LineVerdict
from svmqp.grading.working.derivation import StudentDerivation
from svmqp.grading.working.prose import TypedLine
from svmqp.grading.working.reader import LineReader, Nodes
from svmqp.language import tree
from svmqp.language.mistakes import TextError
from svmqp.language.printing import to_text
from svmqp.language.reading import read_problem

MAX_PROGRAM_LINES = 30

_IMPLIES = re.compile(r"⇒|(?<![<=])=>|⟹|\\Rightarrow|\\implies")
# The reasons of verdicts that hold whatever point a line is about.
_IN_ANY_PLACE = ("It is ", "It equals", "It follows from the", "Words")
# Those of lines that only repeat the problem, or say nothing about it.
_IDLE = (ARITHMETIC.reason, CONSTRAINT.reason, "It is the primal", "It belongs to")
_PROSE = LineVerdict("unchecked", "Words are not checked.")


def check_working(marker: Marker, text: str) -> LineReport:
    """The report on a derivation of the marker's problem."""
    reader = LineReader(marker, text)
    lines, checked = reader.lines, list[CheckedLine]()
    with limited():
        derivation = StudentDerivation(marker, reader.everything())
    end = time.process_time() + PROBLEM_SECONDS
    while len(checked) < len(lines):
        line, rest = lines[len(checked)], lines[len(checked) + 1 :]
        if time.process_time() > end:
            raise Undecided("The working takes too long to check. Leave out some steps.")
        count, reading, nodes = (
            1,
            "",
            reader.readable(line.assumption) + reader.readable(line.formula),
        )
        try:
            if line.starts_program:
                count, reading, found = _program(derivation, [line, *rest], reader.known)
            else:
                reading = "; ".join(map(to_text, nodes))
                found = _doubted(derivation, line, nodes, _tried(derivation, [line, *rest], reader))
        except TextError as error:
            found = LineVerdict("unchecked", f"It could not be read. {error.reason}")
        except (InputError, SolverError) as error:
            found = LineVerdict("unchecked", str(error))
        if found.verdict == "follows" and all(each.verdict != "wrong" for each in checked):
            found = LineVerdict("unchecked", "It follows from a line that could not be checked.")
        verdict = "follows" if found.verdict == "wrong" else found.verdict
        continued = LineVerdict(verdict, f"It belongs to line {line.number}.")
        checked.append(_checked(line, found, reading))
        checked += [_checked(each, continued) for each in rest[: count - 1]]
    stated = [
        c for c, line in zip(checked, lines, strict=True) if line.formula and not line.rejects
    ]
    if all(each.reason.startswith(_IDLE) for each in checked if each.verdict == "right"):
        idle = LineVerdict("unchecked", "It is true, but it is no step towards a solution.")
        checked = [
            _checked(line, idle, each.reading) if each.verdict == "right" else each
            for each, line in zip(checked, lines, strict=True)
        ]
    is_open = bool(stated) and stated[-1].verdict == "unchecked"  # it may be a wrong answer
    return line_report(f"Your working on: {marker.problem.title}", checked, is_open=is_open)


def _checked(line: TypedLine, found: LineVerdict, reading: str = "") -> CheckedLine:
    text = line.text.strip()
    return CheckedLine(number=line.number, text=text, reading=reading, **found._asdict())


def _tried(
    derivation: StudentDerivation, lines: list[TypedLine], reader: LineReader
) -> LineVerdict:
    """The verdict on the first line, which may belong to a trial that a later one gives up."""
    line, is_rejected, wrong = lines[0], _is_rejected(lines), [*derivation.wrong]
    last = next((each for each in lines[:0:-1] if each.formula), None)
    if line.formula and last is None and not is_rejected:
        derivation.end_trial()
    found = _judged(derivation, line, reader)
    if found.verdict in ("wrong", "follows") and not (line.opens or line.concludes):
        ending = reader.readable(last.formula) if last else ()
        if derivation.begin_trial(reader.read(line.formula), None if is_rejected else ending):
            derivation.wrong = wrong
            found = _judged(derivation, line, reader)
    if line.rejects:
        derivation.end_trial()
    return found


def _is_rejected(lines: list[TypedLine]) -> bool:
    """Whether a line such as "this is not feasible" comes before any case or conclusion."""
    return any(each.rejects for each in takewhile(lambda n: not (n.opens or n.concludes), lines))


def _doubted(
    derivation: StudentDerivation, line: TypedLine, nodes: Nodes, found: LineVerdict
) -> LineVerdict:
    """The verdict, unless the line may mean something else than was read."""
    if found.verdict == "wrong" and line.rejects:
        return LineVerdict("unchecked", "It does not hold, and your words seem to say so.")
    if line.is_qualified and not found.reason.startswith(_IN_ANY_PLACE):
        return LineVerdict("unchecked", "The words before the colon may change what it means.")
    guessed = derivation.notation.guessed & used_names(nodes)
    if guessed and found.verdict in ("wrong", "follows"):
        return LineVerdict("unchecked", f"It is not clear what {min(guessed)} stands for.")
    return found


def _judged(derivation: StudentDerivation, line: TypedLine, reader: LineReader) -> LineVerdict:
    assumption, formula, opens = line.assumption, line.formula, line.opens
    first, *others = _IMPLIES.split(formula, maxsplit=1)
    if others and not opens and derivation.is_premise(reader.read(first)):
        assumption, formula, opens = first, others[0], "if"
    premises = reader.readable(assumption)
    if opens == "if" and any(isinstance(n, tree.Comparison) and n.ranges for n in premises):
        with limited():
            return derivation.judge_rule(premises, reader.read(formula))
    if opens:
        derivation.assume(premises, opens)
    elif line.concludes:
        derivation.conclude(line.text)
    derivation.facts.is_in_case = bool(opens)
    derivation.facts.is_final = derivation.facts.is_final and line.concludes and not opens
    if not formula:
        return LineVerdict("unchecked", "It is an assumption.") if premises else _PROSE
    return derivation.judge(reader.read(formula), formula)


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
