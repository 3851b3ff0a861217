"""The one printer: a tree as plain text or as LaTeX. Both read back as the same tree."""

import re

from svmqp.display.text import for_console
from svmqp.language.latex import LatexNotation
from svmqp.language.notation import JOINT, AsciiNotation, PlainNotation
from svmqp.language.tree import Node, names
from svmqp.language.words import FUNCTIONS, KEYWORDS, Vocabulary


def to_text(node: Node) -> str:
    """The tree in Unicode.

    >>> from svmqp.language.reading import read_formula
    >>> to_text(read_formula("1/2 ||w||^2 + C sum_i xi_i"))
    '½‖w‖² + CΣᵢξᵢ'
    """
    notation = PlainNotation()
    notation.sum_sign = "∑" if "Σ" in names(node) else "Σ"  # Σ may be a covariance matrix
    text = notation.show(node)
    words = Vocabulary(text.replace(JOINT, ""))

    def joined(match: re.Match[str]) -> str:
        letters = match[0].split(JOINT)
        word = "".join(letters)
        is_clear = words.splits(word) == [letters] and word.lower() not in KEYWORDS | FUNCTIONS
        is_clear = is_clear and word[-1] not in "ijk"  # xj may be read as xⱼ
        return word if is_clear else " ".join(letters)

    return re.sub(rf"[A-Za-z](?:{JOINT}[A-Za-z])+", joined, text)


def to_latex(node: Node) -> str:
    r"""The tree for LaTeX with amsmath and amssymb, or for MathJax, without the $ around it.

    >>> from svmqp.language.reading import read_formula
    >>> print(to_latex(read_formula("3 lambda - lambda^2/8")))
    3\lambda - \frac{\lambda^{2}}{8}
    """
    return re.sub(r"(?<!\\) +(?=[ _^),]|$)", "", LatexNotation().show(node))


def to_console(node: Node) -> str:
    """As `to_text`, but in ASCII if standard output cannot show that."""
    text = to_text(node)
    return text if for_console(text) == text else for_console(AsciiNotation().show(node))
