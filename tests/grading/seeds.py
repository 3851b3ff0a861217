"""Seeds for a property test."""

import pytest


def seeds(count, quick):
    """The first few run by default, and the others with the slow tests."""
    return [pytest.param(i, marks=[pytest.mark.slow] * (i >= quick)) for i in range(count)]
