"""The two-phase simplex method (Chvátal, Linear Programming, chapters 2 and 3)."""

from collections.abc import Generator, Iterator

from svmqp.errors import InputError
from svmqp.problems.conversion import ProblemLike, as_problem
from svmqp.train.simplex.record import SimplexStep, infeasible, unbounded
from svmqp.train.simplex.standard_form import StandardForm
from svmqp.train.simplex.tableau import Tableau

RULES = ("dantzig", "bland")


def simplex_steps(problem: ProblemLike, rule: str = "dantzig") -> Iterator[SimplexStep]:
    """Solve a linear program with tableaux in fractions. Yields each tableau with its pivot.

    In each step a variable with a negative reduced cost enters the basis. It rises until a basic
    variable reaches 0, and that one leaves: the ratio test finds it. When no reduced cost is
    negative, the vertex is optimal, and the last row holds the solution of the dual.

    If 0 is not feasible, phase I first minimises the sum of the artificial variables. After the
    last tableau of a problem without an optimum, InfeasibleError or UnboundedError is raised.

    Args:
        problem: Any problem with a linear objective and linear constraints.
        rule: Which variable enters. "dantzig" takes the most negative reduced cost, and "bland"
            the first negative one. Dantzig's rule can return to an earlier basis. If it does,
            Bland's rule takes over, which cannot.

    >>> from svmqp import QP
    >>> lp = QP(c=[-1, -1], G=[[1, 2], [3, 1]], h=[4, 6], lb=0)
    >>> for step in simplex_steps(lp):
    ...     print(*step.x, step.objective)
    0 0 0
    2 0 -2
    8/5 6/5 -14/5
    >>> print(*step.lam)
    2/5 1/5 0 0
    """
    rule = rule_named(rule)
    form = StandardForm(as_problem(problem))
    return _both_phases(form, rule)


def _both_phases(form: StandardForm, rule: str) -> Iterator[SimplexStep]:
    tableau = form.start
    if tableau.phase == 1:
        tableau = yield from _minimise(form, tableau, rule)
        if tableau.entries[-1, -1] != 0:  # some artificial variable cannot reach 0
            yield SimplexStep(form=form, tableau=tableau)
            raise infeasible(form, tableau)
        tableau = yield from _remove_artificials(form, tableau)
        yield SimplexStep(form=form, tableau=tableau)
        tableau = form.phase_two(tableau)
    tableau = yield from _minimise(form, tableau, rule)
    yield SimplexStep(form=form, tableau=tableau)


def _minimise(
    form: StandardForm, tableau: Tableau, rule: str
) -> Generator[SimplexStep, None, Tableau]:
    """Pivot until no reduced cost is negative, and return that tableau."""
    visited = set()
    while improving := tableau.improving():
        if frozenset(tableau.basis) in visited:
            rule = "bland"
        visited.add(frozenset(tableau.basis))
        column = improving[0] if rule == "bland" else min(improving, key=tableau.costs.__getitem__)
        ratios = tableau.ratios(column)
        # Of the rows with the least ratio, take the one whose basic variable comes first.
        row = min(ratios, key=lambda i: (ratios[i], tableau.basis[i]), default=None)
        yield SimplexStep(form=form, tableau=tableau, column=column, row=row, rule=rule)
        if row is None:
            raise unbounded(form, tableau, column)
        tableau = tableau.pivot(row, column)
    return tableau


def _remove_artificials(
    form: StandardForm, tableau: Tableau
) -> Generator[SimplexStep, None, Tableau]:
    """Swap out each artificial variable that is still basic. It is 0, so the vertex stays.

    Where its row has no other entry, that constraint repeats the others and does no harm.
    """
    for row, basic in enumerate(tableau.basis):
        others = (j for j in range(len(tableau.columns)) if j not in tableau.artificial)
        column = next((j for j in others if tableau.entries[row, j] != 0), None)
        if basic in tableau.artificial and column is not None:
            yield SimplexStep(form=form, tableau=tableau, column=column, row=row)
            tableau = tableau.pivot(row, column)
    return tableau


def rule_named(rule: str) -> str:
    """One of `RULES`, from a name such as "Bland's rule"."""
    name = str(rule).lower().removesuffix(" rule").removesuffix("'s").removesuffix("’s")
    if name not in RULES:
        raise InputError(f"rule={rule!r} is unknown. Choose 'dantzig' or 'bland'.")
    return name
