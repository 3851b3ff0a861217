"""`fit`, `certify`, and the algorithms that use the SVM's structure.

The two exported here are the plain ones, written to be read and stepped through.
"""

from svmqp.train.steps import coordinate_ascent, smo_steps

__all__ = ["coordinate_ascent", "smo_steps"]
