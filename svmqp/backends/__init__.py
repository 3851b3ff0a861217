"""From a QP to a solver and back. This is the only layer that imports cvxpy."""
