"""The architectures, in Keras."""

import numpy as np

from keras_models.models.dialogue import DialogueNetwork
from keras_models.models.network import Network
from keras_models.models.responder import ResponderNetwork
from keras_models.models.span import SpanNetwork
from keras_models.models.token import TokenNetwork
from keras_models.spec import DIALOGUE_MODELS, RESPONDERS, ModelSpec


def build_network(
    spec: ModelSpec, dropout: float = 0.0, vectors: np.ndarray | None = None
) -> Network:
    """With random weights. `vectors` has a row for each word of the vocabulary."""
    if spec.architecture in RESPONDERS.values():
        return ResponderNetwork(spec, dropout, vectors)
    if spec.architecture in DIALOGUE_MODELS:
        return DialogueNetwork(spec, dropout, vectors)
    kind = SpanNetwork if spec.architecture == "span" else TokenNetwork
    return kind(spec, dropout, vectors)
