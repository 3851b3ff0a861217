"""A check for each block, which names the entries at fault by the student's own values."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from svmqp.display.text import listing, number
from svmqp.grading.matrices.comparison import MatrixComparison
from svmqp.grading.matrices.objective import ObjectiveTerm
from svmqp.grading.matrices.rows import RowMatch, Rows
from svmqp.qp.report import Check

_MOST_NAMED = 4
_MOST_PAIRED = 50

_MEANINGS = {
    "P": "the quadratic term",
    "c": "the linear term",
    "G": "the left of the inequalities",
    "h": "the right of the inequalities",
    "A": "the left of the equalities",
    "k": "the right of the equalities",
    "features": "ΦΦᵀ = K",
}


def block_checks(comparison: MatrixComparison) -> tuple[Check, ...]:
    """The lines of the report. Their `culprits` are whole sentences."""
    checks = [
        _term_check(comparison, "P", comparison.P),
        _term_check(comparison, "c", comparison.c),
        *_row_checks(comparison, "Gh", comparison.G, comparison.inequalities),
        *_row_checks(comparison, "Ak", comparison.A, comparison.equalities),
    ]
    if (factor := comparison.factor) is not None and comparison.stated_G is not None:
        rows = [comparison.stated_G.names[i] for i in factor.rows]
        fault = "G does not have exactly one margin constraint for each point."
        if rows:
            fault = f"The features in {listing('row', rows)} of G do not give the kernel's value."
        checks.append(_check(comparison, "features", factor.error, fault, _numbers(rows)))
    return tuple(checks)


def _check(
    comparison: MatrixComparison, name: str, error: float, fault: str, rows: Sequence[int] = ()
) -> Check:
    # The residual is relative too: an absolute one would give the right entry away.
    check = Check(
        name=name,
        formula=_MEANINGS[name],
        residual=float(error),
        relative=float(error),
        tolerance=comparison.tol,
        condition=comparison.submission.letters.get(name, name),
    )
    return check if check else replace(check, culprits=fault, rows=tuple(rows))


def _term_check(comparison: MatrixComparison, name: str, term: ObjectiveTerm | None) -> Check:
    letter = comparison.submission.letters[name]
    if term is None:
        shape = getattr(comparison.submission.matrices, name).shape
        need = "a row and a column" if name == "P" else "one entry"
        fault = f"{letter} has the shape {shape}, and needs {need} for each variable."
        if comparison.submission.conversion and name == "P":
            fault = f"Written as a QP, your problem has {shape[0]} variables, which does not fit."
        return _check(comparison, name, np.inf, fault)
    errors = term.errors(comparison.multiple)
    wrong = np.flatnonzero(~(errors <= comparison.tol))
    places = [comparison.columns[axis[wrong]] for axis in term.places]
    names = comparison.submission.variable_names
    entries = [
        _entry([names[axis[i]] for axis in places], term.given[at])
        for i, at in enumerate(wrong[:_MOST_NAMED])
    ]
    fault = _wrong_entries(letter, entries, len(wrong) > _MOST_NAMED)
    return _check(comparison, name, errors.max(initial=0), fault, np.unique(places[0]).tolist())


def _row_checks(
    comparison: MatrixComparison, names: str, given: Rows | None, match: RowMatch | None
) -> Iterator[Check]:
    left, right = (comparison.submission.letters[name] for name in names)
    if given is None or match is None:
        yield _shape_check(comparison, names)
        return
    entries, missing = match.pair_off(_MOST_PAIRED)
    last, unseen = len(comparison.columns), len(match.wrong) > _MOST_PAIRED
    texts: tuple[list[str], list[str]] = ([], [])
    rows: tuple[list[str], list[str]] = ([], [])
    extra = [given.names[row] for row, column in entries if column is None]
    for row, column in entries:
        if column is not None:
            side, name = int(column == last), given.names[row]
            rows[side].append(name)
            if len(texts[side]) <= _MOST_NAMED:
                place = [name] if side else [name, str(comparison.columns[column] + 1)]
                is_numbered = name.isdigit()
                texts[side].append(
                    _entry(place, given.matrix[row, column]) if is_numbered else name
                )
    faults = [
        [_wrong_entries(letter, found[:_MOST_NAMED], len(found) > _MOST_NAMED)] if found else []
        for letter, found in zip((left, right), texts, strict=True)
    ]
    if extra:
        faults[0].append(f"No constraint of the problem matches {listing('row', extra)} of {left}.")
    if len(missing) and not unseen:
        expected = comparison.expected_G if left == "G" else comparison.expected_A
        lacking = listing("", [expected.names[i] for i in missing], _MOST_NAMED)
        faults[0].append(f"{left} has no row for: {lacking}.")
    error = np.concatenate([match.given_errors, match.expected_errors]).max(initial=0)
    for name, sentences, at_fault in zip(names, faults, (rows[0] + extra, rows[1]), strict=True):
        share = error if sentences or match.agrees else 0.0
        yield _check(comparison, name, share, " ".join(sentences), _numbers(at_fault))


def _shape_check(comparison: MatrixComparison, names: str) -> Check:
    submission, size = comparison.submission, len(comparison.columns)
    left, right = (submission.letters[name] for name in names)
    matrix, vector = (getattr(submission.matrices, name) for name in names)
    if matrix.shape[0] and matrix.shape[1] != size:
        fault = f"{left} has the shape {matrix.shape}, and needs a column for each variable."
        return _check(comparison, names[0], np.inf, fault)
    fault = "lb and ub each need one entry for each variable."
    if vector.shape != matrix.shape[:1]:
        fault = (
            f"{right} has the shape {vector.shape}, and needs one entry for each of the "
            f"{matrix.shape[0]} rows of {left}."
        )
    return _check(comparison, names[1], np.inf, fault)


def _wrong_entries(letter: str, entries: list[str], more: bool) -> str:
    places = [*entries, "and elsewhere"] if more else entries
    return f"{letter} differs in {'; '.join(places)}."


def _entry(place: Sequence[str], value: float) -> str:
    where = f"row {place[0]}, column {place[1]}" if len(place) == 2 else f"entry {place[0]}"
    return f"{where} (you have {number(value, 10)})"


def _numbers(names: Sequence[str]) -> list[int]:
    return sorted({int(name) - 1 for name in names if name.isdigit()})
