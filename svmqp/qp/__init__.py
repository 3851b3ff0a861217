"""Any convex QP, with its dual, KKT check, certificates and polish. This layer knows no SVM."""
