"""One language that is read and printed: from text to a tree, to matrices, and to the dual.

Read `grammar.py` first, and then `tree.py`. `reading` makes a tree of a text, `printing` a text of
a tree, and `evaluation` gives its value. `shapes` finds the size of each unknown, `lifting` makes a
`formulation` of a tree, which is a QP in symbols, and `duality` has the rules of its dual.
"""
