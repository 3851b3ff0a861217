"""Our own QP solver, on NumPy and SciPy alone. Read `box.py` first, and then `walk.py`.

The walk is the parametric active-set method. It takes any convex QP, in floats or in fractions, and
traces the paths over a parameter. `block_pivoting.py` and `dual_method.py` are quicker on dense QPs
with a definite P. `svmqp.train.active_set_steps` has the method as it is usually taught.
"""
