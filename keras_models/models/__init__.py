"""The architectures, in Keras."""

from pkgutil import resolve_name

import numpy as np

from keras_models.architectures import ARCHITECTURES
from keras_models.models.network import Network
from keras_models.spec import ModelSpec


def build_network(
    spec: ModelSpec, dropout: float = 0.0, vectors: np.ndarray | None = None
) -> Network:
    """With random weights. `vectors` has a row for each word of the vocabulary."""
    return resolve_name(ARCHITECTURES[spec.architecture].network)(spec, dropout, vectors)
