"""The SVM problem: its QPs, its model and its checks. This layer knows no solver.

Read `problem.py` first, and then `conditions.py`, which has the checks.
"""
