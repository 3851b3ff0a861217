"""Problems that are built round a tidy answer.

Read `kinds.py` first, which lists them, and then `programs.py`, which plants the optimum of a QP.

A seed must give the same problem in every release. So every choice here is made in integers and
fractions, and no draw, range, default or test may change. A new behaviour needs a new option.
"""
