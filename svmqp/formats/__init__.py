"""A QP from a file (npz, JSON, MAT, MPS, QPS or LP) or from cvxpy, and the files that we save.

Read imported.py first, which is what every reader returns, and then reader.py.
"""

from svmqp.formats.imported import ImportedQP
from svmqp.formats.json_file import parse_object
from svmqp.formats.reader import MAX_TEXT_BYTES, is_typed, naming, qp_format, read_file, read_qp

__all__ = [
    "MAX_TEXT_BYTES",
    "ImportedQP",
    "is_typed",
    "naming",
    "parse_object",
    "qp_format",
    "read_file",
    "read_qp",
]
