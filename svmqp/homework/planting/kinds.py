"""`generate`: the kinds of problem, and the structure that each can be given."""

from collections.abc import Mapping
from fractions import Fraction
from numbers import Integral
from typing import Any, Protocol

from svmqp.errors import InputError
from svmqp.grading import typed
from svmqp.homework.planting.draws import Draws
from svmqp.homework.planting.machines import Machine
from svmqp.homework.planting.programs import PlantedProgram
from svmqp.homework.planting.variant import MAX_DENOMINATOR, Variant, require
from svmqp.problems.problem import Problem
from svmqp.qp.problem import QP

# Each kind's options, with their defaults. All of them also take `degenerate`.
KINDS: dict[str, dict[str, Any]] = {
    "hard_margin": {"points": 6, "dimension": 2, "support": None},
    "soft_margin": {"points": 6, "dimension": 2, "free": 2, "at_C": 1, "C": 1},
    "kernel": {"points": 7, "dimension": 2, "free": 3, "at_C": 0, "C": None, "degree": 2},
    "regression": {"points": 5, "dimension": 1, "free": 2, "at_C": 1, "C": 4, "epsilon": 1},
    "qp": {"variables": 2, "inequalities": 3, "active": 1, "equalities": 0},
    "lp": {"variables": 2, "inequalities": 4, "active": None, "equalities": 0},
    "projection": {"variables": 2, "inequalities": 3, "active": 1, "equalities": 0},
}
_RANGES = {"points": (2, 20), "dimension": (1, 3), "degree": (2, 3), "variables": (1, 5)}
_ATTEMPTS = 100_000


class Structure(Protocol):
    """A built-in kind with its options, or a lecturer's own question."""

    @property
    def kind(self) -> str: ...

    def attempt(self, draws: Draws) -> Variant | None: ...


def generate(kind: str, *, seed: int | str, **structure: object) -> Problem | QP:
    """A problem to do by hand: small whole data, and an answer with denominators of at most 12.

    The answer is planted, and then proved by `solve_exact`. It is unique, unless degenerate=True
    asks for one that is not. A seed gives the same problem on every machine and in every release.

    Args:
        kind: "hard_margin", "soft_margin" or "kernel" for an SVM, "qp" or "lp" for a QP, and
            "regression" or "projection" for `problems.svr` or `problems.projection`.
        seed: A whole number, or any text.
        structure: For the learning problems, `points` and `dimension`; the number of `support`
            vectors of a hard margin, or else how many are `free` and `at_C`; and `C`, `degree` and
            `epsilon`. For the others, `variables`, `inequalities`, `active` and `equalities`.
            By default an SVM has 6 points in the plane, and a QP 2 variables and 3 inequalities.

    >>> from svmqp import solve_exact
    >>> svm = generate("soft_margin", points=6, free=2, at_C=1, seed=17)
    >>> sum(0 < alpha < 1 for alpha in solve_exact(svm).alpha)
    2
    """
    variant = plant(plan(kind, structure), seed)
    variant.prove()
    return variant.problem


def plan(kind: str, structure: Mapping[str, Any]) -> Machine | PlantedProgram:
    """The structure with its defaults, or an error if no problem has it."""
    if not isinstance(kind, str) or kind not in KINDS:
        raise InputError(f"There is no kind {kind!r}. Choose from {', '.join(KINDS)}.")
    options: dict[str, Any] = KINDS[kind] | {"degenerate": False}
    for name, value in structure.items():
        require(name in options, f"{kind} has no option {name!r}. It has {', '.join(options)}.")
        if value is not None:
            options[name] = _checked(name, value)
    if "variables" in options:
        if options["active"] is None:
            options["active"] = max(options["variables"] - options["equalities"], 0)
        return PlantedProgram(kind, **options)
    if kind == "hard_margin":
        support, usual = options.pop("support"), min(3, options["dimension"] + 1, options["points"])
        options.update(free=usual if support is None else support, at_C=0)
    for name in options.keys() & {"C", "epsilon"}:
        options[name] = options[name] and Fraction(options[name])
    return Machine(kind, **options)


def plant(structure: Structure, seed: int | str) -> Variant:
    """The first tidy problem that the seed leads to."""
    if isinstance(seed, bool) or not isinstance(seed, Integral | str):
        raise InputError(f"seed={seed!r} is neither a whole number nor text. Give one of those.")
    draws = Draws(f"{structure.kind} {seed}")
    for _ in range(_ATTEMPTS):
        if variant := structure.attempt(draws):
            return variant
    raise InputError(
        f"No tidy {structure.kind} problem with this structure turned up in {_ATTEMPTS:,} tries. "
        "Ask for fewer points, support vectors or active rows, or for a C nearer to 1."
    )


def _checked(name: str, value: Any) -> Any:
    if name == "degenerate":
        require(isinstance(value, bool), f"degenerate={value!r} is neither true nor false.")
        return value
    if name in ("C", "epsilon"):
        number = typed.number(value, name)
        require(
            0 < number <= 100, f"{name}={value!r} is out of range. Give one above 0, up to 100."
        )
        fraction = Fraction(number).limit_denominator(MAX_DENOMINATOR)
        require(
            float(fraction) == number,
            f"{name}={value!r} is not tidy. Give a denominator of at most 12, as in '1/3'.",
        )
        return fraction
    low, high = _RANGES.get(name, (0, 10))
    require(
        isinstance(value, Integral) and not isinstance(value, bool) and low <= int(value) <= high,
        f"{name}={value!r} is out of range. Give a whole number from {low} to {high}.",
    )
    return int(value)
