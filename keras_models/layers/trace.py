"""What a decoder reports when it is made to take given actions."""

from typing import NamedTuple

from keras_models.layers.linear import Tensor


class Trace(NamedTuple):
    log_probability: Tensor
    """(batch, steps), of each action; 0 on padding."""
    regret: Tensor
    """(batch, steps): by how many nats a greedy search would have preferred another action."""
    attention: Tensor
    """(batch, steps, attended tokens)."""
    copying: Tensor
    """(batch, steps, source tokens): the chance that a token is copied."""
