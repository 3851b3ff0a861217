"""The simplex method with tableaux, in fractions. Read `tableau` first, and then `steps`."""

from svmqp.train.simplex.record import SimplexStep
from svmqp.train.simplex.steps import simplex_steps
from svmqp.train.simplex.tableau import Tableau

__all__ = ["SimplexStep", "Tableau", "simplex_steps"]
