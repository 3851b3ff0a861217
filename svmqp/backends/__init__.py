"""From a QP to a solver and back. This is the only layer that imports cvxpy.

Read `solve.py` first. `registry.py` has the solvers by name, and `cvxpy_adapter.py` calls five of
them. `smo/` and `ipm/` are our own fast solvers for the SVM.
"""
