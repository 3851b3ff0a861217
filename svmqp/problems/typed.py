"""`parse`: a problem typed as it is written on paper.

The text becomes a tree, the data gives each unknown its size, and lifting turns the tree into a QP
in symbols. `svmqp.language` does those three steps. Here they are joined to points and kernels.
"""

import copy
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np

from svmqp.display.letters import spelled, symbol_of
from svmqp.display.text import for_console, listing
from svmqp.errors import InputError
from svmqp.kernels import Linear, Precomputed
from svmqp.kernels.given import KernelLike, as_kernel
from svmqp.language.duality import is_separable
from svmqp.language.expressions import Expression, Term, known, unknown
from svmqp.language.formulation import Formulation
from svmqp.language.lifting import Lifting
from svmqp.language.listed import is_listed, read_points
from svmqp.language.mistakes import TextError, located
from svmqp.language.polynomials import NotQuadratic
from svmqp.language.printing import to_console, to_latex
from svmqp.language.reading import read_problem
from svmqp.language.statement import Statement, inferred, statement_of, with_inner_products
from svmqp.language.symbols import Coefficient, Symbol, ones
from svmqp.language.tree import Call, Declaration, Program, named, names, walk
from svmqp.problems.given import checked, given_data, has_labels, in_one_order, signs_and_classes
from svmqp.problems.points import LINEAR, Points, points_of
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP


def parse(text: str, /, *, kernel: KernelLike | None = None, **data: object) -> Problem:
    """The problem that `text` states, in plain text, Unicode or LaTeX.

    The names that are given as keywords are its `data`: numbers, vectors or matrices. The others
    are the unknowns. With `kernel`, the rows of X stand for their features φ(xᵢ). A list of points
    such as "hard margin: (0, 0)-, (2, 0)+" gives an SVM. The text is never run as code.

    >>> from svmqp import solve_exact
    >>> problem = parse("max 8x - x^2 + 4y - y^2 st x + y <= b; x, y >= 0", b=2)
    >>> print(problem)
    maximise    8x − x² + 4y − y²
    subject to  x + y ≤ b
                x ≥ 0
                y ≥ 0
    where       b = 2
    >>> answer = solve_exact(problem)
    >>> print(answer.values["x"], answer.values["y"], answer.objective)
    2 0 12
    """
    if not isinstance(text, str):
        raise InputError(f'parse takes text such as "min x^2", and not {type(text).__name__}.')
    if is_listed(text):
        from svmqp.svm.typed import listed_svm  # an SVM is a Problem, so its room lies above

        return listed_svm(read_points(text), data, kernel)
    return _problem_of(read_problem(text, data), text, data, kernel)


def parse_with_parameter(text: str, name: str) -> Problem:
    """As `parse`, where the `name` is left without a value on purpose."""
    if not is_listed(text) and symbol_of(name) in names(read := read_problem(text)):
        declarations = (*read.declarations, Declaration(named(name)))
        return _problem_of(replace(read, declarations=declarations), text, {}, None)
    return parse(text)


class TypedProblem(Problem):
    """A problem with a `statement`. If it is no convex QP, `reason` says why not."""

    statement: Statement
    reason: TextError | None = None

    def __init__(self, statement: Statement, **attributes: Any) -> None:
        vars(self).update(attributes, statement=statement, objective_name=statement.program.name)

    @cached_property
    def formulation(self) -> Formulation:
        assert self.reason is not None  # any other problem was given its formulation
        raise TextError(self.reason.reason, self.reason.at, self.statement.text)

    @property
    def sense(self) -> Literal["min", "max"]:
        return self.statement.program.sense

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", "problem")

    def to_latex(self) -> str:
        """The problem as it was read, without the $ around it. It needs amsmath and amssymb."""
        return to_latex(self._as_read)

    def _repr_latex_(self) -> str:
        return f"$$\n{self.to_latex()}\n$$"

    def __repr__(self) -> str:
        notes = [f"{name} is {shape}" for name, shape in self.statement.left_out.items()]
        if self.has_kernel and self.points is not None:
            notes.append(f"the rows of X stand for their features under {self.points.kernel}")
        title = f"# {self.title}\n" if self.lists_every_block else ""
        return for_console(title + "\n# ".join([to_console(self._as_read), *notes]))

    @property
    def _as_read(self) -> Program:
        return self.statement.as_read(self.statement.features if self.has_kernel else frozenset())

    @cached_property
    def _dual(self) -> QP:
        """Where products tie the variables together, the dual is that of the whole matrix P."""
        if is_separable(self.formulation):
            return Problem._dual.func(self)  # type: ignore[attr-defined]
        return self.primal().dual(reduced=True)


