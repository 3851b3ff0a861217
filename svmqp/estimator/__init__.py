"""The scikit-learn classifier."""

from svmqp.estimator.svc import SVC

__all__ = ["SVC"]
