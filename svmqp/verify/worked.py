"""The worked solution that --worked writes."""

from svmqp.verify.verification import Verification
from svmqp.worked import derive


def render(verification: Verification, suffix: str) -> bytes:
    """A whole LaTeX document for .tex, and else Markdown."""
    worked = derive(verification.subject.problem)
    return (worked.to_latex(standalone=True) if suffix == ".tex" else worked.to_markdown()).encode()
