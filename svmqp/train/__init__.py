"""`fit`, `certify`, and the algorithms that use the SVM's structure.

Those exported here are the plain ones, written to be read and stepped through.
"""

from svmqp.train.active_set import ActiveSetStep, active_set_steps
from svmqp.train.pair_rules import SMOState
from svmqp.train.steps import coordinate_ascent, smo_steps

__all__ = ["ActiveSetStep", "SMOState", "active_set_steps", "coordinate_ascent", "smo_steps"]
