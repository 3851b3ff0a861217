import os
from pathlib import Path

import pytest

from tests.playground.hand import chromium
from tests.site.visit import serve


@pytest.fixture(scope="session")
def site():
    """A site built with --pyodide. Building takes minutes, so it is done once, before the tests."""
    if not os.environ.get("SVMQP_SITE"):
        pytest.skip("SVMQP_SITE does not name a built site.")
    return Path(os.environ["SVMQP_SITE"])


@pytest.fixture(scope="module")
def browser(site):
    with chromium() as opened:
        yield opened


@pytest.fixture(scope="module")
def server(site):
    with serve(site) as running:
        yield running
