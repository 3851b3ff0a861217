"""What the lectures demonstrate: geometry, sensitivity and generalisation.

Each file stands alone. Read `ranging` first: it is a short use of `path`, whose method is in
`svmqp.solving.path`.
"""

from svmqp.solving.path import path
from svmqp.solving.path.svm import path_C
from svmqp.theory.active import ActiveRun, active_learning
from svmqp.theory.discriminant import gaussian_discriminant
from svmqp.theory.generalisation import LeaveOneOut, leave_one_out, simulate_risk
from svmqp.theory.geometry import (
    directional_margin,
    nearest_points,
    project_on_plane,
    signed_distance,
)
from svmqp.theory.lagrange import circle_stationary_points
from svmqp.theory.perceptron import Perceptron, perceptron
from svmqp.theory.prices import sensitivity
from svmqp.theory.problem_paths import path_frontier, path_lasso
from svmqp.theory.ranging import ranges
from svmqp.theory.shattering import shatter
from svmqp.theory.spectrum import spectrum_kernel
from svmqp.theory.sweep import sweep_C

__all__ = [
    "ActiveRun",
    "LeaveOneOut",
    "Perceptron",
    "active_learning",
    "circle_stationary_points",
    "directional_margin",
    "gaussian_discriminant",
    "leave_one_out",
    "nearest_points",
    "path",
    "path_C",
    "path_frontier",
    "path_lasso",
    "perceptron",
    "project_on_plane",
    "ranges",
    "sensitivity",
    "shatter",
    "signed_distance",
    "simulate_risk",
    "spectrum_kernel",
    "sweep_C",
]
