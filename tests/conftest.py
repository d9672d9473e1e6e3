import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets. Tests that ask for it skip without one."""
    if not os.environ.get("GECOR_DATA"):
        pytest.skip("set GECOR_DATA to a folder filled by `gecor data fetch`")
    return Path(os.environ["GECOR_DATA"])
