"""A question with blanks. Numbers are drawn until the problem meets the requirements.

As with the built-in kinds, a seed must give the same numbers in every release.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice, product
from math import ceil, prod
from typing import Any

import numpy as np

from svmqp.data.wording import counted, quoted
from svmqp.display.letters import symbol_of
from svmqp.errors import InputError, SvmqpError
from svmqp.homework.own.numbers import Picks, QuestionNumbers, value_of
from svmqp.homework.own.requirements import read_requirements
from svmqp.homework.papers.markup import pieces
from svmqp.homework.papers.statement import typeset
from svmqp.homework.papers.substitution import as_shown
from svmqp.homework.planting.draws import Draws
from svmqp.homework.planting.variant import Variant, require
from svmqp.kernels import RBF, Polynomial
from svmqp.language.listed import is_listed, read_points
from svmqp.language.printing import to_text
from svmqp.language.reading import read_problem
from svmqp.language.tree import name_of, walk
from svmqp.problems.problem import Problem
from svmqp.problems.typed import parse
from svmqp.svm.problem import hard_margin, soft_margin

MAX_POINTS, MAX_DIMENSION = 20, 5
SURVEYED = 500  # draws are tried, to see whether enough of them are left
_ENOUGH_VARIANTS = 10

_SHARED = ("text", "draw", "data", "require", "picture", "show_problem")
_KERNELS = {"linear": (), "polynomial": ("degree", "gamma", "coef0"), "rbf": ("gamma",)}
_BLANK = re.compile(r"\{\{([^{}]+)\}\}")


class Template:
    """The `table` of a question, which asks for the `parts`."""

    kind = "own"

    def __init__(self, table: Mapping[str, Any], parts: Sequence[str]) -> None:
        self._table, self._parts = dict(table), tuple(parts)
        self._identity = repr((table, parts))
        self.text = table.get("text", "")
        _check_keys(table)
        self._numbers = QuestionNumbers(table.get("draw", {}), table.get("data", {}))
        self._required = read_requirements(table.get("require", {}), asks_status="status" in parts)
        self.size = prod(self._numbers.counts)
        self._problem, self._given = table.get("problem", ""), []
        if "problem" in table and not is_listed(self._problem):
            self._problem = _BLANK.sub(r"(\1)", self._problem)
            used = set(map(name_of, walk(read_problem(self._problem, self._numbers.names))))
            self._given = [name for name in self._numbers.names if symbol_of(name) in used]
        # A misspelt name would be drawn for nothing, and the problem would gain an unknown.
        rest = {k: v for k, v in table.items() if k not in ("draw", "data", "text", "problem")}
        words = repr(
            [
                rest.values(),
                table.get("data", {}).values(),
                _BLANK.findall(f"{self.text} {self._problem}"),
            ]
        )
        for name in self._numbers.names:
            require(
                name in self._given or re.search(rf"(?<![^\W\d]){name}(?![^\W\d_])", words),
                f"It gives {name} a value, and never uses it. Check the spelling.",
            )

    # A worker gets a copy, and should find the variants that its other copies have solved.
    def __eq__(self, other: object) -> bool:
        return isinstance(other, Template) and self._identity == other._identity

    def __hash__(self) -> int:
        return hash(self._identity)

    def attempt(self, draws: Draws) -> Variant | None:
        """A problem, or None if this draw is discarded."""
        picks = self._picks(draws)
        return None if self._failure(picks) else self.variant(picks)

    @lru_cache(maxsize=256)  # noqa: B019 (a run has only a few templates)
    def variant(self, picks: Picks) -> Variant:
        """The problem with these numbers, whether or not it meets the requirements."""
        table, values = self._table, self._numbers.values(picks)
        build: Callable[..., Any]
        if "problem" in table and not is_listed(self._problem):
            given = {name: values[name] for name in self._given}
            build, data = partial(_parsed, self._parts), {"text": self._problem, "values": given}
        else:
            data = _listed(self._problem, values) if self._problem else _machine(table, values)
            build = soft_margin if "C" in data else hard_margin
        shows_problem = table.get("show_problem", True)
        return Variant(
            self.kind,
            build,
            data,
            answer={},
            is_unique=False,
            text=_filled(self.text, values),
            picks=picks,
            shows_problem=shows_problem,
            has_picture=table.get("picture", shows_problem),
        )

    def sample(self) -> Variant:
        """A problem that has all the parts. If none has, the first error says why."""
        errors = []
        for picks in islice(self._survey(), 20):
            try:
                for part in self._parts:
                    self.variant(picks).part(part)
                return self.variant(picks)
            except InputError as error:
                errors.append(error)
        raise errors[0]

    def check_supply(self, students: int) -> None:
        """Refuse requirements that leave too few different problems for the class."""
        needed = self._required.variants or min(ceil(self.size / 2), _ENOUGH_VARIANTS)
        needed, reasons = min(needed, students), Counter[str]()
        for picks in self._survey():
            reasons[self._failure(picks)] += 1
            if reasons[""] >= needed:
                return
        tried, left = reasons.total(), reasons.pop("", 0)
        causes = "; ".join(f"{reason.rstrip('.')} ({n})" for reason, n in reasons.most_common(3))
        advice = "Give draw other numbers to choose from, or require less."
        if left:
            advice += f" To accept so few, put variants = {left} in require."
        raise InputError(
            f"Too few problems are left: {left} of {counted(tried, 'draw')}, and the class needs "
            f"{needed}. " + (f"Discarded for {causes}. " if causes else "") + advice
        )

    def _picks(self, draws: Draws) -> Picks:
        return tuple(draws.between(0, count - 1) for count in self._numbers.counts)

    def _survey(self) -> Iterator[Picks]:
        """Different draws in a fixed order: all of them, if they are few."""
        draws = Draws("survey")
        if self.size <= SURVEYED:
            return iter(draws.shuffled([*product(*map(range, self._numbers.counts))]))
        return islice(dict.fromkeys(self._picks(draws) for _ in range(2 * SURVEYED)), SURVEYED)

    @lru_cache(maxsize=100_000)  # noqa: B019
    def _failure(self, picks: Picks) -> str:
        try:
            variant = self.variant(picks)
            variant.part("status").model()
        except SvmqpError as error:
            return f"an error: {error}"
        if reason := self._required.failure(variant):
            return reason
        for part in self._parts:
            try:
                variant.model(part)
            except SvmqpError as error:
                return f"having no answer to {part}: {error}"
        return ""


def _parsed(parts: Sequence[str], text: str, values: dict[str, Any]) -> Problem:
    """What the student sees is what is marked. They may use a letter that the sheet does not."""
    program, kept = as_shown(text, values, parts)
    used = set(map(name_of, walk(program)))
    return parse(to_text(program), **{n: v for n, v in kept.items() if symbol_of(n) in used})


def _check_keys(table: Mapping[str, Any]) -> None:
    own: tuple[str, ...] = ("problem",)
    if "problem" not in table:
        require(
            {"points", "labels"} <= table.keys(),
            "Give it a problem, or points and labels, or one of the built-in kinds.",
        )
        kernel = table.get("kernel", "linear")
        require(kernel in [*_KERNELS], f"kernel must be one of {', '.join(_KERNELS)}.")
        margin = table.get("margin", "soft" if "C" in table else "hard")
        require(margin in ("hard", "soft"), 'margin must be "hard" or "soft".')
        require((margin == "soft") == ("C" in table), "A soft margin needs C. A hard one has none.")
        own = ("points", "labels", "margin", "C", "kernel", *_KERNELS[kernel])
    for key, value in table.items():
        known = ", ".join(("name", *own, *_SHARED, "marks", "by_hand"))
        require(key in own + _SHARED, f"It has no setting {quoted(key)}. Use {known}.")
        if key in ("text", "problem"):
            require(isinstance(value, str), f"{key} must be text. Put it in 'single quotes'.")
        if key in ("picture", "show_problem"):
            require(isinstance(value, bool), f"{key} must be true or false.")


def _machine(table: Mapping[str, Any], values: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments of `hard_margin` or `soft_margin`."""
    labels = table["labels"]
    if isinstance(labels, list):
        labels = [f"{label}1" if label in ("+", "-") else label for label in labels]
    X, y = (np.array(value_of(entry, values), dtype=object) for entry in (table["points"], labels))

    def number(key: str) -> Fraction:
        require(not np.ndim(value := value_of(table[key], values)), f"{key} must be one number.")
        return value

    require(X.ndim and X.shape[:1] == y.shape, "Give a list of points, and a label for each.")
    data = _points(X.reshape(len(X), -1), y)
    if "C" in table:
        data["C"] = number("C")
    if (kernel := table.get("kernel", "linear")) != "linear":
        settings: Any = {key: number(key) for key in _KERNELS[kernel] if key in table}
        build = partial(RBF, gamma=1) if kernel == "rbf" else partial(Polynomial, degree=2)
        data["kernel"] = build(**settings)
    return data


