"""The interior-point method for the linear SVM. Read `interior_point.py` first."""
