"""TSCP's second stage: REINFORCE, which rewards a reply for giving what the user asked for."""

from collections.abc import Collection, Mapping, Sequence
from random import Random

import keras
import numpy as np

from gecor_infer.agent.placeholders import FIELDS
from keras_models.arrays.batches import Batch
from keras_models.layers.linear import Tensor
from keras_models.papers.dialogue.network import DialogueNetwork
from keras_models.papers.dialogue.token_writer import write
from keras_models.spec import END, PAD

_WORD_COST = 0.01
_DISCOUNT = 0.8


def discounted_returns(reply: Sequence[int], requested: Collection[int]) -> np.ndarray:
    """A requested placeholder earns 1 the first time, and -1 after that."""
    returns, later = np.zeros(len(reply), np.float32), 0.0
    for at in reversed(range(len(reply))):
        if (word := reply[at]) != PAD:
            reward = (-1 if word in reply[:at] else 1) if word in requested else 0
            returns[at] = later = reward - _WORD_COST + _DISCOUNT * later
    return returns


class Explorer(keras.Model):
    """Samples replies from a network, with the weights that it has at the time."""

    def __init__(self, network: DialogueNetwork) -> None:
        super().__init__()
        self.network = network
        self.built = True

    def call(self, batch: Mapping[str, Tensor]) -> Tensor:
        _, reading = self.network.understand(batch)
        draws = batch["draws"]
        decoder = self.network.reply_decoder
        return write(decoder, *reading, draws.shape[1], batch["matches"], draws).words

    def explore(self, batch: Batch, rng: Random) -> Batch:
        """The batch with sampled replies for its own, each word credited with its return."""
        arrays = batch.arrays
        draws = np.random.default_rng(rng.getrandbits(64)).random(arrays["reply"].shape, np.float32)
        replies = self.predict_on_batch(arrays | {"draws": draws})
        credit = [
            discounted_returns(reply, self._requested(belief))
            for reply, belief in zip(replies.tolist(), arrays["belief"].tolist(), strict=True)
        ]
        return batch._replace(arrays=arrays | {"reply": replies, "credit": np.stack(credit)})

    def _requested(self, belief: Sequence[int]) -> set[int]:
        words = self.network.spec.vocabulary
        fields = {words[i] for i in belief if END < i < len(words)}.intersection(FIELDS)
        return {words.index(f"{field}_slot") for field in fields if f"{field}_slot" in words}
