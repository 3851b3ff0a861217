"""`derive`: which sections a worked solution has, and by which method it is solved."""

from collections.abc import Collection, Iterator, Mapping
from functools import singledispatch
from numbers import Integral

from svmqp.display.text import listing
from svmqp.errors import InputError
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.problems.problem import Problem
from svmqp.solving.path import Path, path
from svmqp.svm.problem import SVM
from svmqp.worked.document import WorkedSolution
from svmqp.worked.numbers.outline import Plan, excess, in_numbers
from svmqp.worked.page.items import Heading, Item, as_typed, say
from svmqp.worked.page.notation import in_notation, read_notation
from svmqp.worked.path import along
from svmqp.worked.symbols.dual import in_symbols
from svmqp.worked.symbols.stated import in_letters, lifting, with_signs_changed

_SECTIONS = {
    "both": {"symbols", "dual", "solution"},
    "numbers": {"dual", "solution"},
    **{name: {name} for name in ("symbols", "dual", "solution")},
}
_FEW_INEQUALITIES, _MOST_INEQUALITIES = 4, 7  # each doubles the number of cases
_FEW_VARIABLES = 8  # with more, an algorithm is too long to be the default

_NEEDS = {
    "cases": f"at most {_MOST_INEQUALITIES} inequalities",
    "simplex": "a linear program",
    "active-set": "a convex quadratic program without a kernel",
    "elimination": "a convex quadratic program",
    "smo": "an SVM",
}


def derive(
    problem: ProblemLike | Path,
    first_index: int = 1,
    *,
    method: str | None = None,
    sections: str | Collection[str] = "both",
    notation: Mapping[str, str] | str | None = None,
    parameter: str | None = None,
) -> WorkedSolution:
    """Derive the dual of a problem, and solve a small one by hand, with a sentence for each step.

    The numbers are fractions, checked against the KKT conditions. A problem without an optimum
    gets the proof of that.

    Args:
        problem: A text, a cvxpy Problem, a QP, an SVM or a named problem, or a `theory.path`.
        first_index: Points and constraints count from 1, as in books, or from 0, as in Python.
        method: "cases", "simplex", "active-set", "smo" or "elimination". The default is the first
            of `svmqp.worked.methods(problem)`.
        sections: "symbols", "numbers" or "both". The numbers are a "dual" and a "solution", and
            either can be asked for alone. A list gives several.
        notation: The course's letter for each of ours, as in {"alpha": "lambda"}. For the
            classifier f = w·x − b, give {"b": "-b"}.
        parameter: The name of a number, such as "C". The problem is solved for all its values.

    >>> print(derive("max 8x - x^2 + 4y - y^2 st x + y <= 2; x, y >= 0"))
    Quadratic program
    ...
        L = 8x − x² + 4y − y² − λ₁(x + y − 2) + λ₂x + λ₃y
    ...
    ... The answer. The maximum is 12, at
    <BLANKLINE>
        x = 2,  y = 0
    ...
    """
    if not isinstance(first_index, Integral) or first_index not in (0, 1):
        raise InputError(f"first_index={first_index!r} is not possible. Choose 0 or 1.")
    wanted, (letters, negated) = _sections(sections), read_notation(notation)
    followed = path(problem, parameter) if parameter is not None else problem
    if isinstance(followed, Path):
        if method is not None or negated or first_index != 1:
            raise InputError("A path takes no method, first_index or change of sign. Leave it out.")
        stated = in_letters(followed.problem)
        items = [Heading(stated.description, 0)]
        if "symbols" in wanted and _has_letters(stated) and stated.points is not None:
            items += [Heading("In symbols"), *_symbols(stated), Heading("In numbers")]
        items += along(followed, stated)
    else:
        problem = as_problem(followed)
        plan = Plan(wanted, _method(problem, method), method is not None, negated, int(first_index))
        items = [*_outline(problem, plan)]
    return WorkedSolution(tuple(in_notation(items, letters) if letters else items))


