"""Set-up for the commands that load Keras."""

import logging
import os


def start_keras(default_backend: str = "jax") -> None:
    """Call before importing anything that imports Keras. Progress goes to stderr."""
    os.environ.setdefault("KERAS_BACKEND", default_backend)
    os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
    logging.basicConfig(format="%(message)s")
    logging.getLogger("keras_models").setLevel(logging.INFO)
