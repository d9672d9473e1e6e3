"""A span model as one ONNX graph, from a window's ids to spans, with greedy decoding inside."""

import numpy as np
import onnx

from benchmarks.peers.onnx_graph import BOOL, FLOAT, INT, Graph
from keras_models.export.model_file import Tensors
from keras_models.spec import ModelSpec

_PLACES = 4
_NEVER, _ZERO = np.float32(-1e9), np.float32(0)


def _encode(g: Graph, spec: ModelSpec) -> str:
    """-> (tokens, memory)"""
    x = g("Gather", g.tensors["words.weight"][:, None], "words")
    for table in ("features", "cues") if spec.size.cues else ("features",):
        x = g("Add", x, g("ReduceSum", g("Gather", g.tensors[f"{table}.weight"], table), [1]))
    for depth in range(spec.size.layers):
        states, _ = g.gru(f"encoder{depth}", ("forward", "backward"), x)
        states = g("Reshape", states, [-1, 1, spec.memory_size])
        x = g("Add", x, states) if depth else states
    return g("Reshape", x, [-1, spec.memory_size])


def build(spec: ModelSpec, tensors: Tensors) -> onnx.GraphProto:
    """Its output has the first and last position of each span. Function words follow the window."""
    g = Graph("model", tensors)
    size, words = spec.memory_size, tensors["decoder.words.weight"]
    memory = _encode(g, spec)
    keys = g("Transpose", memory)
    table = g("Concat", memory, words, axis=0)
    tokens = g("Shape", "words")
    last = g("Sub", tokens, [1])
    position = g("Range", 0, g("Squeeze", tokens), 1)
    in_utterance = g("Cast", g("GreaterOrEqual", position, "utterance_start"), to=INT)
    continues = g("Cast", "continues", to=BOOL)

    s = Graph("step", tensors)
    x = s("Reshape", s("Gather", table, s("Concat", "span", "cursor", axis=0)), [1, 1, -1])
    _, state = s.gru("decoder.gru", ("recurrent",), x, "state")
    row = s("Reshape", state, [1, -1])
    for hop in "first_hop", "second_hop":
        weights = s("Softmax", s("MatMul", s.linear(f"decoder.{hop}", row), keys))
        row = s("Concat", row, s("MatMul", weights, memory), axis=1)
    output = s("Tanh", s.linear("decoder.output", row))

    choice = s.linear("decoder.choice", output)
    query, biases, generated = s.several(
        3, "Split", choice, [size, _PLACES, len(words) - 1], axis=1
    )
    # 0 in the history; 1, 2 and 3 behind the cursor, at it and ahead of it.
    place = s("Mul", in_utterance, s("Add", s("Sign", s("Sub", position, "cursor")), [2]))
    scores = s("Add", s("MatMul", query, keys), s("Gather", biases, place, axis=1))
    scores = s("Concat", s("Where", "copied", _NEVER, scores), generated, axis=1)
    start = s("ArgMax", scores, axis=1, keepdims=0)

    hidden = s.linear("decoder.end_hidden", s("Concat", output, s("Gather", table, start), axis=1))
    query, bias = s.several(
        2, "Split", s.linear("decoder.end_query", s("Tanh", hidden)), [size, 1], axis=1
    )
    scores = s("Add", s("MatMul", query, keys), bias)
    # Each token in turn has a chance of ending the span, and the last possible one must.
    free = s("And", continues, s("Not", s("Pad", "copied", [-1, 1])))
    scores = s("Where", free, scores, -_NEVER)
    reached = s("GreaterOrEqual", position, start)
    surprise = s("Where", reached, s("Softplus", scores), _ZERO)
    surprise = s("Add", s("CumSum", surprise, 1, exclusive=1), s("Softplus", s("Neg", scores)))
    end = s("ArgMin", s("Where", reached, surprise, -_NEVER), axis=1, keepdims=0)
    end = s("Max", end, start)  # A function word is its own end.

    span = s("Concat", start, end, axis=0)
    copied = s("Or", "copied", s("And", reached, s("LessOrEqual", position, end)))
    moves = s("And", s("GreaterOrEqual", start, "utterance_start"), s("Less", start, tokens))
    cursor = s("Where", moves, s("Add", end, [1]), "cursor")
    going = s("Not", s("Equal", end, last))
    carried = (
        (BOOL, [1]),
        (INT, [2]),
        (INT, [1]),
        (BOOL, [None]),
        (FLOAT, [1, 1, spec.size.decoder]),
    )
    step = s.finish(
        {"number": (INT, [])}
        | dict(zip(("going", "span", "cursor", "copied", "state"), carried, strict=True)),
        dict(zip((going, span, cursor, copied, state), carried, strict=True))
        | {s("Identity", span): (INT, [2])},
    )

    opening = g("Add", tokens, [len(words) - 1] * 2)
    first_state = g("Tanh", g.linear("decoder.bridge", g("Gather", memory, [[-1]])))
    first = [True], opening, "utterance_start", g("Less", position, 0), first_state
    spans = g.several(5, "Loop", spec.decoding.max_steps, *first, body=step)[-1]
    inputs = dict.fromkeys(["words", "continues", "utterance_start"], (INT, [None]))
    inputs |= dict.fromkeys(["features", "cues"][: 1 + bool(spec.size.cues)], (INT, [None, None]))
    return g.finish(inputs, {spans: (INT, [None, 2])})
