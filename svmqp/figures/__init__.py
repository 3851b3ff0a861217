"""`python -m svmqp.figures DIR` writes the lecture figures.

Read `catalogue.py` first: it lists every figure.
"""
