"""The parametric active-set method, which runs in floating point and in fractions alike.

`box` writes the KKT conditions in one uniform way, and `walk` is the method. The rest is its
floating-point arithmetic; the rational one is in `svmqp.exact`.
"""
