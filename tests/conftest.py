import os
from pathlib import Path

import pytest

# Tiny networks spend their time in being compiled, which TensorFlow does sooner than JAX.
os.environ.setdefault("KERAS_BACKEND", "tensorflow")
os.environ.setdefault("JAX_DISABLE_MOST_OPTIMIZATIONS", "1")
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

os.environ |= {"HAYSTACK_TELEMETRY_ENABLED": "False", "LANGSMITH_TRACING": "false"}


@pytest.fixture(scope="session")
def public_data():
    """The folder of public data sets. Tests that ask for it skip without one."""
    if not os.environ.get("GECOR_DATA"):
        pytest.skip("set GECOR_DATA to a folder filled by `gecor data fetch`")
    return Path(os.environ["GECOR_DATA"])