def _problem_of(
    read: Program, text: str, keywords: Mapping[str, Any], kernel: KernelLike | None
) -> Problem:
    with located(text):
        given = given_data(read, keywords)
        has_points = "X" in given and (kernel is not None or "y" in given or "t" in given)
        if kernel is not None and not has_points:
            raise InputError("A kernel needs points. Give them as X, with one in each row.")
        is_labelled = has_points and "y" in given and has_labels(read, given)
        kernel = as_kernel(LINEAR if kernel is None else kernel)
        if any(hasattr(value, "iloc") for value in given.values()):
            given = _matched(read, given, is_labelled, has_points, kernel)
        labels = signs_and_classes(given["y"]) if is_labelled else None
        data = _checked(given, labels, has_points)
        points = points_of(given["X"], kernel) if has_points else None
        symbols = symbols_of(data, points)
        statement = stated(text, read, data, symbols)
        arguments = {spelled(name): copy.deepcopy(value) for name, value in given.items()}
        common = {"function": partial(parse, text), "arguments": arguments}
        if points is not None and not isinstance(kernel, Linear):
            arguments["kernel"] = kernel
        try:
            lifting = Lifting(statement, symbols, points.norms if points else None)
        except NotQuadratic as reason:
            if "kernel" in arguments:
                raise
            return TypedProblem(statement, **common, reason=reason, is_convex_qp=False)
    formulation, remarks = lifting.formulation, _remarks(lifting.translator.rounded, labels)
    kind = "Quadratic program" if formulation.objective.squares else "Linear program"
    problem = TypedProblem(
        statement,
        **common,
        formulation=formulation,
        description=kind,
        remarks=remarks,
        is_rounded=bool(lifting.translator.rounded),
    )
    return problem if points is None else _on_points(problem, points, symbols, labels)


def symbols_of(data: Mapping[str, Any], points: Points | None) -> dict[str, Symbol]:
    """A symbol for each letter. The points give X, and K for K(xᵢ, xⱼ)."""
    symbols = {name: Symbol(name, np.shape(value), value) for name, value in data.items()}
    return symbols | ({"X": points.features.symbol} if points else {})


def stated(
    text: str, program: Program, data: Mapping[str, Any], symbols: dict[str, Symbol]
) -> Statement:
    """The statement, in which the features of the points set the length of w."""
    gram = symbols["X"].gram if "X" in symbols else None
    if gram and any(isinstance(n, Call) and n.function in "Kk" for n in walk(program)):
        symbols.setdefault("K", gram)
    sized = {name: np.broadcast_to(0, symbols["X"].shape) for name in data if name == "X"}
    program = with_inner_products(program, data)
    return statement_of(text, program, data, inferred(program, dict(data) | sized))


def _checked(
    given: Mapping[str, Any], labels: tuple[np.ndarray, np.ndarray] | None, has_points: bool
) -> dict[str, Any]:
    given = dict(given) | ({"y": labels[0]} if labels else {})
    return {name: checked(value, name, has_points and name == "X") for name, value in given.items()}


def _matched(
    program: Program, given: dict[str, Any], is_labelled: bool, has_points: bool, kernel: Any
) -> dict[str, Any]:
    labels = signs_and_classes(given["y"]) if is_labelled else None
    data = _checked(given, labels, has_points)
    found = inferred(with_inner_products(program, data), data)
    if isinstance(kernel, Precomputed):
        found.axes["X"][0].join(found.axes["X"][1])
    return in_one_order(given, found)


def _remarks(rounded: list[str], labels: tuple[np.ndarray, np.ndarray] | None) -> tuple[str, ...]:
    remarks = []
    if rounded:
        numbers = listing("", list(dict.fromkeys(rounded)))
        remarks.append(f"The matrices hold {numbers} rounded to 16 digits.")
    if labels and (classes := labels[1].tolist()) != [-1, 1]:
        remarks.append(f"y is −1 for the label {classes[0]!r}, and +1 for {classes[1]!r}.")
    return tuple(remarks)


def _on_points(
    problem: TypedProblem,
    points: Points,
    symbols: Mapping[str, Symbol],
    labels: tuple[np.ndarray, np.ndarray] | None,
) -> Problem:
    """The problem with its decision function, if it has one, and with what that predicts."""
    decision, has_kernel = _decision(problem.formulation, points), "kernel" in problem.arguments
    if decision is None and not has_kernel:
        return problem
    target = next((symbols[name] for name in ("yt" if labels else "ty") if name in symbols), None)
    is_target = target is not None and target.shape == (len(points),)
    found = problem._with(
        points=points,
        decision=decision,
        target=known(target) if target and is_target else None,
        classes=labels[1] if labels else None,
    )
    if has_kernel and _needs_coordinates(found, points):
        raise InputError(
            "With a kernel, w may occur only in Xw and in ‖w‖², because its entries have no "
            "meaning of their own. Leave out the kernel, or the other uses of w."
        )
    return found


def _needs_coordinates(problem: Problem, points: Points) -> bool:
    """Whether the problem depends on the features themselves, and not only on their products."""
    in_features = [block for block in problem.variables if block.per_feature]
    by_feature = Coefficient.of(points.features.symbol).T.factors
    inequalities = (each for each in problem.formulation.constraints if not each.is_equality)
    return in_features not in ([], [problem.weights]) or any(
        M.factors[:1] == by_feature for each in inequalities for M, _ in each.relation.excess.terms
    )


def _decision(formulation: Formulation, points: Points) -> Expression | None:
    """Xw + b, from the first row that has Xw. An offset is a scalar that costs nothing."""
    X, priced = points.features.symbol, {v for _, v in formulation.objective.linear.terms}
    for constraint in formulation.constraints:
        terms = constraint.relation.excess.terms
        found = [(M, v) for M, v in terms if v and v.per_feature and X in M.symbols()]
        if len(found) != 1 or found[0][0].factors[-1] != Coefficient.of(X).factors[0]:
            continue
        (M, w), size = found[0], len(points)
        before = [symbol for symbol in M.symbols() if symbol is not X]
        offsets = (
            Term(Coefficient(B.number / M.number).times(ones(size)), b)
            for B, b in terms
            if b and b.items is None and not b.is_helper and b not in priced
            if [symbol for symbol in B.symbols() if symbol.text != "1"] == before
        )
        return Expression((*unknown(w).after(Coefficient.of(X), size).terms, *offsets), size)
    return None