def _listed(text: str, values: Mapping[str, Any]) -> dict[str, Any]:
    """The same from a problem such as "hard margin: (0, {{a}})+, (1, 1)-"."""
    text = _BLANK.sub(lambda match: f"({value_of(match[1], values)})", text)
    read, svm = read_points(text), parse(text)
    data = _points(read.X, read.y)
    if read.margin != "hard":
        data["C"] = Fraction(1) if read.C is None else read.C
    if svm.has_kernel:
        data["kernel"] = svm.arguments["kernel"]
    return data


def _points(X: np.ndarray, y: Any) -> dict[str, Any]:
    require(
        len(X) <= MAX_POINTS and X.shape[1] <= MAX_DIMENSION,
        f"A sheet has room for {MAX_POINTS} points, in up to {MAX_DIMENSION} dimensions.",
    )
    require(set(y) == {-1, 1}, "The labels must be 1 and -1, with some of each.")
    return {"X": X.tolist(), "y": [*map(int, y)]}


def _filled(text: str, values: Mapping[str, Any]) -> str:
    r"""The text with a value in each {{blank}}.

    >>> print(_filled(r"{{a}} and $x + {{a}} = \frac{{2a}}{3}$", {"a": -6}))
    $-6$ and $x + {(-6)} = \frac{-12}{3}$
    """

    def written(match: re.Match[str], is_formula: bool) -> str:
        try:
            latex = typeset(value_of(match[1], values))
        except InputError as error:
            raise InputError(f"{match[0]} in its text: {error}") from None
        if not is_formula:
            return latex if latex.isdigit() else f"${latex}$"
        before, after = match.string[: match.start()].rstrip(), match.string[match.end() :]
        is_operand = before.endswith(("+", "-", r"\cdot", r"\times"))
        is_base = after.startswith("^") and not latex.isdigit() and latex[0] != "("
        return f"{{({latex})}}" if is_base or (is_operand and latex[0] == "-") else f"{{{latex}}}"

    found = []
    for words, formula in pieces(text):
        filled = _BLANK.sub(
            partial(written, is_formula=bool(formula)),
            words.replace("$", r"\$") if not formula else words,
        )
        fence = {"inline": "$", "displayed": "$$"}.get(formula, "")
        found.append(f"{fence}{filled}{fence}")
    return "".join(found)
