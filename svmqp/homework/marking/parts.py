"""The names of the parts that a sheet treats apart."""

from svmqp.grading.parts import canonical
from svmqp.grading.sets import SETS

__all__ = ["FORMS", "SETS", "canonical"]

FORMS = ("primal", "dual")
