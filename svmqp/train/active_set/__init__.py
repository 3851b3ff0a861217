"""The primal active-set method, written to be read. Start with `steps`.

The back-end "active-set" is a relative that needs no feasible start: see `svmqp.active_set`.
"""

from svmqp.train.active_set.record import ActiveSetStep
from svmqp.train.active_set.steps import active_set_steps

__all__ = ["ActiveSetStep", "active_set_steps"]
