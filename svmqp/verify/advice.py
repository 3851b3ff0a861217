"""The library advises Python's keywords. A user of the command needs its flags instead."""

import re

from svmqp.display.table import Table

# Each pattern is a phrase of our own, and never a bare word that a label or a name could be.
_FLAGS = {
    r"Use backend='smo' for a kernel, backend='ipm' for the linear kernel, or working_set=True: "
    r"none of them": "Use --backend smo for a kernel, or --backend ipm for the linear kernel: "
    "neither",
    r"Use svmqp\.fit\(svm, [^)]*\), or a": "Use a",
    r"\bUse primal\(\)\.dual\(\), which has no K": "Use fewer points",
    r"\bsolve_exact(\(\w+\))? decides": "--exact decides",
    r"; to_dict\(\) has": "; --json has",
    r"\bbackend=['\"]([\w-]+)['\"]": r"--backend \1",
    r"\b(Try|with) polish=True": r"\1 polishing (leave out --raw)",
    r"\b(at|with|or|Use|Give) tol=": r"\1 --tol ",
    r"\braise tol\b": "raise --tol",
    r"\boffset='minus' \(--offset minus\)": "--offset minus",
    r"\b(larger|longer|[Rr]aise) time_limit\b": r"\1 --time-limit",
    r"\bsvm\.projected\(\)( \(--project\))?": "--project",
    r"regression \(target='numbers'\)": "regression, as with --problem svr",
    r"\buse soft_margin\b": "give -C in place of --hard",
}


def with_flags(block: str | Table) -> str | Table:
    """A sentence is reworded, and a table stays as it is."""
    return reworded(block) if isinstance(block, str) else block


def reworded(sentence: str) -> str:
    """The sentence with flags in place of keywords.

    >>> reworded("Try polish=True, or backend='osqp'.")
    'Try polishing (leave out --raw), or --backend osqp.'
    """
    for phrase, flags in _FLAGS.items():
        sentence = re.sub(phrase, flags, sentence)
    return sentence
