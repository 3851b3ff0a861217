"""The formulas that can be asked about a problem, as parts for `check` and `homework.mark`."""

import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np

from svmqp.errors import InputError, SolverError
from svmqp.grading import typed
from svmqp.grading.formulation import check_formulation, with_hints
from svmqp.grading.judgement import NEEDS_MARKING_BY_HAND, AnswerPart, Judgement, Sort, Submitted
from svmqp.grading.matrices.report import by_meaning
from svmqp.grading.matrices.submission import has_identity
from svmqp.grading.svm.answer import offset_sign
from svmqp.problems.problem import Problem

if TYPE_CHECKING:
    from svmqp.grading.formulas.judging import Marker

# For each name: what feedback calls it, what a sheet asks for, and the form of the answer.
_PARTS: dict[str, tuple[str, str, Sort]] = {
    "lagrangian": ("Lagrangian", "the Lagrangian $L$", "formula"),
    "stationarity": ("stationarity", "the equations that set the gradient of $L$ to 0", "lines"),
    "kkt": ("KKT conditions", "all the KKT conditions", "lines"),
    "dual_function": ("dual function", "the dual function $g$, with its domain", "formula"),
    "dual": ("dual", "the dual problem", "lines"),
    "primal": ("primal", "the primal problem", "lines"),
    "working": ("working", "your working, with one step on each line", "lines"),
    "classifier": ("classifier", "the classifier $f(x)$", "formula"),
    "boundary": ("boundary", "the equation of the decision boundary", "formula"),
}
_OF_A_CLASSIFIER = ("classifier", "boundary")


def formula_names(problem: Problem) -> list[str]:
    """The formulas that can be asked about this problem, but for those such as "w(C)"."""
    return [name for name in _PARTS if problem.classes is not None or name not in _OF_A_CLASSIFIER]


def formula_part(
    problem: Problem, name: str, part_of: Callable[[Problem, str], AnswerPart]
) -> AnswerPart | None:
    """The part of this name, if it is a formula. `part_of` finds the w of "w(C)"."""
    if match := re.fullmatch(r"\s*(.+?)\s*\(\s*(\w+)\s*\)\s*", name):
        return _function_part(problem, match[2], lambda other: part_of(other, match[1]))
    if (name := name.lower()) not in formula_names(problem):
        return None
    label, prompt, sort = _PARTS[name]
    judge, model = partial(_judge, problem, name), partial(_model, problem, name)
    return AnswerPart(name=name, label=label, prompt=prompt, sort=sort, judge=judge, model=model)


def _function_part(
    problem: Problem, letter: str, at: Callable[[Problem], AnswerPart]
) -> AnswerPart:
    from svmqp.grading.formulas.parameter import judge_function, model_function
    from svmqp.solving.path.parameter import parameter_of

    part, shown = at(problem), parameter_of(problem, letter).letter
    if part.sort not in ("number", "vector"):
        raise InputError(f"{part.name} is not a number, so it is no function of {letter}.")

    def judge(value: Any, submitted: Submitted) -> Judgement:
        try:
            return judge_function(problem, letter, at, _text(value), submitted)
        except SolverError as limit:
            return _undecided(problem, str(limit), submitted)

    return AnswerPart(
        name=f"{part.name}({letter})",
        label=f"{part.label}({shown})",
        prompt=f"{part.prompt}, as a function of ${shown}$",
        sort="formula",
        judge=judge,
        model=partial(model_function, problem, letter, at),
    )


def _judge(problem: Problem, name: str, value: Any, submitted: Submitted) -> Judgement:
    try:
        if name in ("primal", "dual"):
            return _program(problem, name, value, submitted)
        if name in _OF_A_CLASSIFIER:
            from svmqp.grading.formulas.classifier import judge_classifier

            return judge_classifier(problem, name == "boundary", _text(value), submitted)
        if name == "working":
            from svmqp.grading.working.check import check_working

            report = check_working(_marker(problem, submitted), _text(value))
            if wrong := report.first_wrong:
                reason, place = (
                    f"Line {wrong.number} is wrong. {wrong.reason}",
                    f"line {wrong.number}",
                )
                return Judgement(False, report.mistakes, reason, report=report, place=place)
            if not report and submitted.decimals is not None:
                raise InputError(NEEDS_MARKING_BY_HAND)
            return Judgement(report.passed, report=report)
        from svmqp.grading.formulas.answers import judge_formula

        found, reading, follows = judge_formula(_marker(problem, submitted), name, _text(value))
    except SolverError as limit:
        return _undecided(problem, str(limit), submitted)
    mistakes = (found.mistake,) if found.mistake and not follows else ()
    source = "Lagrangian" if follows else ""
    return Judgement(not found.fault, mistakes, found.fault or found.remark, reading, source)


def _program(problem: Problem, form: Any, work: Any, submitted: Submitted) -> Judgement:
    tol, decimals = submitted.tol, submitted.decimals
    if isinstance(work, Mapping) and decimals:
        work = {key: value for key, value in work.items() if not typed.is_blank(value)}
        typed_out = [
            typed.floats(v, k)
            for k, v in work.items()
            if isinstance(v, str | list) and not has_identity(v)
        ]
        entries = np.concatenate([[0.0], *map(np.ravel, typed_out)])
        if np.any(entries.round(decimals - 1) != entries):  # whole numbers were not rounded
            tol = 10.0**-decimals
    if isinstance(work, str) and not (problem.has_kernel and form == "primal"):
        from svmqp.grading.formulas.programs import check_program

        report = with_hints(problem, check_program(_marker(problem, submitted), work, form), form)
    else:
        report = check_formulation(problem, work, form=form, offset=submitted.offset, tol=tol)
    reason = " ".join(line.culprits for line in report.failures)
    if report.undecided:
        return replace(_undecided(problem, reason, submitted), report=report)
    reading = " ".join(report.reading.replace("\n ", "; ").split())
    return Judgement(report.passed, report.mistakes, reason, reading, report=report)


def _marker(problem: Problem, submitted: Submitted) -> "Marker":
    from svmqp.grading.formulas.judging import Marker

    marker = Marker(problem, offset_sign(submitted.offset), submitted.decimals)
    return marker.with_lagrangian(submitted.answers.get("lagrangian"))


def _model(problem: Problem, name: str) -> str:
    if name in _OF_A_CLASSIFIER:
        from svmqp.grading.formulas.classifier import model_classifier

        return model_classifier(problem, name == "boundary")
    from svmqp.grading.formulas.model_answers import model_answer

    return model_answer(problem, name)


def _text(value: Any) -> str:
    """Text, or a list with a line in each entry."""
    if isinstance(value, list | tuple) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    if isinstance(value, int | float) and not isinstance(value, bool):
        return str(value)
    if not isinstance(value, str):
        raise InputError(f"A formula is text, and not {type(value).__name__}. Put it in quotes.")
    return value


def _undecided(problem: Problem, why: str, submitted: Submitted) -> Judgement:
    """Neither right nor wrong. `mark` lists such an answer for the lecturer."""
    if submitted.decimals is not None:
        raise InputError(f"{NEEDS_MARKING_BY_HAND} {why}")
    report = by_meaning(problem.title, why, is_decided=False)
    return Judgement(False, reason=f"It could not be checked. {why}", report=report)
