"""`solve`, `fit`, `certify` and `solve_exact`, each written once for every problem."""
