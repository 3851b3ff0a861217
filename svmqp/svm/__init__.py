"""The SVM problem: its QPs, its model and its checks. This layer knows no solver."""
