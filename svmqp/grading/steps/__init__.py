"""Iterations that were done by hand. Start with `check`; each method has a file of its own.

From where the student stands, we make every move that the method allows, and see whether their next
iterate is one of them. If it is not, we make the usual wrong moves, to name the mistake.
"""
