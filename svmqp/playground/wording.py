"""Sentences for somebody who has a screen with buttons, and no Python prompt."""

import re

from svmqp.display.text import printable
from svmqp.errors import SvmqpError

# An argument such as time_limit=5, a name such as svmqp.fit, a call, or a shell command.
_CODE = re.compile(r"\b[a-z_]{3,}=|\b[a-z]+_[a-z]{3,}\b|\bsvmqp\.\w|\w\(\)|\bpip install|`")


def without_code(message: str) -> str:
    """The message without its advice on Python. The first sentence gives the cause, and stays.

    >>> without_code("Time ran out. Give time_limit=60. Or use fewer points.")
    'Time ran out. Or use fewer points.'
    """
    cause, *advice = re.split(r"(?<=\.) (?=[A-Z])", message)
    cause = re.sub(r"\btime_limit(=| of )([\d.]+)( s)?", r"the time limit of \2 s", cause)
    cause = re.sub(r" \(its last status was [^)]*\)|; \w+\(\)[^.]*", "", cause)
    kept = " ".join([cause, *(sentence for sentence in advice if not _CODE.search(sentence))])
    return "\n".join(map(printable, kept.replace("back-end", "solver").split("\n")))


def explain(error: Exception | None) -> str:
    """What to say about any error."""
    if isinstance(error, SvmqpError):
        return without_code(str(error))
    return f"The computation failed ({printable(str(error))[:200]}). That is a fault in svmqp."
