"""Whether two QPs state one problem, in whatever variables and rows they are written.

Read `program.py` first. `matching.py` finds out which variable is which, and `proof.py` then shows
that the two have the same feasible set, and the same objective on it.
"""
