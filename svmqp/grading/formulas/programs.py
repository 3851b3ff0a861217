"""A primal or a dual that is given as text."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np
import sympy
from sympy import Expr, Symbol

from svmqp.display.letters import spelled
from svmqp.display.text import listing
from svmqp.errors import SolverError
from svmqp.grading.deadline import Undecided
from svmqp.grading.equivalence.problems import FAULTS, pairing, pinned, target_of
from svmqp.grading.equivalence.program import LiftedProgram
from svmqp.grading.formulas.claims import StatedRelation, System, expanded, ratio
from svmqp.grading.formulas.conventions import Convention, Finding
from svmqp.grading.formulas.dual_function import (
    dual_function,
    is_quadratic,
    program_of,
)
from svmqp.grading.formulas.judging import Marker, in_some_convention
from svmqp.grading.formulas.reader import Reader, used_names
from svmqp.grading.formulas.regions import FunctionPiece, is_possible
from svmqp.grading.formulas.setting import Setting
from svmqp.grading.matrices.report import FormulationReport, by_meaning
from svmqp.language import tree
from svmqp.language.printing import to_text
from svmqp.language.reading import read_problem
from svmqp.problems.problem import Problem
from svmqp.problems.typed import parse
from svmqp.qp.problem import QP, exact_matrices


def check_program(marker: Marker, text: str, form: str) -> FormulationReport:
    """The report on the text of a "primal" or a "dual"."""
    title = f"The {form} of: {marker.problem.title}"
    reading = ""
    if form == "dual" and not marker.problem.is_convex_qp:  # its g may need λ > 0
        text = re.sub(r"(?<![=<-])([<>])(?![=>])", r"\1=", text)
    try:
        program = read_problem(text, marker.known)
        reading = to_text(program)
        found = judge_program(marker, program, form, text)
    except SolverError as limit:
        return by_meaning(title, str(limit), is_decided=False, reading=reading)
    remarks = [found.remark] if found.remark else []
    return by_meaning(title, found.fault, mistake=found.mistake, remarks=remarks, reading=reading)


def in_features(problem: Problem, text: str, form: str) -> QP | None:
    """The matrices of a kernel's primal in numbers, whose w has features of the student's own."""
    if form != "primal" or not problem.has_kernel:
        return None
    if used_names([read_problem(text, ["w", "b", "x", "y", "C"])]) & {*"xXΦ"}:
        return None
    return parse(text).primal()


def judge_program(marker: Marker, program: tree.Program, form: str, text: str = "") -> Finding:
    """The verdict on a problem that was read."""
    if marker.problem.has_kernel and form == "primal" and not used_names([program]) & {*"xXΦ"}:
        raise Undecided("With a kernel, give the primal in letters or as matrices.")
    return marker.judge(partial(_judged, form, marker.sign), [program], text)


def _judged(
    form: str,
    sign: int,
    setting: Setting,
    nodes: Sequence[tree.Node],
    convention: Convention | None,
) -> Finding:
    (program,) = nodes
    assert isinstance(program, tree.Program)
    reader = Reader(setting, used_names(nodes), convention, free_variables=True)
    constraints = reader.define(program.definitions) + list(program.constraints)
    letters = reader.learn(
        [program.objective, *constraints, *program.declarations], has_objective=True
    )
    objective, claims = reader.formula(program.objective), reader.claims(constraints)
    used = objective.free_symbols.union(*(claim.formula.free_symbols for claim in claims))
    letters = [each for each in letters if each in used]
    cost = objective if program.sense == "min" else expanded(-objective)
    has_convention = convention is not None and set(letters) <= convention.rows.keys()
    if form == "dual" and (not setting.problem.is_convex_qp or (has_convention and setting.is_qp)):
        return _as_dual_function(setting, cost, claims, letters, convention)
    if not setting.problem.is_convex_qp:
        return _curved_primal(setting, cost, claims, letters)
    if is_quadratic([FunctionPiece(cost, claims)]):
        work, names = program_of(cost, claims, letters), [each.name for each in letters]
    elif (lifted := _lifted(program, reader)) is not None:
        work, names = lifted
    elif any(f.has(sympy.Abs, sympy.Max, sympy.Min) for f in (cost, *(c.formula for c in claims))):
        raise Undecided("Its |·| or max could not be written with linear constraints.")
    elif len(letters) > len(setting.unknowns):
        data = f" The data are {listing('', [*reader.data], 12)}." if reader.data else ""
        raise Undecided(f"It has more letters than the problem has unknowns.{data}")
    else:
        return Finding(f"The {form} of this problem is a convex QP, and yours is not.")
    if not names:
        return Finding(f"The {form} needs at least one variable.")
    target = target_of(setting.problem, form, sign)
    picks = pinned(target, names)
    outcome = target.compare(work, picks)
    if outcome.fault is None:
        partners = [target.names[index] for index, _ in outcome.picks] if target.is_dual else [""]
        is_paired = len(partners) == len(names) and set(partners) <= set(setting.names)
        if is_paired and names == [each.name for each in letters]:
            rows = (
                (setting.names.index(n), sympy.S(t))
                for n, (_, t) in zip(partners, outcome.picks, strict=True)
            )
            convention = Convention(dict(zip(letters, rows, strict=True)))
        return Finding(
            convention=convention, remark="" if picks else pairing(target, outcome, names)
        )
    return Finding(FAULTS[outcome.fault].format(form=form), target.mistake(work, picks))


def _lifted(program: tree.Program, reader: Reader) -> tuple[LiftedProgram, list[str]] | None:
    """A program with |·|, max or norms, which get helper variables."""
    used = used_names([program])
    data = {
        spelled(n): v for n, v in reader.data.items() if n in used or (n == "X" and "x" in used)
    }
    sizes = {
        n: np.size(v)
        for n, v in reader.values.items()
        if n in used and n not in reader.data and np.ndim(v)
    }
    declared = (
        tree.Declaration(tree.named(name), tree.numeral(size)) for name, size in sizes.items()
    )
    problem = parse(to_text(replace(program, declarations=tuple(declared))), **data)
    if not problem.is_convex_qp:
        return None
    qp = problem.primal()
    places = [np.arange(len(qp.c))[problem.places[block.name]] for block in problem.variables]
    stated = np.concatenate([np.ravel(each) for each in places]).tolist()
    work = LiftedProgram.of(exact_matrices(qp)).reading([(j, 1) for j in stated])
    return work, [qp.variable_names[j] for j in stated]


def _as_dual_function(
    setting: Setting,
    cost: Expr,
    claims: list[StatedRelation],
    letters: list[Symbol],
    given: Convention | None,
) -> Finding:
    """The dual minimises `cost`, which is −g for a minimum and g for a maximum."""
    g = expanded(-cost) if setting.smooth.sense == "min" else cost

    def judge(convention: Convention) -> Finding:
        convention = convention._replace(orientation=1)
        found = dual_function(setting, [FunctionPiece(g, claims)], convention, with_signs=True)
        if found.fault and not (found.mistake or setting.is_qp):
            turned = dual_function(
                setting, [FunctionPiece(-g, claims)], convention, with_signs=True
            )
            return found if turned.fault else found._replace(mistake="min_for_max")
        return found

    evidence = [StatedRelation(expanded(g - setting.lagrangian), "="), *claims]
    return in_some_convention(setting, letters, evidence, given, judge)


def _curved_primal(
    setting: Setting, cost: Expr, claims: list[StatedRelation], letters: list[Symbol]
) -> Finding:
    """The same rows and objective, each up to a positive factor."""
    x = {each.name: each for each in setting.smooth.variables}
    if len(letters) != len(x):
        raise Undecided("A curved primal can be checked only in the variables of the problem.")
    letters = sorted(letters, key=lambda each: re.sub(r"\d+", lambda n: n[0].zfill(4), each.name))
    is_named = {each.name for each in letters} == x.keys()
    ours = {s: x[s.name] if is_named else own for s, own in zip(letters, x.values(), strict=True)}
    claims, cost = [claim.replaced(ours) for claim in claims], expanded(cost.xreplace(ours))
    varying = [
        f.as_independent(*x.values(), as_Add=True)[1] for f in (cost, expanded(setting.smooth.cost))
    ]
    factor = ratio(*varying)
    for fault, inside, outside in (
        ("too wide", claims, setting.feasibility),
        ("too narrow", setting.feasibility, claims),
    ):
        open_ = [claim for claim in outside if not System(inside).implies(claim)]
        if any(is_possible([*inside, claim.negated()]) for claim in open_):
            if not is_named:
                raise Undecided("A curved primal is checked in the letters of the problem.")
            lacks_one = factor and all(map(System(setting.feasibility).implies, claims))
            mistake = "constraint_missing" if lacks_one else ""
            return Finding(FAULTS[fault].format(form="primal"), mistake)
    if not factor and (setting.smooth.equalities or not is_named):
        raise Undecided("Its objective is not written as that of the problem is.")
    if not factor or factor < 0:
        return Finding(FAULTS["objective"].format(form="primal"), "min_for_max" if factor else "")
    return Finding()
