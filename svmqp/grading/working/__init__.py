"""A derivation of several lines, with a verdict for each. Read `check.py` first."""
