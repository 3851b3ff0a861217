"""Support vector machines as explicit quadratic programs."""

__version__ = "0.1.0"
