"""The algorithms as they are taught, one step at a time: simplex, the active-set method and SMO.

They are written to be read, and not to be fast. Start with `simplex/steps.py`.
"""

from svmqp.train.active_set import ActiveSetStep, active_set_steps
from svmqp.train.pair_rules import SMOState
from svmqp.train.simplex import SimplexStep, Tableau, simplex_steps
from svmqp.train.smo import coordinate_ascent, smo_steps

__all__ = [
    "ActiveSetStep",
    "SMOState",
    "SimplexStep",
    "Tableau",
    "active_set_steps",
    "coordinate_ascent",
    "simplex_steps",
    "smo_steps",
]
