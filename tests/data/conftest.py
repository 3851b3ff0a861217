import os
from pathlib import Path

import pytest


@pytest.fixture
def public_data():
    folder = os.environ.get("SVMQP_DATA")
    if not folder or not Path(folder).is_dir():
        pytest.skip("SVMQP_DATA does not name the folder of public data")
    return Path(folder)
