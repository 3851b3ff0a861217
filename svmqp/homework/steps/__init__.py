"""The steps of the command, in their order: `prepare`, `make` and `mark`.

Read `make.py` first, and then `mark.py`. Each step returns what is to be printed.
"""
