"""Marking formulas and lines of working, in a student's own letters and signs.

Read `parts.py` first, which lists what can be asked. A problem becomes a `Setting` in SymPy's
symbols, `conventions.py` finds out which letter is which multiplier, and each other file judges one
kind of formula. Only `parts.py` is imported before it is needed, because SymPy is slow to import.
"""
