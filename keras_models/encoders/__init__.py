"""What a span model reads its window with. Each has a twin of the same name in csrc/encoders.

An encoder is a layer that is built from a `ModelSpec` and a rate of dropout. It maps the words'
vectors and the rest of a `SpanCodec` batch to (batch, tokens, `spec.memory_size`).
"""

from keras_models.encoders.gru import GruEncoder

ENCODERS = {"gru": GruEncoder}
