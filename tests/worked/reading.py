"""Reads the formulas of a worked solution back from its LaTeX, and knows nothing of its making."""

import itertools
import operator
import re

import numpy as np

_NOISE = r"\\Big[lr]|\\[, ]|\\q?quad( \{\})?|\\;"
_TOKEN = re.compile(
    r"\\sum_\{\w\}|\\t?frac|\\mathbf\{1\}|\{\\text\{\w+\}\}|\{\\cdot\}10\^\{-?\d+\}|\{-\}"
    r"|\^\{-1\}|\^\\top|\^[2*+-]|_\{\w+\}|_i|\\[A-Za-z]+|\d+\.?\d*|\S"
)
_SIGNS = {
    "=": lambda d, tol: abs(d) <= tol,
    r"\approx": lambda d, tol: abs(d) <= max(tol, 1e-5),
    r"\le": lambda d, tol: d <= tol,
    r"\ge": lambda d, tol: d >= -tol,
    "<": lambda d, tol: d < -tol,
    ">": lambda d, tol: d > tol,
}
_ENDS = {*_SIGNS, "+", "-", ")", "}", ",", None}


def steps(markdown):
    """The (label, formula) of each displayed line, under the title of its step."""
    found = {}
    for title, text in re.findall(r"\*\*\d+\. (.*?)\.\*\*(.*?)(?=\*\*\d|\Z)", markdown, re.S):
        lines = found[title] = []
        for body in re.findall(r"\\begin\{alignedat\}\{3\}\n(.*?)\n\\end", text, re.S):
            for row in body.split(" \\\\\n"):
                label, formula = row[1:].split(" &&")[:2]
                if formula.startswith(r"\quad {}"):
                    label, formula = lines[-1][0], lines.pop()[1] + formula
                lines.append((label, formula))
    return found


def value(formula, values):
    """The value of an expression."""
    reader = Reader(formula)
    result = reader.sum()(values)
    assert reader.peek() is None, formula
    return result


def holds(formula, values, tol):
    """Whether relations, or an implication, hold for every value of their free indices."""
    formula = re.sub(r",\\quad \{\\text\{for all \}\}\w", "", formula)
    premise, _, conclusion = formula.rpartition(r"\Rightarrow")
    ranges = (range(values[f"#{i}"] if re.search(rf"_\{{?\w?{i}", formula) else 1) for i in "ik")
    for i, k in itertools.product(*ranges):
        at = values | {"i": i, "k.": k}
        if Reader(premise).relations(at, tol) and not Reader(conclusion).relations(at, tol):
            return False
    return True


def _key(index):
    return "k." if index == "k" else index  # k is also the right side of Ax = k


def _times(a, b):
    return a @ b if np.ndim(a) and np.ndim(b) else a * b


def _both(operation, left, right):
    return lambda at: operation(left(at), right(at))


def _then(operation, inner):
    return lambda at: operation(inner(at))


class Reader:
    """Each method reads one construct, and returns its value as a function of the symbols."""

    def __init__(self, formula):
        self.tokens = _TOKEN.findall(re.sub(_NOISE, " ", formula))
        self.in_norm = False

    def peek(self):
        return self.tokens[0] if self.tokens else None

    def take(self, *wanted):
        return self.tokens.pop(0) if not wanted or self.peek() in wanted else None

    def relations(self, at, tol):
        verdicts = []
        while self.tokens:
            left, count = self.sum()(at), len(verdicts)
            while sign := self.take(*_SIGNS):
                right = self.sum()(at)
                verdicts.append(np.all(_SIGNS[sign](np.subtract(left, right), tol)))
                left = right
            assert len(verdicts) > count and (self.take(",") or not self.tokens), self.tokens
        return all(verdicts)

    def sum(self):
        total = _then(operator.neg, self.product()) if self.take("{-}") else self.product()
        while sign := self.take("+", "-"):
            total = _both(operator.add if sign == "+" else operator.sub, total, self.product())
        return total

    def product(self):
        result = self.power()
        while self.peek() not in _ENDS and not (self.in_norm and self.peek() == r"\Vert"):
            self.take(r"\cdot")
            result = _both(_times, result, self.power())
        return result

    def power(self):
        result = self.factor()
        operations = {"^2": np.square, r"^\top": np.transpose, "^{-1}": np.linalg.inv}
        while mark := self.take(*operations, "_i"):
            if mark == "_i":
                result = _both(operator.getitem, result, lambda at: at["i"])
            else:
                result = _then(operations[mark], result)
        return result

    def until(self, closing):
        parts = [self.sum()]
        while self.take(","):
            parts.append(self.sum())
        assert self.take(closing), self.tokens
        return parts[0] if len(parts) == 1 else lambda at: np.array([part(at) for part in parts])

    def factor(self):
        token = self.take()
        if token[0].isdigit():
            power = self.take()[12:-1] if (self.peek() or "").startswith(r"{\cdot}") else "0"
            return lambda at: float(f"{token}e{power}")
        if token.startswith(r"\sum"):
            index, term = token[-2], self.product()
            count = "#k" if index == "k" else "#i"
            return lambda at: sum(term(at | {_key(index): n}) for n in range(at[count]))
        if token.endswith("frac"):
            return _both(operator.truediv, self.factor(), self.factor())
        if token in "({":
            return self.until(")" if token == "(" else "}")
        if token == r"\Vert":
            self.in_norm = True
            inside = self.until(token)
            self.in_norm = False
            return _then(np.linalg.norm, inside)
        if token in (r"\varphi", "K") and self.take("("):  # x stands for its features
            inside = self.until(")")
            return _then(lambda pair: pair[0] @ pair[1], inside) if token == "K" else inside
        return self.symbol(token)

    def symbol(self, token):
        name = re.sub(r"\\text|\\mathbf|[\\{}]", "", token) + (self.take("^*", "^+", "^-") or "")
        index = self.take()[2:-1] if (self.peek() or "").startswith("_{") else ""
        if index.isdigit():
            return lambda at: at[name + index]
        return lambda at: np.asarray(at[name])[tuple(at[_key(i)] for i in index)]
