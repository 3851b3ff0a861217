"""The one table of everything that can be asked about a problem.

A part is a number or a vector (`quantities`), a set (`sets`), a status (`status`), the steps of a
method (`steps`) or a formula (`formulas`). `check` and `homework.mark` find them all here.
"""

from collections.abc import Mapping
from contextlib import suppress
from functools import partial
from typing import Any

import numpy as np

from svmqp.display.letters import spelled, symbol_of
from svmqp.errors import InputError, SvmqpError
from svmqp.grading import typed
from svmqp.grading.all_optima import all_optima_part
from svmqp.grading.formulas.parts import formula_names, formula_part
from svmqp.grading.judgement import AnswerPart, Judgement, Submitted
from svmqp.grading.key import AnswerKey, GivenNumbers
from svmqp.grading.keys import key_of
from svmqp.grading.numbers import factor_mistakes
from svmqp.grading.quantities import Quantity
from svmqp.grading.rounding import typed_number
from svmqp.grading.sets import set_parts
from svmqp.grading.status import status_parts
from svmqp.grading.steps.parts import METHODS, step_part
from svmqp.grading.svm.answer import offset_sign
from svmqp.problems.conversion import ProblemLike

_SYNONYMS = {
    "support_vectors": "support",
    "number_of_support_vectors": "support_count",
    "n_support": "support_count",
    "active_set": "active",
    "on_the_margin": "on_margin",
    "full_width": "width",
    "margin_width": "width",
    "value": "objective",
    "optimal_value": "objective",
    "optima": "all_optima",
    "matrices_of_the_primal": "primal",
    "matrices_of_the_dual": "dual",
}

# A mapping under one of these names holds several parts. Each is named by this and its own key.
_GROUPS = {"values": "", "multipliers": "multiplier of ", "prices": "price of "}


def part_of(problem: ProblemLike, name: str) -> AnswerPart:
    """The part of this name, with its prompt and a model answer.

    Args:
        problem: Any problem.
        name: As a lecturer types it. An unknown one raises InputError, with the choices.

    >>> from svmqp import hard_margin
    >>> part = part_of(hard_margin([1, 3], [-1, 1]), "α")
    >>> part.name, part.sort, part.model()
    ('alpha', 'vector', '(1/2, 1/2)')
    """
    key = key_of(problem)
    return askable(key, find_part(key, name, "The question"))


def askable(key: AnswerKey, part: AnswerPart) -> AnswerPart:
    """The part, unless it has no entries, as ν has none where there is no equality."""
    if is_number(key, part) and not key.quantities[part.name].length:
        raise InputError(f"{part.name!r} is no part of this problem, which has no such constraint.")
    return part


def usual_parts(problem: ProblemLike) -> list[str]:
    """The parts that are marked unless the lecturer names others: the variables and multipliers."""
    return usual_names(key_of(problem))


def usual_names(key: AnswerKey) -> list[str]:
    """The same, from the key."""
    table, problem = key.quantities, key.problem
    if "alpha" not in table.own and problem.points is None:
        names = [name for name in table.own if table[name].role == "x"] + ["lam", "nu"]
    else:
        wanted = ("x", "centre", "w", "b", "rho", "alpha", "alpha_star", "lam", "nu")
        names = [name for name in wanted if name in (*table.own, *table.results)]
        names = [name for name in names if not (name == "w" and problem.has_kernel)]
    return [name for name in dict.fromkeys(names) if table[name].length]


def canonical(name: Any) -> Any:
    """The usual spelling of a part's name: "alpha" for "α", and "support" for "support vectors"."""
    if not isinstance(name, str):
        return name
    joined = "_".join(name.replace("-", " ").split())
    if joined.lower() in _SYNONYMS:
        return _SYNONYMS[joined.lower()]
    return name if "_of_" in joined or "(" in name else spelled(joined)


def find_part(key: AnswerKey, name: Any, where: str) -> AnswerPart:
    """The part of this name. A user's own variable comes before any name of ours."""
    if isinstance(name, str):
        usual = "objective" if symbol_of(name) == key.problem.objective_name else canonical(name)
        if quantity := key.quantities.find(name) or key.quantities.find(usual):
            return _number_part(key, quantity)
        part = _others(key).get(usual) or step_part(key.problem, usual)
        if part := part or formula_part(key.problem, usual, part_of):
            return part
        if refusal := key.refusal(usual):
            raise InputError(refusal)
        if name in key.quantities.rows:
            raise InputError(
                f"{name!r} is a constraint. Ask for 'price of {name}' or 'multiplier of {name}'."
            )
    choices = [*key.quantities.names(), *_others(key), *formula_names(key.problem), *METHODS]
    raise InputError(
        f"{where} names {name!r:.40}, which is no part of this problem. "
        f"Choose from {', '.join(choices)}."
    )


