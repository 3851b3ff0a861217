"""The steps of the command, in their order: `prepare`, `make` and `mark`.

Each returns what is to be printed.
"""
