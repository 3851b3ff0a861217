"""Any convex QP: its dual, its KKT check, its certificates and its polish. This layer knows no SVM."""
