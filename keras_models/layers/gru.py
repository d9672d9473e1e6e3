"""GRUs with Keras's gate order (z, r, h) and `reset_after`."""

import keras
from keras import ops

from keras_models.layers.linear import Linear, Tensor


def gru_gates(inputs: Tensor, recurrent: Tensor, state: Tensor) -> Tensor:
    """inputs and recurrent (..., 3 * size), state (..., size) -> the next state."""
    z, r, h = ops.split(inputs, 3, axis=-1)
    state_z, state_r, state_h = ops.split(recurrent, 3, axis=-1)
    keep = ops.sigmoid(z + state_z)
    return keep * state + (1 - keep) * ops.tanh(h + ops.sigmoid(r + state_r) * state_h)


class GruCell(keras.layers.Layer):
    def __init__(self, name: str, inputs: int, size: int) -> None:
        super().__init__(name=name)
        self.project = Linear(f"{name}.input", 3 * size, inputs)
        self.recurrent = Linear(f"{name}.recurrent", 3 * size, size, "orthogonal")
        self.built = True

    def step(self, inputs: Tensor, state: Tensor) -> Tensor:
        return gru_gates(self.project(inputs), self.recurrent(state), state)

    def run(self, inputs: Tensor, state: Tensor) -> Tensor:
        """inputs (batch, steps, inputs), state (batch, size) -> (batch, steps, size)."""

        def step(state: Tensor, projected: Tensor) -> tuple[Tensor, Tensor]:
            state = gru_gates(projected, self.recurrent(state), state)
            return state, state

        _, states = ops.scan(step, state, ops.swapaxes(self.project(inputs), 0, 1))
        return ops.swapaxes(states, 0, 1)


class BidirectionalGru(keras.layers.Layer):
    """Both directions in one loop."""

    def __init__(self, name: str, inputs: int, size: int) -> None:
        super().__init__(name=name)
        self.size = size
        self.project = Linear(f"{name}.input", 6 * size, inputs)
        self.directions = [
            Linear(f"{name}.{direction}", 3 * size, size, "orthogonal")
            for direction in ("forward", "backward")
        ]
        self.built = True

    def call(self, inputs: Tensor, present: Tensor) -> Tensor:
        """inputs (batch, tokens, inputs), present (batch, tokens) -> (batch, tokens, 2 * size)."""
        forward, backward = ops.split(ops.swapaxes(self.project(inputs), 0, 1), 2, axis=-1)
        # On padding the update gate is held shut, so that the loop needs no mask.
        padding = ops.expand_dims(ops.logical_not(ops.transpose(present)), -1)
        shut = ops.logical_and(padding, ops.arange(3 * self.size) < self.size)
        backward = ops.where(shut, 1e4, backward)
        projected = ops.stack([forward, ops.flip(backward, 0)], 1)  # (tokens, 2, batch, 3 * size)
        weight = ops.stack([ops.transpose(linear.weight) for linear in self.directions])
        bias = ops.stack([ops.expand_dims(linear.bias, 0) for linear in self.directions])

        def step(state: Tensor, token: Tensor) -> tuple[Tensor, Tensor]:
            state = gru_gates(token, ops.matmul(state, weight) + bias, state)
            return state, state

        _, states = ops.scan(step, ops.zeros_like(projected[0, :, :, : self.size]), projected)
        return ops.swapaxes(ops.concatenate([states[:, 0], ops.flip(states[:, 1], 0)], -1), 0, 1)
