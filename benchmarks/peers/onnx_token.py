"""The paper's model as one ONNX graph, from word ids to word ids, with greedy decoding inside."""

import numpy as np
import onnx

from benchmarks.peers.onnx_graph import BOOL, FLOAT, INT, Graph
from keras_models.export.model_file import Tensors
from keras_models.spec import END, START, UNKNOWN, ModelSpec


def build(spec: ModelSpec, tensors: Tensors) -> onnx.GraphProto:
    """Its inputs, `utterance` and `context`, are vectors of ids."""
    g = Graph("model", tensors)
    size, vocabulary = spec.size, len(spec.vocabulary)
    room = spec.window.utterance + spec.window.history + 1
    # Rows for the words outside the vocabulary save a comparison at each look-up.
    words = tensors["words.weight"]
    table = g.value(np.concatenate([words, np.tile(words[UNKNOWN], (room, 1))])[:, None])

    def encode(name: str) -> str:
        states, _ = g.gru(f"{name}_encoder", ("forward", "backward"), g("Gather", table, name))
        return g("Reshape", states, [-1, 2 * size.encoder])

    utterance, context = encode("utterance"), encode("context")
    keys = g.linear("decoder.attention0.key", utterance)
    copy_keys = g("Transpose", g("Tanh", g.linear("decoder.output.key", context)))
    first_state = g("Tanh", g.linear("decoder.bridge", g("Gather", context, [[-1]])))
    places = g("Reshape", "context", [1, 1, -1])
    # The scores of copies follow the vocabulary's, and are then added to their words.
    tokens = g("Shape", "context")
    kept = g("Pad", np.ones(vocabulary, np.float32), g("Concat", [0], tokens, axis=0))

    bias = "decoder.output.generate.bias"  # Padding, unknown and start are never written.
    s = Graph("step", {**tensors, bias: np.where(np.arange(vocabulary) < END, -1e9, tensors[bias])})
    hidden = s("Tanh", s("Add", keys, s.linear("decoder.attention0.query", "state")))
    hidden = s("Transpose", hidden, perm=[0, 2, 1])
    scores = s("MatMul", tensors["decoder.attention0.v"][None], hidden)
    read = s("MatMul", s("Softmax", scores), utterance)
    x = s("Concat", s("Gather", table, "word"), read, axis=2)
    _, state = s.gru("decoder.gru", ("recurrent",), x, "state")
    generated = s.linear("decoder.output.generate", s("Concat", read, state, axis=2))
    both = s("Softmax", s("Concat", generated, s("MatMul", state, copy_keys), axis=2))
    copied = s("Slice", both, [vocabulary], [vocabulary + room], [2])
    total = s("ScatterElements", s("Mul", both, kept), places, copied, axis=2, reduction="add")
    word = s("Reshape", s("ArgMax", total, axis=2), [1])
    going = s("Not", s("Equal", word, [END]))
    flag, one_word, one_state = (BOOL, [1]), (INT, [1]), (FLOAT, [1, 1, size.decoder])
    step = s.finish(
        {"number": (INT, []), "going": flag, "word": one_word, "state": one_state},
        {going: flag, word: one_word, state: one_state, s("Identity", word): one_word},
    )
    written = g.several(3, "Loop", spec.decoding.max_steps, [True], [START], first_state, body=step)
    return g.finish(
        dict.fromkeys(["utterance", "context"], (INT, [None])), {written[2]: (INT, [None, 1])}
    )
