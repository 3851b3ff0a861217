"""Any convex QP as matrices, with its dual and the verdict on an answer. It knows no SVM.

Read `problem.py` first, and then `kkt.py`, which gives the verdict.

- The checker: `kkt`, `units`, `forward_error`, `exact_data`, `certificates` and `report`.
- What makes a solver's answer better: `scaling`, `relaxations`, `polish` and `refinement`. The
  checker imports no solver of ours, and no polishing.
"""
