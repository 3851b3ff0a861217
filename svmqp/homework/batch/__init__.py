"""A whole class: from the roster and what was handed in, to the marks and the upload.

Read `roster.py` first, then `submissions.py` and `results.py`.
"""
