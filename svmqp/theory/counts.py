"""The whole numbers that the experiments take as options."""

from numbers import Integral

from svmqp.errors import InputError


def as_count(value: object, name: str, least: int, most: int) -> int:
    """A whole number from `least` to `most`."""
    if not (isinstance(value, Integral) and least <= int(value) <= most):
        raise InputError(f"{name}={value!r}. Give a whole number from {least} to {most:,}.")
    return int(value)