def methods(problem: ProblemLike) -> tuple[str, ...]:
    """The values of `derive`'s method that suit the `problem`, with the default first.

    >>> methods("max x + y st x + 2y <= 4; 3x + y <= 6; x, y >= 0")
    ('cases', 'simplex', 'active-set', 'elimination')
    """
    problem = as_problem(problem)
    if problem.is_rounded or not problem.is_convex_qp:
        return ("cases",)
    stated = in_letters(problem)
    primal = stated.formulation
    inequalities = sum(block.size for block in primal.layout.inequalities)
    found = ["cases"] if inequalities <= _MOST_INEQUALITIES else []
    if not stated.has_kernel:
        found += ["active-set"] if primal.objective.squares else ["simplex", "active-set"]
    found += ["elimination", *_own_methods(problem)]
    is_small = sum(block.size for block in primal.variables) <= _FEW_VARIABLES
    if stated.points is None and inequalities <= _FEW_INEQUALITIES:
        default = "cases"
    elif stated.points is None and is_small:
        default = "active-set" if primal.objective.squares else "simplex"
    else:
        default = "elimination"
    return tuple(sorted(found, key=lambda name: name != default))


@singledispatch
def _own_methods(problem: Problem) -> tuple[str, ...]:
    return ()


@_own_methods.register
def _(svm: SVM) -> tuple[str, ...]:
    return ("smo",)


def _method(problem: Problem, given: object) -> str:
    suited = methods(problem)
    name = suited[0] if given is None else str(given).lower().replace("_", "-").replace(" ", "-")
    if name not in suited:
        fault = f"needs {_NEEDS[name]}" if name in _NEEDS else "is unknown"
        choices = listing("", [*map(repr, suited)]).replace(" and ", " or ")
        raise InputError(f"method={given!r} {fault}. For this problem, choose {choices}.")
    return name


def _sections(given: object) -> set[str]:
    names = [*given] if isinstance(given, list | tuple | set | frozenset) else [given]
    if not names or not all(isinstance(name, str) and name in _SECTIONS for name in names):
        choices = "'symbols', 'numbers', 'both', 'dual' or 'solution'"
        raise InputError(f"sections={given!r} is not possible. Choose {choices}.")
    return {section for name in names for section in _SECTIONS[str(name)]}


def _outline(problem: Problem, plan: Plan) -> Iterator[Item]:
    if not problem.is_convex_qp:
        yield Heading("The KKT conditions, by cases", 0)
        yield from _in_sympy(problem, plan)
        return
    stated, wanted = with_signs_changed(in_letters(problem), plan.negated), {*plan.sections}
    if "symbols" in wanted and not (_has_letters(stated) or excess(stated)):
        wanted = wanted - {"symbols"} | {"dual"}
    yield Heading(stated.description, 0)
    by_cases = problem.is_rounded and "solution" in wanted  # SymPy keeps √2 as it is
    yield from (say("{}", remark) for remark in problem.remarks if not by_cases)
    if "symbols" in wanted:
        if wanted != {"symbols"}:
            yield Heading("In symbols")
        if stated.sense != problem.sense:
            yield say(
                "To maximise a function, we minimise its negative. The letters describe that."
            )
        yield from _symbols(stated)
    if wanted != {"symbols"}:
        if "symbols" in wanted:
            yield Heading("In numbers")
        if not by_cases:
            yield from in_numbers(problem, stated, plan._replace(sections=wanted))
            return
        try:
            yield from _in_sympy(problem, plan)
        except InputError as error:
            yield say("This problem cannot be worked in numbers. {}", str(error))


def _in_sympy(problem: Problem, plan: Plan) -> list[Item]:
    from svmqp.worked.curved import curved  # SymPy is slow to import

    return [*curved(problem, plan.sections)]


def _symbols(stated: Problem) -> Iterator[Item]:
    if lifting(stated) and stated.statement is not None:
        yield say("As it is written, the problem is", title="The problem")
        yield as_typed(stated.statement.program)
    if not _has_letters(stated):
        yield say("A letter that the problem does not have stands for numbers collected from it.")
    yield from in_symbols(stated)


def _has_letters(stated: Problem) -> bool:
    """Whether the problem has data, and all of it under letters that the user gave."""
    is_made_up = any(symbol.is_made_up for symbol in stated.formulation.symbols())
    return stated.statement is None or (bool(stated.statement.data) and not is_made_up)
