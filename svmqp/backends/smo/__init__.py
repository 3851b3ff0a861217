"""The tuned SMO. `svmqp.train.smo` has the plain one, which is the place to start reading."""

from svmqp.backends.smo.driver import fit_smo, resume_smo

__all__ = ["fit_smo", "resume_smo"]
