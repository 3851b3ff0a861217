"""The KKT points of a small smooth problem, convex or not, found exactly with SymPy.

Read `cases` first: it is the method of the course. `search` collects its points and says which are
global. `check` substitutes each one back. The other files solve equations or prove one fact each.
Nothing is imported here, so that SymPy loads only when it is needed.
"""
