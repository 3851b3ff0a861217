"""A student's matrices beside the standard ones, entry by entry. Read `comparison.py` first."""