def by_part(key: AnswerKey, values: Mapping[Any, Any], where: str) -> dict[AnswerPart, Any]:
    """The values, each under its part. A misspelt name must not pass for a blank answer."""
    if not isinstance(values, Mapping):
        first = key.quantities.names()[0]
        raise InputError(f"{where} must map parts to values, as in {{{first!r}: 1}}.")
    found: dict[str, tuple[AnswerPart, Any]] = {}
    for name, value in values.items():
        entries = [(name, value)]
        if name in _GROUPS and isinstance(value, Mapping):
            entries = [(f"{_GROUPS[name]}{own}", entry) for own, entry in value.items()]
        elif isinstance(name, str) and isinstance(values.get("lagrangian"), str):
            entries = _own_letter(key, values["lagrangian"], name, value) or entries
        for own, entry in entries:
            if (part := find_part(key, own, where)).name in found:
                raise InputError(f"{where} gives {part.name} twice. Keep one.")
            found[part.name] = part, entry
    return dict(found.values())


def _own_letter(key: AnswerKey, lagrangian: str, name: str, value: Any) -> list[tuple[str, Any]]:
    """A multiplier of the student's Lagrangian under our names, unless its letter is a part."""
    from svmqp.grading.formulas.judging import Marker  # SymPy is slow to import

    with suppress(InputError):
        find_part(key, name, "The answer")
        return []
    with suppress(SvmqpError):
        for sign in (1, -1):  # of b
            marker = Marker(key.problem, sign).with_lagrangian(lagrangian)
            if names := marker.our_names(symbol_of(name)):
                if len(names) == 1:
                    return [(names[0], value)]
                entries = (
                    typed.shaped(value, name, (len(names),)) if isinstance(value, str) else value
                )
                if np.shape(entries) == (len(names),):
                    return list(zip(names, entries, strict=True))
    return []


def is_number(key: AnswerKey, part: AnswerPart) -> bool:
    """Whether the part is one of the key's quantities."""
    return key.quantities.find(part.name) is not None


def read_number(key: AnswerKey, name: str, value: Any, submitted: Submitted) -> GivenNumbers:
    """What was typed for a quantity, in our signs and scales."""
    reading = key.read(key.quantities[name], value)
    if name == "b" and key.has_offset:
        return reading._replace(values=offset_sign(submitted.offset) * reading.values)
    quantity, text = key.quantities[reading.name], submitted.answers.get("lagrangian")
    if quantity.role in ("lam", "nu") and not name.startswith("price") and isinstance(text, str):
        factors = _factors(key, text, submitted.offset)[
            key.quantities.readout(reading.name).indices
        ]
        if len(factors) == quantity.length:
            return reading._replace(values=reading.values / factors)
    return reading


def _factors(key: AnswerKey, lagrangian: str, offset: str) -> np.ndarray:
    """For each entry of z, the student's multiplier over ours, as their Lagrangian sets it."""
    from svmqp.grading.formulas.judging import Marker  # SymPy is slow to import

    table, n = key.quantities, key.quantities.sizes[0]
    factors, places = np.ones(table.size), n + np.flatnonzero(table.written[n:])
    with suppress(SvmqpError):  # a Lagrangian that is not right sets nothing
        marker = Marker(key.problem, offset_sign(offset)).with_lagrangian(lagrangian)
        for setting in marker.settings():
            if len(setting.rows) == len(places) and (found := marker.convention_in(setting)):
                for row, factor in found.rows.values():
                    factors[places[row]] = float(factor)
                break
    return factors


def _others(key: AnswerKey) -> dict[str, AnswerPart]:
    parts = (*set_parts(key), *status_parts(key), *all_optima_part(key))
    return {part.name: part for part in parts}


def _number_part(key: AnswerKey, quantity: Quantity) -> AnswerPart:
    def values() -> tuple[Any, ...]:
        found = key.model(quantity.name)
        if any(value != value for value in found):
            raise InputError(f"This problem has no {quantity.label}. Ask for another part.")
        return found

    def model() -> str:
        text = ", ".join(map(typed_number, values()))
        return text if quantity.length == 1 else f"({text})"

    return AnswerPart(
        name=quantity.name,
        label=quantity.label,
        prompt=quantity.prompt,
        sort="number" if quantity.length == 1 else "vector",
        judge=partial(_judge_number, key, quantity.name),
        model=model,
        values=values,
        is_unique=partial(key.is_unique, quantity.name),
    )


def _judge_number(key: AnswerKey, name: str, value: Any, submitted: Submitted) -> Judgement:
    """Right if some optimum has it. The mistakes that take several parts to see are left out."""
    reading, decimals = read_number(key, name, value, submitted), submitted.decimals or 6
    if key.has_all([reading], decimals):
        return Judgement(True)
    repairs = factor_mistakes(key, reading.name, reading.values)
    mistakes = [
        mistake
        for mistake, repaired in repairs
        if key.has_all([reading._replace(values=repaired[reading.name])], decimals)
    ]
    return Judgement(False, tuple(mistakes))
