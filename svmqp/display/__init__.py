"""Tables, matrices and progress as text, HTML and LaTeX. This layer knows no optimization.

Read `table.py` first: every result shows itself through `Displayed`.
"""
