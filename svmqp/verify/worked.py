"""The worked solution that --worked writes."""

from svmqp.errors import InputError
from svmqp.verify.verification import Verification
from svmqp.worked import derive


def render(verification: Verification, suffix: str) -> bytes:
    """A whole LaTeX document for .tex, and else Markdown."""
    if verification.subject.problem is None:
        raise InputError("there is no problem to derive.")
    worked = derive(verification.subject.problem)
    return (worked.to_latex(standalone=True) if suffix == ".tex" else worked.to_markdown()).encode()
