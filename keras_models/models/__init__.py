"""The architectures, in Keras."""

import numpy as np

from keras_models.models.network import Network
from keras_models.models.span import SpanNetwork
from keras_models.models.token import TokenNetwork
from keras_models.spec import ModelSpec


def build_network(
    spec: ModelSpec, dropout: float = 0.0, vectors: np.ndarray | None = None
) -> Network:
    """With random weights. `vectors` has a row for each word of the vocabulary."""
    kind = SpanNetwork if spec.architecture == "span" else TokenNetwork
    return kind(spec, dropout, vectors)
