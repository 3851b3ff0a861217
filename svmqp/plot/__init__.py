"""Pictures of finished results.

Each function draws on `ax` and returns it. Without `ax` it makes a pyplot figure, which a notebook
shows. Marks and lines grow with matplotlib's font size, and no setting of matplotlib is changed.
Read `any_problem` first: `problem` chooses the picture for any problem.
"""

from svmqp.plot.algorithms import central_path, convergence, gap, smo_box, smo_step
from svmqp.plot.answers import coefficients, frontier
from svmqp.plot.any_problem import problem
from svmqp.plot.blocks import matrices
from svmqp.plot.checks import backends, overview, residuals, slackness
from svmqp.plot.decision import classifier
from svmqp.plot.duality import dual_function, saddle
from svmqp.plot.features import digits, gram, lift
from svmqp.plot.forms import circle, surface
from svmqp.plot.geometry import directions, discriminant, distance, hulls, separators
from svmqp.plot.labellings import shattering
from svmqp.plot.marks import points
from svmqp.plot.parameters import path
from svmqp.plot.paths import (
    alpha_against_C,
    errors_against_C,
    margin_against_C,
    validation_against_C,
)
from svmqp.plot.programs import quadratic_program
from svmqp.plot.sweeps import (
    complexity,
    validation_map,
)
from svmqp.plot.walks import active_set

__all__ = [
    "active_set",
    "alpha_against_C",
    "backends",
    "central_path",
    "circle",
    "classifier",
    "coefficients",
    "complexity",
    "convergence",
    "digits",
    "directions",
    "discriminant",
    "distance",
    "dual_function",
    "errors_against_C",
    "frontier",
    "gap",
    "gram",
    "hulls",
    "lift",
    "margin_against_C",
    "matrices",
    "overview",
    "path",
    "points",
    "problem",
    "quadratic_program",
    "residuals",
    "saddle",
    "separators",
    "shattering",
    "slackness",
    "smo_box",
    "smo_step",
    "surface",
    "validation_against_C",
    "validation_map",
]
