"""The functions that solve a problem, each written once for every kind. Read `solve.py` first.

Each begins with `as_problem`. What only the SVM has is a hook, in `svm.py` and `exact_svm.py`.
"""
