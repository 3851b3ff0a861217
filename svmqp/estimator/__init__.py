"""The scikit-learn classifier.

Read `svc.py` first, and then `training.py`.
"""

from svmqp.estimator.svc import SVC

__all__ = ["SVC"]
